// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsLongExposure_h
#define itkOpticsLongExposure_h

#include "Core/detail/Host.h"
#include "Core/detail/Quantile.h"
#include "Speckle/detail/Burst.h"

#include <memory>

namespace itk::optics
{
/** The calibrated mean of some frames of a burst on the host. */
struct LongExposure
{
  /** Up to a dozen, spread over the burst. One that is unlike the others is left out, since the edge of a torn frame
   * would pass for a defect of the sensor. */
  static std::vector<int>
  TypicalFrames(const Host & host, const Burst & burst);

  LongExposure(const Host & host, const Burst & recorded)
    : burst(recorded)
    , size{ burst.pixels.width, burst.height }
    , frames(TypicalFrames(host, burst))
    , pixels(new float[Count()])
  {
    host.parallelFor(size[1], [&](int y, int) {
      float * const row = &At(0, y);
      std::fill_n(row, size[0], 0.f);
      VisitPixelType(burst.pixels.type, [&](auto pixel) {
        for (const int frame : frames)
        {
          const auto * raw = burst.pixels.Row<decltype(pixel)>(frame * size[1] + y);
          std::transform(
            raw, raw + size[0], row, row, [](const auto & value, float sum) { return sum + ToComplex(value).re; });
        }
      });
      for (int x = 0; x < size[0]; ++x)
      {
        row[x] = burst.Calibrate(row[x] / static_cast<float>(frames.size()), x, y);
      }
    });
  }

  std::size_t
  Count() const
  {
    return static_cast<std::size_t>(size[0]) * size[1];
  }

  float &
  At(int x, int y)
  {
    return pixels[static_cast<std::size_t>(y) * size[0] + x];
  }

  float
  At(int x, int y) const
  {
    return pixels[static_cast<std::size_t>(y) * size[0] + x];
  }

  /** Of a column, or with `axis` 1 a row. */
  float
  OnLine(int axis, int line, int place) const
  {
    return axis == 0 ? At(line, place) : At(place, line);
  }

  /** Spread evenly, and none on the border. */
  template <typename TVisit>
  void
  ForSomePixels(const TVisit & visit) const
  {
    const int count = std::min(16384, (size[0] - 2) * (size[1] - 2) / 4);
    for (int i = 0; i < count; ++i)
    {
      const auto [x, y] = SpreadPixel(i, count, size[0] - 2, size[1] - 2);
      visit(1 + x, 1 + y);
    }
  }

  const Burst &            burst;
  std::array<int, 2>       size;
  std::vector<int>         frames;
  std::unique_ptr<float[]> pixels; // NOLINT(modernize-avoid-c-arrays): a vector would be cleared by one thread
};

/** A line's means over as many interleaved sets of its pixels, so that a bad pixel spoils just one. */
constexpr int Combs = 8;
using Profile = std::array<double, Combs>;

/** Of so many lines of pixel(line, place), from some of the places between `first` and `end`. */
template <typename TPixel>
std::vector<Profile>
ProfilesOf(const Host & host, int lines, int first, int end, const TPixel & pixel)
{
  const int            places = end - first < Combs ? end - first : std::min(12, (end - first) / Combs) * Combs;
  std::vector<Profile> profiles(lines);
  host.parallelFor(lines, [&](int line, int) {
    for (int i = 0; i < places; ++i)
    {
      profiles[line][i % Combs] += pixel(line, first + i * (end - first) / places) * Combs / places;
    }
  });
  return profiles;
}
} // namespace itk::optics

#endif
