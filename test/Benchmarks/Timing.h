// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsTiming_h
#define itkOpticsTiming_h

#include "itkOpticsBackends.h"

#include <algorithm>
#include <chrono>
#include <functional>
#include <vector>

namespace itk::optics::test
{
inline double
Milliseconds(const std::function<void()> & work)
{
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

/** The median time of a step, once it is warm. On a GPU `queued` steps go to one synchronisation. */
inline double
Median(const std::function<void()> & step, int queued, int rounds)
{
  const auto round = [&] {
    return Milliseconds([&] {
      for (int i = 0; i < queued; ++i)
      {
        step();
      }
      if (queued > 1)
      {
        OpticsBackends::Synchronize();
      }
    });
  };
  round(); // allocates and plans
  for (double warm = 0; warm < 50;)
  {
    warm += round(); // lets the clocks rise
  }
  std::vector<double> times(rounds);
  std::generate(times.begin(), times.end(), round);
  std::sort(times.begin(), times.end());
  return times[rounds / 2] / queued;
}
} // namespace itk::optics::test

#endif
