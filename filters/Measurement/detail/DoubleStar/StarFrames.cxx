// SPDX-License-Identifier: Apache-2.0
#include "Measurement/detail/DoubleStar/StarFrames.h"

#include "Core/detail/Error.h"
#include "Core/detail/Quantile.h"

#include <map>
#include <queue>
#include <set>

namespace itk::optics::doublestar
{
namespace
{
/** A raw value, and its pixel's number. */
using Reading = std::pair<float, int>;

/** What one look at a frame finds. */
struct Glance
{
  StarFrames::Frame    frame;
  float                brightness{};
  double               roughness{};
  float                lowest{ INFINITY }; ///< raw
  std::vector<Reading> highest;
};

/** The mean square of what differs from pixel to pixel along both axes, which is noise rather than a star. */
double
RoughnessOf(const StarMap & image)
{
  double sum = 0;
  for (int y = 1; y + 1 < image.height; ++y)
  {
    for (int x = 1; x + 1 < image.width; ++x)
    {
      const auto   bend = [&](int row) { return image(x - 1, row) - 2 * image(x, row) + image(x + 1, row); };
      const double both = bend(y - 1) - 2 * bend(y) + bend(y + 1);
      sum += both * both;
    }
  }
  return sum / static_cast<double>(image.values.size());
}

/** Finds the sky and the star on cells of several pixels, in which single photons and hot pixels count for little. */
void
LocateStar(const StarMap & image, Glance & glance)
{
  constexpr int cell = 8;
  StarMap       cells(image.width / cell, image.height / cell);
  for (int y = 0; y < cells.height * cell; ++y)
  {
    for (int x = 0; x < cells.width * cell; ++x)
    {
      cells(x / cell, y / cell) += image(x, y) / (cell * cell);
    }
  }
  std::vector<float> rim;
  for (int y = 0; y < cells.height; ++y)
  {
    for (int x = 0; x < cells.width; x += y % (cells.height - 1) == 0 ? 1 : cells.width - 1)
    {
      rim.push_back(cells(x, y));
    }
  }
  const float   sky = Median(rim);
  const StarMap smooth = cells.Smoothed(std::min(cells.width, cells.height) >= 8 ? 1 : 0);
  glance.frame.sky = sky;
  glance.brightness = Quantile(smooth.values, 1) - sky;
  const float threshold =
    sky + std::min(std::max(0.3f * glance.brightness, 2 * (sky - Quantile(rim, 0.16))), 0.7f * glance.brightness);
  Point  moment;
  double weight = 0;
  smooth.ForEach([&](Point offset, float value) {
    const double above = std::max(value - threshold, 0.f);
    moment += above * offset;
    weight += above;
  });
  const std::array middle{ cells.width / 2, cells.height / 2 };
  glance.frame.centre =
    (Point(middle[0] + 0.5, middle[1] + 0.5) + (weight > 0 ? moment / weight : 0)) * double{ cell } - Point(0.5, 0.5);
}

Glance
GlanceAt(const StarFrames & frames, int number)
{
  constexpr std::size_t                                              kept = 32;
  const Burst &                                                      burst = frames.burst;
  std::priority_queue<Reading, std::vector<Reading>, std::greater<>> highest;
  Glance                                                             glance;
  glance.frame.number = number;
  StarMap image(burst.pixels.width, burst.height);
  for (int y = 0; y < image.height; ++y)
  {
    for (int x = 0; x < image.width; ++x)
    {
      const float raw = burst.Raw(x, y, number);
      image(x, y) = burst.Calibrate(raw, x, y);
      if (!IsPlausible(image(x, y)))
      {
        image(x, y) = frames.Light(x, y, glance.frame);
        continue;
      }
      glance.lowest = std::min(glance.lowest, raw);
      if (highest.size() < kept || raw > highest.top().first)
      {
        highest.emplace(raw, y * image.width + x);
      }
      if (highest.size() > kept)
      {
        highest.pop();
      }
    }
  }
  for (; !highest.empty(); highest.pop())
  {
    glance.highest.push_back(highest.top());
  }
  glance.roughness = RoughnessOf(image);
  LocateStar(image, glance);
  return glance;
}

/** Speckles get rarer as they get brighter. So values that pile up at the top were clipped, at whatever depth the
 * camera has. Returns the least of them, or infinity. */
float
ClippingLevel(const std::vector<Glance> & glances)
{
  std::vector<Reading> values;
  float                lowest = INFINITY;
  for (const Glance & glance : glances)
  {
    values.insert(values.end(), glance.highest.begin(), glance.highest.end());
    lowest = std::min(lowest, glance.lowest);
  }
  std::sort(values.begin(), values.end());
  // A dark that was taken off already has spread the pile a little.
  const float band = 0.02f * (values.back().first - lowest);
  const auto  bandBelow = [&](auto end) {
    return std::lower_bound(values.begin(), end, Reading(end[-1].first - band, 0));
  };
  const auto pile = bandBelow(values.end());
  const auto below = pile == values.begin() ? pile : bandBelow(pile);
  // A hot pixel makes a pile too, but stays in its place.
  std::set<int> pixels;
  std::for_each(pile, values.end(), [&](const Reading & reading) { pixels.insert(reading.second); });
  return pixels.size() >= 8 && values.end() - pile >= 3 * (pile - below) ? pile->first : INFINITY;
}

/** Whether the lowest value in the first and last rows is far commoner than the next two would have it. Counts of few
 * photons are often zero too, but fall off from there as Poisson's do. */
bool
HasClippedSky(const StarFrames & frames)
{
  std::map<float, double> shares;
  const Burst &           burst = frames.burst;
  for (int i = 0; i < 2 * StarFrames::LeastFrames; ++i)
  {
    for (int x = 0; x < burst.pixels.width; ++x)
    {
      const float raw = burst.Raw(x, i % 2 * (burst.height - 1), frames.used[i / 2].number);
      shares[IsPlausible(raw) ? raw : INFINITY] += 0.5 / StarFrames::LeastFrames / burst.pixels.width;
    }
  }
  const auto share = [&](int rank) { return std::next(shares.begin(), rank)->second; };
  return shares.size() > 3 && share(0) > 0.15 && share(0) < 0.85 && share(0) * share(2) > 2.5 * share(1) * share(1);
}

StarMap
MeanOf(const Host & host, const StarFrames & frames)
{
  const auto count = static_cast<float>(frames.used.size());
  StarMap    mean(frames.burst.pixels.width, frames.burst.height);
  host.parallelFor(mean.height, [&](int y, int) {
    for (const StarFrames::Frame & frame : frames.used)
    {
      for (int x = 0; x < mean.width; ++x)
      {
        mean(x, y) += frames.Light(x, y, frame) / count;
      }
    }
  });
  return mean;
}
} // namespace

float
StarFrames::Light(int x, int y, const Frame & frame) const
{
  float value = burst.Calibrated(x, y, frame.number);
  value = IsPlausible(value) ? value : burst.Repair(x, y, frame.number);
  return IsPlausible(value) ? value - frame.sky : 0;
}

StarFrames::StarFrames(const Host & host, const Burst & recorded, const std::string & name)
  : burst(recorded)
{
  std::vector<Glance> glances(burst.Frames());
  host.parallelFor(burst.Frames(), [&](int number, int) { glances[number] = GlanceAt(*this, number); });
  const auto usual = [&](const auto member) {
    std::vector<double> values(glances.size());
    std::transform(glances.begin(), glances.end(), values.begin(), std::mem_fn(member));
    return Quantile(values, 0.75);
  };
  const double brightness = usual(&Glance::brightness);
  const double roughness = usual(&Glance::roughness);
  const auto   isFaulty = [&](const Glance & glance) {
    return glance.highest.empty() || glance.brightness <= 0.2 * brightness || glance.roughness > 4 * roughness;
  };
  for (const Glance & glance : glances)
  {
    faulty.insert(faulty.end(), isFaulty(glance) ? 1 : 0, glance.frame.number);
  }
  glances.erase(std::remove_if(glances.begin(), glances.end(), isFaulty), glances.end());
  if (glances.size() < LeastFrames)
  {
    throw Error(Text(name, " shows a star in ", glances.size(), " sound frames; the least is ", LeastFrames));
  }

  const float level = ClippingLevel(glances);
  const auto  isClipped = [&](const Glance & glance) { return glance.highest.back().first >= level; };
  const auto  others = glances.size() - std::count_if(glances.begin(), glances.end(), isClipped);
  usesClipped = others < std::max<std::size_t>(LeastFrames, glances.size() / 4);
  double noise = 0;
  for (const Glance & glance : glances)
  {
    clipped.insert(clipped.end(), isClipped(glance) ? 1 : 0, glance.frame.number);
    if (usesClipped || !isClipped(glance))
    {
      used.push_back(glance.frame);
      noise += glance.roughness;
    }
  }
  hasClippedSky = HasClippedSky(*this);
  mean = MeanOf(host, *this);
  const auto count = static_cast<double>(used.size());
  hasFixedPattern = RoughnessOf(mean) > noise / count * (1 / count + 0.2 / std::sqrt(count));
}
} // namespace itk::optics::doublestar
