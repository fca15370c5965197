// SPDX-License-Identifier: Apache-2.0
#include "Support/Devices.h"
#include "Support/Trials.h"

#include <future>

namespace itk::optics::test
{
namespace
{
using Kinds = std::vector<std::pair<std::string, int>>; // a trial's name and side

Kinds
EveryKind(int side)
{
  Kinds kinds;
  for (const auto & entry : Trials(side))
  {
    kinds.emplace_back(entry.first, side);
  }
  return kinds;
}

/** A thread for each kind makes, runs and drops a filter `rounds` times, and expects what that gives alone. */
void
ExpectUndisturbed(const Kinds & kinds, int rounds)
{
  std::vector<std::function<void()>> works;
  for (const auto & kind : kinds)
  {
    // Made anew for each, since trials share inputs, whose pipeline state is not for two threads.
    const Trial trial = Trials(kind.second).at(kind.first);
    works.emplace_back([=, right = PixelsFrom(trial, *trial.make())] {
      for (int round = 0; round < rounds; ++round)
      {
        EXPECT_TRUE(PixelsFrom(trial, *trial.make()) == right) << kind.first;
      }
    });
  }
  std::vector<std::future<void>> threads(works.size());
  std::transform(works.begin(), works.end(), threads.begin(), [](const auto & work) {
    return std::async(std::launch::async, work);
  });
  std::for_each(threads.begin(), threads.end(), std::mem_fn(&std::future<void>::get));
}

using Threads = WithTestDevice;

TEST_F(Threads, FiltersComeAndGoSideBySide)
{
  ExpectUndisturbed(EveryKind(67), 2);
}

using GpuThreads = WithGpu;

TEST_F(GpuThreads, FiltersComeAndGoSideBySide)
{
  ExpectUndisturbed(EveryKind(211), 20);
}

TEST_F(GpuThreads, SomePlanWhileOthersRecord)
{
  // An unwrapper makes a plan, which for such prime sides synchronises the GPU, and then records its kernels.
  Kinds kinds;
  for (const int side : { 131, 137, 139, 149, 151, 157, 163, 167 })
  {
    kinds.emplace_back("least squares", side);
  }
  ExpectUndisturbed(kinds, 300);
}
} // namespace
} // namespace itk::optics::test
