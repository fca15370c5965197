// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsFocusSweep_h
#define itkOpticsFocusSweep_h

#include "Holography/detail/ScaledPropagator.h"

namespace itk::optics
{
/** Reconstructs one hologram at evenly spaced distances, all on one grid. */
class FocusSweep
{
public:
  PropagationSettings settings; ///< with the distance of slice 0
  OutputGrid          grid;
  double              step{};

  /** Writes `count` slices from `first` on to the output. A real output gets the amplitude. */
  void
  Stack(DataManager & data, int first, int count);

  /** Writes each pixel of the sharpest of `count` slices to the output, and its distance to `depth`, on the host. */
  void
  Merge(DataManager & data, int count, HolographyEnums::ObjectType object, double window, float * depth);

private:
  void
  Reconstruct(int slice, bool isFirst, const Plane & target);

  FieldOfView
  ViewOf(int slice) const;

  FieldEngine      m_Engine;
  ScaledPropagator m_Propagator;
  WorkBuffer       m_Field;
  Buffer           m_Maps;
};
} // namespace itk::optics

#endif
