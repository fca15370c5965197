// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsShiftModel_h
#define itkOpticsShiftModel_h

#include "Core/detail/Complex.h"

#include <array>
#include <vector>

namespace itk::optics
{
/** The model I_k = gain_k (A + B cos(phase + shift_k)) of a set of frames. */
struct ShiftModel
{
  std::vector<double> shifts;
  std::vector<double> gains;
  double              residual{}; ///< the rms of what the model leaves, over that of B; three frames leave nothing
  double              misfit{};   ///< the part of that which is no noise

  /** The weights whose sum over the frames is the least-squares B exp(i phase) / 2. Throws an Error if the shifts do
   * not determine it. */
  std::vector<Complex>
  Weights() const;

  /** Sets the residual and the misfit. `samples` are as for Estimate. */
  void
  Assess(const std::vector<float> & samples);

  /** Finds rising shifts from zero, and gains of mean 1. `samples` holds the frames' values at one pixel, then at the
   * next; `places` has each pixel's x and y, from -1 to 1. Throws BadFrame if the frames do not determine them. */
  static ShiftModel
  Estimate(const std::vector<float> & samples, const std::vector<std::array<double, 2>> & places);
};
} // namespace itk::optics

#endif
