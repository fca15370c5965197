// SPDX-License-Identifier: Apache-2.0
#include "Speckle/detail/SensorDefects.h"

#include <algorithm>
#include <numeric>
#include <set>

namespace itk::optics
{
namespace
{
/** One site of the mosaic, interpolated to a pixel, so that a slope favours none. */
double
SiteAround(const LongExposure & mean, int x, int y, int site)
{
  const int right = (x + site) % 2;
  const int down = (y + site / 2) % 2;
  return (mean.At(x - right, y - down) + mean.At(x + right, y - down) + mean.At(x - right, y + down) +
          mean.At(x + right, y + down)) /
         4;
}

/** A mosaic's sites differ by far more than the scene's slope can explain, and alike all over the field. */
void
EvenSites(LongExposure & mean, SensorDefects & defects)
{
  using Cell = std::array<double, 5>; // the grey, and the sites
  std::vector<Cell> cells;
  mean.ForSomePixels([&](int x, int y) {
    Cell cell{};
    for (int site = 0; site < 4; ++site)
    {
      cell[1 + site] = SiteAround(mean, x, y, site);
      cell[0] += cell[1 + site] / 4;
    }
    cells.insert(cells.end(), std::isfinite(cell[0]) ? 1 : 0, cell);
  });
  std::sort(cells.begin(), cells.end());
  const auto fifth = static_cast<std::ptrdiff_t>(cells.size() / 5);
  if (fifth < 4)
  {
    return;
  }
  const auto average = [](auto first, auto last) {
    Cell sum{};
    std::for_each(first, last, [&](const Cell & cell) {
      std::transform(cell.begin(), cell.end(), sum.begin(), sum.begin(), [&](double value, double before) {
        return before + value / static_cast<double>(last - first);
      });
    });
    return sum;
  };
  // The sky tells the sites' offsets, if there is one.
  const Cell sky = average(cells.begin(), cells.begin() + fifth);
  const Cell top = average(cells.end() - std::max<std::ptrdiff_t>(fifth / 10, 4), cells.end());
  const bool hasSky = top[0] > 1.5 * sky[0];
  const auto lit = hasSky ? std::lower_bound(cells.begin(), cells.end(), Cell{ (sky[0] + top[0]) / 2 }) : cells.begin();
  const Cell bright = average(lit, cells.end());
  const Cell dim = hasSky ? sky : Cell{};
  const auto count = static_cast<double>(cells.end() - lit);
  SensorDefects found;
  for (int site = 0; site < 4; ++site)
  {
    const double gain = (bright[1 + site] - dim[1 + site]) / (bright[0] - dim[0]);
    const double offset = dim[1 + site] - gain * dim[0];
    const double variance = std::accumulate(lit, cells.end(), 0.0, [&](double sum, const Cell & cell) {
      return sum + std::pow(cell[1 + site] - offset - gain * cell[0], 2) / count;
    });
    const double departure = std::abs(bright[1 + site] - bright[0]);
    found.siteGains[site] = gain;
    found.siteOffsets[site] = offset;
    found.isMosaic = found.isMosaic || (count >= 16 && departure > 0.02 * std::abs(bright[0] - dim[0]) &&
                                        departure > 8 * std::sqrt(variance / count));
  }
  if (found.isMosaic && *std::min_element(found.siteGains.begin(), found.siteGains.end()) > -0.01)
  {
    defects = found;
    for (std::size_t at = 0; at < mean.Count(); ++at)
    {
      const std::size_t site = at / mean.size[0] % 2 * 2 + at % mean.size[0] % 2;
      mean.pixels[at] = static_cast<float>((mean.pixels[at] - found.siteOffsets[site]) / found.siteGains[site]);
    }
  }
}

/** A step along an axis, or the other way if it would leave the frame. */
int
Beside(int place, int step, int size)
{
  return place + step >= 0 && place + step < size ? place + step : place - step;
}

/** The cluster of up to `side` x `side` bad pixels that a pixel belongs to, if any. */
std::vector<int>
ClusterAt(const LongExposure & mean, int x, int y, int side, float least)
{
  // All but so many of the pixels round it lie within a narrow band, and it lies far outside.
  const int          mostBad = side * side;
  const int          window = 2 * side + 1;
  const int          left = std::clamp(x - side, 0, mean.size[0] - window);
  const int          top = std::clamp(y - side, 0, mean.size[1] - window);
  std::vector<float> around;
  std::vector<float> rim;
  for (int i = 0; i < window * window; ++i)
  {
    const float value = mean.At(left + i % window, top + i / window);
    around.push_back(std::isfinite(value) ? value : mean.At(x, y));
    rim.insert(rim.end(), i / window % (window - 1) == 0 || i % window % (window - 1) == 0 ? 1 : 0, around.back());
  }
  std::sort(around.begin(), around.end());
  const float level = around[around.size() / 2];
  const float excess = mean.At(x, y) - level;
  if (std::abs(excess) <= std::max(least, 4 * (around.rbegin()[mostBad] - around[mostBad])))
  {
    return {};
  }
  // A star, however sharp, moves or twinkles.
  int steady = 0;
  for (const int frame : mean.frames)
  {
    const auto at = [&](int right, int down) {
      return mean.burst.Calibrated(Beside(x, right, mean.size[0]), Beside(y, down, mean.size[1]), frame);
    };
    const float own = at(0, 0) - (at(-side, 0) + at(side, 0) + at(0, -side) + at(0, side)) / 4;
    steady += std::abs(own / excess - 1) < 0.5f ? 1 : 0;
  }
  const float peak = (excess > 0 ? around.back() : around.front()) - level;
  const float scatter = Quantile(rim, 0.55) - Quantile(rim, 0.1);
  const auto  isWing = [&](float value) {
    const float share = (value - level) / peak;
    return share > 0 && share < 0.4f && std::abs(value - level) > 2 * scatter;
  };
  const bool       isBad = 6 * steady >= 5 * static_cast<int>(mean.frames.size()) &&
                           std::count_if(around.begin(), around.end(), isWing) < side;
  std::vector<int> cluster;
  for (int i = 0; isBad && i < window * window; ++i)
  {
    const int at = (top + i / window) * mean.size[0] + left + i % window;
    cluster.insert(cluster.end(), (mean.pixels[at] - level) / excess > 0.7f ? 1 : 0, at);
  }
  return cluster;
}

/** Whether any of so many pixels departs by more than `least` from those `side` before and after it. */
ITK_OPTICS_VECTORIZED bool
HasBend(const float * pixels, int count, int side, float least)
{
  int bends = 0;
  for (int x = 0; x < count; ++x)
  {
    bends += Burst::Bend(pixels[x - side], pixels[x], pixels[x + side]) > least ? 1 : 0;
  }
  return bends > 0;
}

/** Pixels that stand far out of their surroundings in nearly every frame, and have no wings. */
std::vector<int>
BadPixels(const Host & host, const LongExposure & mean)
{
  std::vector<double> bends;
  std::vector<float>  levels;
  mean.ForSomePixels([&](int x, int y) {
    levels.push_back(mean.At(x, y));
    bends.push_back(Burst::Bend(mean.At(x - 1, y), mean.At(x, y), mean.At(x + 1, y)));
  });
  const auto                    least = static_cast<float>(12 * Median(bends));
  const float                   level = Quantile(levels, 0.99);
  std::vector<std::vector<int>> ofRows(mean.size[1]);
  const auto                    look = [&](int y, int side, float smallest) {
    for (int x = 0; std::min(mean.size[0], mean.size[1]) > 2 * side && x < mean.size[0]; ++x)
    {
      if (constexpr int run = 64;
          x % run == side && x + run + side <= mean.size[0] &&
          !HasBend(&mean.pixels[static_cast<std::size_t>(y) * mean.size[0] + x], run, side, smallest))
      {
        x += run - 1;
        continue;
      }
      const auto at = [&](int right) { return mean.At(Beside(x, right, mean.size[0]), y); };
      if (Burst::Bend(at(-side), at(0), at(side)) > smallest)
      {
        const std::vector<int> cluster = ClusterAt(mean, x, y, side, smallest);
        ofRows[y].insert(ofRows[y].end(), cluster.begin(), cluster.end());
      }
    }
  };
  host.parallelFor(mean.size[1], [&](int y, int) {
    look(y, 3, least);
    look(y, 7, std::max(5 * least, 0.3f * level)); // the scene itself changes more across a wide cluster
  });
  std::set<int> all;
  std::for_each(ofRows.begin(), ofRows.end(), [&](const auto & row) { all.insert(row.begin(), row.end()); });
  return { all.begin(), all.end() };
}
} // namespace

SensorDefects
SensorDefects::Find(const Host & host, const Burst & burst, bool ofPixels)
{
  SensorDefects defects;
  LongExposure  mean(host, burst);
  EvenSites(mean, defects);
  for (const int axis : { 0, 1 })
  {
    defects.lines[axis] =
      ofPixels ? BadLines::Find(host, mean, axis) : BadLines{ std::vector<double>(mean.size[axis], 1) };
  }
  defects.amplifiers = ofPixels ? Amplifiers::Find(host, mean) : Amplifiers();
  defects.badPixels = ofPixels ? BadPixels(host, mean) : std::vector<int>();
  return defects;
}

void
SensorDefects::Mend(const Burst & burst, float * dark, float * flat) const
{
  for (int y = 0, at = 0; y < burst.height; ++y)
  {
    for (int x = 0; x < burst.pixels.width; ++x, ++at)
    {
      const int    site = y % 2 * 2 + x % 2;
      const float  offset = burst.dark ? burst.dark[at] : 0;
      const double response = burst.flat ? (burst.flat[at] - burst.darkInFlat * offset) / burst.flatLevel : 1;
      const double gain = siteGains[site] * lines[0].GainAt(x, y) * lines[1].GainAt(y, x) * amplifiers.GainAt(x, y);
      dark[at] = static_cast<float>(offset + siteOffsets[site] * response);
      flat[at] = gain > 0.1 ? static_cast<float>(gain * response) : NAN; // the rest is mostly noise
    }
  }
  std::for_each(badPixels.begin(), badPixels.end(), [&](int at) { flat[at] = NAN; });
}

void
MosaicToGrey(const Host & host, const Burst & burst, float * grey)
{
  const int width = burst.pixels.width;
  host.parallelFor(burst.pixels.height, [&](int row, int) {
    std::vector<float> down(width);
    for (int x = 0; x < width; ++x)
    {
      const auto at = [&](int step) {
        return burst.Calibrated(x, Mirror(row % burst.height + step, burst.height), row / burst.height);
      };
      down[x] = at(-1) + 2 * at(0) + at(1);
    }
    for (int x = 0; x < width; ++x)
    {
      grey[static_cast<std::size_t>(row) * width + x] =
        (down[Mirror(x - 1, width)] + 2 * down[x] + down[Mirror(x + 1, width)]) / 16;
    }
  });
}
} // namespace itk::optics
