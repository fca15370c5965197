// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsFlatteningStage_h
#define itkOpticsFlatteningStage_h

#include "Workflow/detail/LevellingStage.h"

namespace itk::optics
{
/** Takes the instrument's wavefront off a field that stays wrapped. Each frame stands alone. */
class FlatteningStage
{
public:
  explicit FlatteningStage(SeriesEngine & engine)
    : m_Engine(engine)
  {}

  /** By a polynomial of that order. `warns` if it finds no background. */
  const DeviceField &
  Flatten(const DeviceField & field, unsigned int order, bool warns);

  /** By the curvature, and in a crowded field by the background of its unwrapped phase. */
  const DeviceField &
  FlattenUnderCells(const DeviceField & field, const Levelling & levelling, std::size_t frame);

private:
  /** It has so many residues that unwrapping would take long, and find nothing. */
  bool
  IsSpeckle(const DeviceField & field);

  SeriesEngine &            m_Engine;
  LevellingStage            m_Levelling{ m_Engine };
  KernelCache<PhaseKernels> m_Kernels;
  DeviceField::Pointer      m_Levelled{ DeviceField::New() };
};
} // namespace itk::optics

#endif
