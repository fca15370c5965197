// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsPhaseShifter_h
#define itkOpticsPhaseShifter_h

#include "Core/detail/DeviceTable.h"
#include "Holography/detail/FieldEngine.h"
#include "Holography/detail/ShiftModel.h"

namespace itk::optics
{
/** Makes a field of phase-shifted frames. */
class PhaseShifter
{
public:
  std::vector<double> shifts; ///< empty to estimate them
  bool                falling{};

  void
  Validate(std::size_t frames) const;

  /** Returns the steps that it used. */
  ShiftModel
  Run(DataManager & data);

private:
  ShiftModel
  StepsOf(const Plane & frames, int width);

  FieldEngine          m_Engine;
  WorkBuffer           m_Samples;
  DeviceTable<Complex> m_Weights;
};
} // namespace itk::optics

#endif
