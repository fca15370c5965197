// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsTiming_h
#define itkOpticsTiming_h

#include "itkOpticsBackends.h"
#include "itkSize.h"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <functional>
#include <map>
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

inline void
Report(const std::string & name, const std::string & subject, double value, const char * unit = "ms")
{
  std::printf("%-60s %26s %10.3f %s\n", name.c_str(), subject.substr(subject.rfind('/') + 1).c_str(), value, unit);
  std::fflush(stdout);
}

/** From "640x480" or "256x256x256". */
inline itk::Size<3>
ParseSize(const std::string & text)
{
  auto               size = itk::Size<3>::Filled(1);
  std::istringstream sides(text);
  std::string        side;
  for (unsigned int axis = 0; axis < 3 && std::getline(sides, side, 'x'); ++axis)
  {
    size[axis] = std::stoul(side);
  }
  return size;
}

/** Runs the benchmark that the first word names on each of the others, and returns the exit status. */
inline int
RunBenchmarks(const std::vector<std::string> &                             words,
              const std::map<std::string, void (*)(const std::string &)> & benchmarks,
              const char *                                                 usage)
try
{
  if (words.size() < 2 || benchmarks.count(words[0]) == 0)
  {
    std::fprintf(stderr, "%sITKOPTICS_BACKEND chooses the back end.\n", usage);
    return 2;
  }
  std::puts(OpticsBackends::Describe(OpticsBackends::GetDefault()).c_str());
  std::for_each(words.begin() + 1, words.end(), benchmarks.at(words[0]));
  return 0;
}
catch (const std::exception & error)
{
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
} // namespace itk::optics::test

#endif
