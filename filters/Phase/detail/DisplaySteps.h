// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsDisplaySteps_h
#define itkOpticsDisplaySteps_h

#include "Core/detail/Lattice.h"

#include <cstdint>

namespace itk::optics
{
struct PickValues
{
  const float * source;
  const int *   places;
  float *       target;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & pixel) const
  {
    target[pixel.at] = source[places[pixel.at]];
  }
};

/** To 1 at `lower` and up to 255, and NaN to 0. */
struct QuantizeValues
{
  const float *  source;
  float          lower;
  float          scale;
  std::uint8_t * target;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & pixel) const
  {
    const float level = (source[pixel.at] - lower) * scale + 1.5f;
    const float atMost = level > 255 ? 255 : level;
    const float ofLow = std::isnan(level) ? 0 : 1;
    target[pixel.at] = static_cast<std::uint8_t>(static_cast<int>(level > 1 ? atMost : ofLow));
  }
};
} // namespace itk::optics

#endif
