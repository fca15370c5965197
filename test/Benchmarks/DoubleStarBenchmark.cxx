// SPDX-License-Identifier: Apache-2.0
// Measures simulated stars at 20,000 photons a frame:
// double-star-benchmark [BURSTS_FOR_EACH_CASE [FRAMES [D_OVER_R0 [SIDE [FIRST_SEED [LEAST_MAGNITUDE_DIFFERENCE]]]]]]
#include "Support/DoubleStars.h"

#include <chrono>
#include <cstdio>

namespace
{
using itk::optics::test::StarPair;

struct Tally
{
  int                               bursts{};
  int                               resolved{};
  int                               quadrants{};
  double                            seconds{};
  double                            limits{};
  std::array<double, 3>             squares{};
  std::array<std::array<int, 2>, 3> covered{}; ///< by one error, and by two

  void
  Add(const StarPair & pair, const itk::OpticsFindings & found, double time)
  {
    ++bursts;
    seconds += time;
    if (found.GetNumber("resolved") != 1)
    {
      limits += found.GetNumber("detection_limit_mag");
      return;
    }
    ++resolved;
    quadrants += found.GetNumber("quadrant_known") == 1 ? 1 : 0;
    const auto misses = pair.Misses(found);
    for (std::size_t i = 0; i < misses.size(); ++i)
    {
      const auto [miss, error] = misses[i];
      squares[i] += miss * miss;
      covered[i][0] += std::abs(miss) <= error ? 1 : 0;
      covered[i][1] += std::abs(miss) <= 2 * error ? 1 : 0;
    }
  }

  void
  Print() const
  {
    std::printf("%6d %8d %9d %7.4f %7.4f %7.2f\n",
                bursts,
                resolved,
                quadrants,
                std::sqrt((squares[0] + squares[1]) / resolved),
                std::sqrt(squares[2] / resolved),
                seconds / bursts);
  }
};
} // namespace

int
main(int count, char ** words)
try
{
  using namespace itk::optics::test;
  const auto argument = [&](int place, unsigned int usual) {
    return count > place ? static_cast<unsigned int>(std::stoul(words[place])) : usual;
  };
  itk::Object::GlobalWarningDisplayOff();
  StarPair pair{ 0, 0, 0, argument(5, 1), argument(2, 1000), argument(4, 96), 1.0 * argument(3, 10) };
  std::map<std::array<int, 2>, Tally> cases; // by diffraction limits and magnitudes
  for (const int widths : { 1, 2, 5, 12 })
  {
    for (auto magnitudes = static_cast<int>(argument(6, 0)); magnitudes <= 4; ++magnitudes)
    {
      cases[{ widths, magnitudes }] = {};
    }
  }
  Tally      all;
  Tally      single;
  const auto measure = [&](std::initializer_list<Tally *> tallies) {
    const auto                          workflow = PairWorkflow(pair.Burst());
    const auto                          start = std::chrono::steady_clock::now();
    const auto                          found = FindingsOfPair(*workflow);
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
    std::for_each(tallies.begin(), tallies.end(), [&](Tally * tally) { tally->Add(pair, found, time.count()); });
  };
  // The cases of one seed share their turbulence, and each has another angle.
  for (unsigned int burst = 0; burst < argument(1, 10); ++burst, ++pair.seed)
  {
    for (auto & [key, tally] : cases)
    {
      pair.separation = key[0] / PairCutoff;
      pair.magnitudes = key[1];
      pair.angle += 2.39996; // the golden angle
      measure({ &tally, &all });
    }
    pair.separation = 0;
    measure({ &single });
  }
  std::printf("lambda/D mag bursts resolved quadrants  rms px rms mag seconds\n");
  for (const auto & [key, tally] : cases)
  {
    std::printf("%8d %3d ", key[0], key[1]);
    tally.Print();
  }
  std::printf("%12s ", "all");
  all.Print();
  const std::array names{ "separation", "angle", "magnitude" };
  for (std::size_t i = 0; i < names.size(); ++i)
  {
    std::printf("%-10s within one error %.1f %%, within two %.1f %%\n",
                names[i],
                100.0 * all.covered[i][0] / all.resolved,
                100.0 * all.covered[i][1] / all.resolved);
  }
  std::printf("single stars: %d of %d taken for double; mean detection limit %.1f mag\n",
              single.resolved,
              single.bursts,
              single.limits / (single.bursts - single.resolved));
  return 0;
}
catch (const std::exception & error)
{
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
