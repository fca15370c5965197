// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsPathMap_h
#define itkOpticsPathMap_h

#include <array>
#include <vector>

namespace itk::optics
{
/** The standard deviation of normal noise, over the median of its size. */
constexpr double DeviationsToMedian = 1.4826;

/** One frame of optical path, row by row. Paths and pitches are in micrometres, and NaN is a pixel without data. */
struct PathMap
{
  int                   width{};
  int                   height{};
  std::array<double, 2> pitch{};
  std::vector<float>    values;
  float                 noise{}; ///< the scatter of the background, once that has been taken off
};
} // namespace itk::optics

#endif
