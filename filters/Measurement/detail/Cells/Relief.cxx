// SPDX-License-Identifier: Apache-2.0
#include "Measurement/detail/Cells/Relief.h"

#include "Core/detail/Quantile.h"

#include <utility>

namespace itk::optics
{
namespace
{
/** That of the average picogram, among the values that are `clear` of the noise. */
float
UsualHeight(const std::vector<float> & values, float clear)
{
  constexpr std::size_t stride = 7;
  double                sum = 0;
  double                squares = 0;
  for (std::size_t at = 0; at < values.size(); at += stride)
  {
    const double value = values[at] > clear ? values[at] : 0;
    sum += value;
    squares += value * value;
  }
  return sum > 0 ? static_cast<float>(squares / sum) : 0;
}

/** A bin is at most an eighteenth of the mean chord through the objects, and fine enough for the gap between two cells.
 */
int
BinFor(const PathMap & map)
{
  constexpr double widestBin = 0.6;
  constexpr int    binsToChord = 18;
  const float      usual = UsualHeight(map.values, 3 * map.noise);
  double           inside = 0;
  double           chords = 1;
  for (int y = 0; y < map.height; y += 5)
  {
    const float * row = &map.values[static_cast<std::size_t>(y) * map.width];
    bool          isInside = false;
    float         mean = 0;
    for (int x = 0; x < map.width; ++x)
    {
      mean += std::isnan(row[x]) ? 0 : (row[x] - mean) / 2;
      const bool wasInside = std::exchange(isInside, mean > (isInside ? 0.3f : 0.6f) * usual);
      inside += isInside ? 1 : 0;
      chords += isInside && !wasInside ? 1 : 0;
    }
  }
  return std::max(
    static_cast<int>(std::min(inside / chords / binsToChord, widestBin / std::max(map.pitch[0], map.pitch[1]) + 1e-6)),
    1);
}
} // namespace

Relief::Relief(const PathMap & map)
  : bin(BinFor(map))
  , width((map.width - 1) / bin + 3)
  , height((map.height - 1) / bin + 3)
  , heights(static_cast<std::size_t>(width) * height)
{
  // Beyond the image its last pixels go on, both to fill a bin and to smooth.
  std::vector<float> across(heights.size());
  std::vector<float> sums(static_cast<std::size_t>(width) * bin);
  std::vector<float> binned(width);
  const float        share = 1.f / static_cast<float>(16 * bin * bin);
  for (int row = 1; row < height - 1; ++row)
  {
    std::fill(sums.begin(), sums.end(), 0.f);
    for (int y = (row - 1) * bin; y < row * bin; ++y)
    {
      const float * values = &map.values[static_cast<std::size_t>(std::min(y, map.height - 1)) * map.width];
      std::transform(values, values + map.width, sums.begin(), sums.begin(), [](float value, float sum) {
        return sum + (std::isnan(value) ? 0 : value);
      });
    }
    std::fill(sums.begin() + map.width, sums.end(), sums[map.width - 1]);
    std::fill(binned.begin(), binned.end(), 0.f);
    for (int part = 0; part < bin; ++part)
    {
      for (int x = 1; x < width - 1; ++x)
      {
        binned[x] += sums[(x - 1) * bin + part];
      }
    }
    binned.front() = binned[1];
    binned.back() = binned[width - 2];
    for (int x = 1; x < width - 1; ++x)
    {
      across[row * width + x] = share * (binned[x - 1] + 2 * binned[x] + binned[x + 1]);
    }
  }
  for (int row = 1; row < height - 1; ++row)
  {
    const int up = row > 1 ? width : 0;
    const int down = row < height - 2 ? width : 0;
    for (int at = row * width; at < (row + 1) * width; ++at)
    {
      heights[at] = across[at - up] + 2 * across[at] + across[at + down];
    }
  }

  // Nothing but noise lies below the dish.
  constexpr int      looks = 8192;
  std::vector<float> depths;
  for (int look = 0; look < looks; ++look)
  {
    const auto [x, y] = SpreadPixel(look, looks, map.width, map.height);
    depths.insert(depths.end(), heights[At(x, y)] < 0 ? 1 : 0, -heights[At(x, y)]);
  }
  constexpr float faintest = 2e-4f;
  noise = std::max(static_cast<float>(DeviationsToMedian) * Median(depths), faintest);
  floor = std::max(3 * noise, 0.04f * UsualHeight(heights, 3 * noise));
}
} // namespace itk::optics
