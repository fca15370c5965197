// SPDX-License-Identifier: Apache-2.0
#include "Measurement/detail/DoubleStar/PairPhotometry.h"

namespace itk::optics::doublestar
{
double
KeptPower::RatioOf(double visibility) const
{
  const double share = visibility * std::sqrt(primary * companion) / both;
  const double seen = share < 1 ? share / (1 + std::sqrt(1 - share * share)) : 1;
  return std::min(seen * std::sqrt(primary / companion), 1.0);
}

KeptPower
KeptPowerOf(const StarFrames & frames, const SeeingDisc & disc, int side, Point offset, double ratio)
{
  const Point primary =
    disc.image.Best([&](Point at, float value) { return value + ratio * disc.image.At(at + offset); });
  constexpr int         steps = 16;
  const double          step = 2 * disc.width / steps;
  std::array<double, 4> sums{ 1e-30, 1e-30, 1e-30, 1e-30 }; // of all, and of the three that are kept
  Point                 slope;
  for (const StarFrames::Frame & frame : SomeOf(frames, 64))
  {
    const Cutout columns(side, frames.burst.pixels.width, frame.centre.real());
    const Cutout rows(side, frames.burst.height, frame.centre.imag());
    const auto   weightAt = [&](Point place) { return columns.Weight(place.real()) * rows.Weight(place.imag()); };
    for (int y = -steps; y <= steps; ++y)
    {
      for (int x = -steps; x <= steps; ++x)
      {
        // The power of speckles goes as the square of their mean light.
        const double power = std::pow(disc.Profile(step * std::hypot(x, y)), 2);
        const Point  place = frame.centre + primary + step * Point(x, y);
        const double first = weightAt(place);
        const double second = weightAt(place + offset);
        for (const Point half : { Point(0.5, 0), Point(0, 0.5) })
        {
          const auto apartBy = [&](Point more) { return weightAt(place - more) * weightAt(place + offset + more); };
          slope += power * (apartBy(half) - apartBy(-half)) * half;
        }
        sums = { sums[0] + power,
                 sums[1] + power * first * first,
                 sums[2] + power * second * second,
                 sums[3] + power * first * second };
      }
    }
  }
  return { sums[1] / sums[0], sums[2] / sums[0], sums[3] / sums[0], slope / sums[3] };
}
} // namespace itk::optics::doublestar
