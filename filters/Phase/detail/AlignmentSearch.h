// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsAlignmentSearch_h
#define itkOpticsAlignmentSearch_h

#include "Phase/detail/QuadratureSteps.h"

namespace itk::optics
{
/** A picture of a calibration target, with a mean of zero and no detail finer than the step of the search. */
struct TargetImage
{
  const float * pixels;
  Lattice       lattice;
};

/** Tries mirrorings, turns and shifts in steps of `step` pixels, and returns the map that correlates best. */
AffineMap
SearchAlignment(const TargetImage & fixed, const TargetImage & moving, double step);
} // namespace itk::optics

#endif
