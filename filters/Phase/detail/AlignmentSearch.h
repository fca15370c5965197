// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsAlignmentSearch_h
#define itkOpticsAlignmentSearch_h

#include "Phase/detail/QuadratureSteps.h"

#include <vector>

namespace itk::optics
{
/** A picture of a calibration target, with a mean of zero and no detail finer than the step of the search. */
struct TargetImage
{
  const float * pixels;
  Lattice       lattice;
};

/** Tries mirrorings, turns and shifts in steps of `step` pixels. Returns the match nearest to the identity of those
 * that might be the best once they are refined, and then, if it is another, the best of the rest. */
std::vector<AffineMap>
SearchAlignment(const TargetImage & fixed, const TargetImage & moving, double step);
} // namespace itk::optics

#endif
