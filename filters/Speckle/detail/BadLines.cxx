// SPDX-License-Identifier: Apache-2.0
#include "Speckle/detail/BadLines.h"

#include <numeric>

namespace itk::optics
{
namespace
{
/** Of one line of a band, against the parabola through the two lines on either side; 1 unless it clearly departs. */
double
GainInBand(const Profile * band, int width, int place)
{
  const double        inner = (width + 1) / 2.0;
  const double        outer = inner + 1;
  const double        from = place + 1 - inner; // the band's middle
  std::vector<double> levels;
  std::vector<double> departures;
  std::vector<double> bends;
  std::vector<double> twists;
  for (int comb = 0; comb < Combs; ++comb)
  {
    const auto   at = [&](int line) { return band[line][comb]; };
    const double near = (at(-1) + at(width)) / 2;
    const double slope = (at(width) - at(-1)) / (2 * inner);
    bends.push_back(near - (at(-2) + at(width + 1)) / 2);
    twists.push_back((at(width + 1) - at(-2)) / 2 - slope * outer);
    levels.push_back(near + slope * from +
                     bends.back() * (inner * inner - from * from) / (outer * outer - inner * inner));
    departures.push_back(at(place) - levels.back());
  }
  const double level = Median(levels);
  const double departure = Median(departures);
  std::for_each(departures.begin(), departures.end(), [&](double & own) { own = std::abs(own - departure); });
  const double doubt =
    std::max({ 6 * Median(departures), 4 * (std::abs(Median(bends)) + std::abs(Median(twists))), 0.005 * level });
  return level > 0 && std::abs(departure) > doubt && std::abs(departure) < 1.1 * level ? 1 + departure / level : 1;
}

/** Up to three lines side by side are bad if they depart alike all along, while their neighbours do not follow them as
 * they would a line in the scene. */
std::vector<double>
LineGains(const Host & host, const std::vector<Profile> & profiles)
{
  const auto          lines = static_cast<int>(profiles.size());
  std::vector<double> gains(lines, 1);
  for (int width = 3; lines > 8 && width > 0; --width)
  {
    std::vector<std::vector<double>> bands(lines - width + 1);
    host.parallelFor(lines - width + 1, [&](int first, int) {
      // At the border, the lines on one side stand in for those on the other.
      std::array<Profile, 7> around{};
      for (int line = first - 2; line < first + width + 2; ++line)
      {
        around[line - first + 2] = profiles[line >= 0 && line < lines ? line : 2 * first + width - 1 - line];
      }
      std::vector<double> & band = bands[first];
      for (int place = 0; place < width && (place == 0 || band.front() != 1); ++place)
      {
        band.push_back(GainInBand(&around[2], width, place));
      }
    });
    for (std::size_t first = 0; first < bands.size(); ++first)
    {
      // A line in the scene has flanks.
      const std::vector<double> & band = bands[first];
      const double                middle = std::abs(band[band.size() / 2] - 1);
      const double                outer = std::min(std::abs(band.front() - 1), std::abs(band.back() - 1));
      std::copy_n(band.begin(), outer > 0.6 * middle ? width : 0, &gains[first]);
    }
  }
  return gains;
}

/** Each pixel of a line over the curve through the nearest sound lines. */
std::vector<double>
RatiosAlong(const LongExposure & mean, int axis, const std::vector<double> & gains, int line)
{
  std::vector<int> sound;
  for (int step = 1; sound.size() < 4 && step < mean.size[axis]; ++step)
  {
    for (const int other : { line - step, line + step })
    {
      sound.insert(sound.end(), other >= 0 && other < mean.size[axis] && gains[other] == 1 ? 1 : 0, other);
    }
  }
  std::vector<double> ratios(mean.size[1 - axis]);
  for (int place = 0; place < mean.size[1 - axis]; ++place)
  {
    double expected = 0;
    for (const int node : sound)
    {
      expected += std::accumulate(
        sound.begin(), sound.end(), double{ mean.OnLine(axis, node, place) }, [&](double term, int other) {
          return other == node ? term : term * (line - other) / (node - other);
        });
    }
    ratios[place] = expected > 0 ? mean.OnLine(axis, line, place) / expected : gains[line];
  }
  return ratios;
}

/** A line may be bad in part only, or have an offset. Its gain follows the ratios where they clearly depart from it. */
std::vector<double>
FactorsAlong(const std::vector<double> & ratios, double gain)
{
  constexpr int       reach = 10;
  const auto          count = static_cast<int>(ratios.size());
  std::vector<double> factors(count);
  for (int place = 0; place < count; ++place)
  {
    std::vector<double> near(ratios.begin() + std::max(place - reach, 0),
                             ratios.begin() + std::min(place + reach + 1, count));
    const double        own = Median(near);
    std::adjacent_difference(
      near.begin(), near.end(), near.begin(), [](double a, double b) { return std::abs(a - b); });
    factors[place] = gain > 0.01 && std::abs(own - gain) > 2 * Median(near) ? own / gain : 1;
  }
  return factors;
}
} // namespace

BadLines
BadLines::Find(const Host & host, const LongExposure & mean, int axis)
{
  const int lines = mean.size[axis];
  BadLines  bad{ LineGains(host, ProfilesOf(host, lines, 0, mean.size[1 - axis], [&](int line, int place) {
                            return mean.OnLine(axis, line, place);
                          })) };
  for (int line = 0; line < lines; ++line)
  {
    if (bad.gains[line] != 1)
    {
      bad.along[line] = FactorsAlong(RatiosAlong(mean, axis, bad.gains, line), bad.gains[line]);
    }
  }
  return bad;
}
} // namespace itk::optics
