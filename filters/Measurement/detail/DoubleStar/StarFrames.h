// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsStarFrames_h
#define itkOpticsStarFrames_h

#include "Core/detail/Host.h"
#include "Measurement/detail/DoubleStar/StarMap.h"

#include <string>

namespace itk::optics::doublestar
{
/** The sound frames of a star's burst, and where the star is in each. */
struct StarFrames
{
  static constexpr int LeastSide = 32;
  static constexpr int LeastFrames = 16;

  struct Frame
  {
    int   number{};
    float sky{};
    Point centre; ///< of the light, from the first pixel
  };

  /** Throws an Error that has the `name` if too few frames are sound. */
  StarFrames(const Host & host, const Burst & recorded, const std::string & name);

  /** Calibrated, and without the sky. */
  float
  Light(int x, int y, const Frame & frame) const;

  Burst              burst;
  std::vector<Frame> used;
  std::vector<int>   faulty;  ///< left out as blank, clouded or struck
  std::vector<int>   clipped; ///< left out too, if enough others remain
  bool               usesClipped{};
  bool               hasClippedSky{};   ///< whether its noise is cut off at black
  StarMap            mean;              ///< of the used frames' light
  bool               hasFixedPattern{}; ///< whether that shows the sensor's own
};
} // namespace itk::optics::doublestar

#endif
