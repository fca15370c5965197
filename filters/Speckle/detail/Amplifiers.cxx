// SPDX-License-Identifier: Apache-2.0
#include "Speckle/detail/Amplifiers.h"

#include <numeric>
#include <utility>

namespace itk::optics
{
namespace
{
/** The gain of the lines from `after` on over that of those before; 1 unless there is a small step, as sharp as no
 * seeing leaves it. Where the line is dimmer than `lit`, a step tells no gain. */
double
StepBefore(const Profile * after, double lit)
{
  // Half the third difference: a step shows whole at its place, and half reversed on either side.
  const auto stepsAt = [&](int line) {
    std::vector<double> steps(Combs);
    for (int comb = 0; comb < Combs; ++comb)
    {
      const auto at = [&](int beside) { return after[line + beside][comb]; };
      steps[comb] = (3 * (at(0) - at(-1)) - at(1) + at(-2)) / 2;
    }
    return steps;
  };
  std::vector<double> steps = stepsAt(0);
  const double        step = Median(steps);
  const double        level = Median(std::vector(after[-1].begin(), after[-1].end()));
  std::for_each(steps.begin(), steps.end(), [&](double & own) { own = std::abs(own - step); });
  double doubt = std::max(4 * Quantile(steps, 0.8), 0.002 * level);
  for (const int line : { -2, -1, 1, 2 })
  {
    if (std::abs(step) <= doubt)
    {
      return 1;
    }
    doubt = std::max(doubt, 4 * std::abs(Median(stepsAt(line)) + (std::abs(line) == 1 ? step / 2 : 0)));
  }
  return level > lit && std::abs(step) > doubt && std::abs(step) < 0.2 * level ? 1 + step / level : 1;
}

/** For each of so many lines of pixel(line, place), between two places. */
template <typename TPixel>
std::vector<double>
StepsAcross(const Host & host, int lines, int first, int end, double lit, const TPixel & pixel)
{
  const std::vector<Profile> profiles = ProfilesOf(host, lines, first, end, pixel);
  std::vector<double>        steps(lines, 1);
  host.parallelFor(end - first < 2 * Combs ? 0 : std::max(lines - 7, 0),
                   [&](int item, int) { steps[item + 4] = StepBefore(&profiles[item + 4], lit); });
  return steps;
}

/** Turns steps into gains with a mean of 1, and returns how many there were. */
std::size_t
Accumulate(std::vector<double> & steps)
{
  const std::size_t count = steps.size() - std::count(steps.begin(), steps.end(), 1.0);
  std::partial_sum(steps.begin(), steps.end(), steps.begin(), std::multiplies<>());
  const double usual = std::accumulate(steps.begin(), steps.end(), 0.0) / static_cast<double>(steps.size());
  std::for_each(steps.begin(), steps.end(), [&](double & gain) { gain /= usual; });
  return count;
}
} // namespace

Amplifiers
Amplifiers::Find(const Host & host, const LongExposure & mean)
{
  const int           width = mean.size[0];
  const int           height = mean.size[1];
  std::vector<double> levels;
  mean.ForSomePixels([&](int x, int y) { levels.push_back(mean.At(x, y)); });
  const double lit = 0.25 * Quantile(levels, 0.999);

  // A step between rows may reach across one side only, or have another sign on each.
  const auto ofRow = [&](int y, int x) { return mean.At(x, y); };
  const auto left = StepsAcross(host, height, 0, 2 * width / 5, lit, ofRow);
  const auto right = StepsAcross(host, height, 3 * width / 5, width, lit, ofRow);
  Amplifiers found;
  for (int top = 0, y = 1; y <= height; ++y)
  {
    if (y == height || left[y] != 1 || right[y] != 1)
    {
      found.bandOf.resize(y, static_cast<int>(found.columns.size()));
      found.columns.push_back(
        StepsAcross(host, width, std::exchange(top, y), y, lit, [&](int x, int row) { return mean.At(x, row); }));
      found.steps += Accumulate(found.columns.back());
    }
  }
  found.rows = StepsAcross(
    host, height, 0, width, lit, [&](int y, int x) { return mean.At(x, y) / found.columns[found.bandOf[y]][x]; });
  found.steps += Accumulate(found.rows);
  return found;
}
} // namespace itk::optics
