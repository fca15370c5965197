// SPDX-License-Identifier: Apache-2.0
#include "Holography/detail/FrameMonitor.h"

#include "Core/detail/Quantile.h"

#include <vnl/algo/vnl_fft_2d.h>

#include <limits>
#include <numeric>

namespace itk::optics
{
namespace
{
constexpr int MiniatureSide = 256;

template <typename TPixel>
double
SaturationLevelOf(const Plane & frame, double fullScale)
{
  if constexpr (std::is_integral_v<TPixel>)
  {
    const TPixel * pixels = frame.Row<TPixel>(0);
    TPixel         peak = 0;
    std::for_each_n(
      pixels, std::ptrdiff_t{ frame.width } * frame.height, [&](TPixel value) { peak = std::max(peak, value); });
    double level = 255;
    while (level < peak)
    {
      level = 4 * level + 3;
    }
    level = fullScale > 0 && fullScale < std::numeric_limits<TPixel>::max()
              ? fullScale
              : std::min<double>(level, std::numeric_limits<TPixel>::max());
    return level == 65535 ? 65472 : level; // ten or twelve bits may stand at the top of sixteen
  }
  return INFINITY;
}

template <typename TPixel>
Exposure
ExposureAs(const Plane & frame, double fullScale)
{
  const auto  level = static_cast<float>(SaturationLevelOf<TPixel>(frame, fullScale));
  const int   block = (std::max(frame.width, frame.height) - 1) / MiniatureSide + 1;
  Miniature   small{ (frame.width - 1) / block + 1, (frame.height - 1) / block + 1, {} };
  std::size_t saturated = 0;
  for (int top = 0; top < frame.height; top += block)
  {
    const int          rows = std::min(block, frame.height - top);
    std::vector<float> sums(frame.width);
    for (int y = top; y < top + rows; ++y)
    {
      const TPixel * row = frame.Row<TPixel>(y);
      for (int x = 0; x < frame.width; ++x)
      {
        const float value = ToComplex(row[x]).re;
        sums[x] += value >= level ? INFINITY : value;
        saturated += value >= level ? 1 : 0;
      }
    }
    for (int left = 0; left < frame.width; left += block)
    {
      const int columns = std::min(block, frame.width - left);
      small.values.push_back(std::accumulate(&sums[left], &sums[left] + columns, 0.f) /
                             static_cast<float>(rows * columns));
    }
  }
  const float white = std::isfinite(level) ? level : 1.5f * Quantile(small.values, 1);
  std::for_each(small.values.begin(), small.values.end(), [&](float & value) { value /= white; });
  return { small, static_cast<double>(saturated) / frame.width / frame.height };
}
} // namespace

Exposure
ExposureOf(const Plane & frame, double fullScale)
{
  return VisitPixelType(frame.type, [&](auto pixel) { return ExposureAs<decltype(pixel)>(frame, fullScale); });
}

Miniature
SpectrumOf(const Plane & frame)
{
  int side = MiniatureSide;
  while (side > std::min(frame.width, frame.height))
  {
    side /= 2;
  }
  if (side < 2)
  {
    return { 1, 1, { 0 } };
  }
  // The window keeps the borders from drawing a cross, and the alternating sign moves zero to the centre.
  std::vector<float> window(side);
  for (int i = 0; i < side; ++i)
  {
    window[i] = static_cast<float>(std::pow(std::sin(Pi * (i + 0.5) / side), 2) * (i % 2 == 0 ? 1 : -1));
  }
  vnl_matrix<std::complex<float>> waves(side, side);
  for (int i = 0; i < side * side; ++i)
  {
    const Complex value = frame.Read((frame.width - side) / 2 + i % side, (frame.height - side) / 2 + i / side);
    waves(i / side, i % side) = std::complex(value.re, value.im) * window[i % side] * window[i / side];
  }
  vnl_fft_2d<float>(side, side).bwd_transform(waves); // its kernel is exp(-i...)
  Miniature spectrum{ side, side, std::vector<float>(waves.size()) };
  std::transform(waves.begin(), waves.end(), spectrum.values.begin(), [](std::complex<float> wave) {
    return std::log(std::norm(wave));
  });
  constexpr float mostRange = 20;
  const float     peak = Quantile(spectrum.values, 1);
  const float     noise = std::max(Median(spectrum.values), peak - mostRange);
  std::for_each(spectrum.values.begin(), spectrum.values.end(), [&](float & value) {
    value = std::fmax((value - noise) / (peak - noise), 0.f);
  });
  return spectrum;
}
} // namespace itk::optics
