// SPDX-License-Identifier: Apache-2.0
#include "Speckle/detail/LongExposure.h"

namespace itk::optics
{
std::vector<int>
LongExposure::TypicalFrames(const Host & host, const Burst & burst)
{
  constexpr int    mostFrames = 12;
  constexpr int    samples = 16; // of each row
  const int        count = std::min(mostFrames, burst.Frames());
  std::vector<int> spread(count);
  for (int k = 0; k < count; ++k)
  {
    spread[k] = static_cast<int>((k + 0.5) * burst.Frames() / count);
  }

  // For each frame and row, the squares of its departures from the median frame.
  std::vector<std::vector<double>> departures(count, std::vector<double>(burst.height));
  host.parallelFor(burst.height, [&](int y, int) {
    std::vector<double> values(count);
    for (int sample = 0; sample < samples; ++sample)
    {
      const int x = (sample * burst.pixels.width + 7 * y % burst.pixels.width) / samples;
      std::transform(spread.begin(), spread.end(), values.begin(), [&](int frame) {
        return burst.pixels.Read(x, frame * burst.height + y).re;
      });
      const double usual = Median(values);
      for (int k = 0; k < count; ++k)
      {
        departures[k][y] += std::isfinite(values[k]) ? std::pow(values[k] - usual, 2) : 0;
      }
    }
  });
  std::vector<double> worst(count);
  std::transform(departures.begin(), departures.end(), worst.begin(), [](const auto & rows) {
    return *std::max_element(rows.begin(), rows.end());
  });
  const double     limit = 4 * Median(worst);
  std::vector<int> typical;
  for (int k = 0; k < count; ++k)
  {
    typical.insert(typical.end(), worst[k] <= limit ? 1 : 0, spread[k]);
  }
  return typical;
}
} // namespace itk::optics
