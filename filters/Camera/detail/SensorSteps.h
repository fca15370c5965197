// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsSensorSteps_h
#define itkOpticsSensorSteps_h

#include "Camera/detail/PlaneSteps.h"
#include "Core/detail/Draws.h"

/** The steps of a sensor, over its pixels. */
namespace itk::optics
{
/** The channels of the first two pixels in the first two rows. */
struct FilterPattern
{
  std::array<int, 4> channels;

  ITK_OPTICS_POINTWISE int
  At(int x, int y) const
  {
    return channels[y % 2 * 2 + x % 2];
  }
};

/** From the electrons a second that a pixel of each channel would make anywhere, to those that each pixel makes. */
struct CollectLight
{
  const float * planes;
  Cells         cells;
  FilterPattern pattern;
  float *       rates;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & pixel) const
  {
    const int x = pixel.position[0];
    const int y = pixel.position[1];
    rates[pixel.at] = fmaxf(cells.Mean(planes + pattern.At(x, y) * cells.Area(), x, y), 0.f);
  }
};

/** The linear camera of EMVA 1288. */
struct ReadOut
{
  const float * rates;
  float         seconds;
  float         darkCurrent;
  float         fullWell;
  float         readNoise;
  float         gain;
  float         blackLevel;
  float         greatestCount;
  bool          isNoisy;
  std::uint32_t seed;
  float *       electrons;
  float *       counts;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & pixel) const
  {
    Draws       draws(seed, pixel.at);
    const float noise = isNoisy ? readNoise * draws.Normal() : 0.f;
    const float mean = fminf((rates[pixel.at] + darkCurrent) * seconds, 1e12f);
    const float charge = fminf(isNoisy ? static_cast<float>(draws.Poisson(mean)) : mean, fullWell);
    electrons[pixel.at] = charge;
    counts[pixel.at] = fminf(fmaxf(rintf(gain * (charge + noise) + blackLevel), 0.f), greatestCount);
  }
};

/** From counts to linear sRGB: black level, bilinear demosaicing, white balance and a matrix. */
struct Develop
{
  const float *      counts;
  std::array<int, 2> size;
  FilterPattern      pattern;
  bool               isMosaic;
  float              blackLevel;
  Colour             balance; ///< takes white at saturation to 1
  ColourMatrix       matrix;
  float *            planes;

  ITK_OPTICS_POINTWISE float
  Channel(int channel, int x, int y) const
  {
    const int reach = isMosaic && pattern.At(x, y) != channel ? 1 : 0;
    float     sum = 0;
    float     found = 0;
    for (int j = Clamped(y - reach, 0, y); j <= Clamped(y + reach, y, size[1] - 1); ++j)
    {
      for (int i = Clamped(x - reach, 0, x); i <= Clamped(x + reach, x, size[0] - 1); ++i)
      {
        const bool has = reach == 0 || pattern.At(i, j) == channel;
        sum += has ? counts[j * size[0] + i] : 0.f;
        found += has ? 1.f : 0.f;
      }
    }
    return sum / found;
  }

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & pixel) const
  {
    Colour balanced{};
    for (int i = 0; i < 3; ++i)
    {
      // Clipped here, a highlight stays white.
      balanced[i] = fminf((Channel(i, pixel.position[0], pixel.position[1]) - blackLevel) * balance[i], 1.f);
    }
    const Colour colour = matrix * balanced;
    for (int i = 0; i < 3; ++i)
    {
      planes[i * size[0] * size[1] + pixel.at] = colour[i];
    }
  }
};
} // namespace itk::optics

#endif
