// SPDX-License-Identifier: Apache-2.0
#include "Commands/Batch/Workers.h"
#include "Core/detail/HostDevice.h"
#include "itkConvertWorkflow.h"

#include <gmock/gmock.h>

#include <atomic>

namespace itk::optics::test
{
namespace
{
using State = cli::Outcome::State;

std::vector<cli::Outcome>
Finish(cli::Workers & workers, std::size_t first, std::size_t count)
{
  for (std::size_t number = first; number < first + count; ++number)
  {
    workers.Add({ {}, {}, number });
  }
  std::vector<cli::Outcome> all;
  while (all.size() < count)
  {
    const auto some = workers.Collect(std::chrono::seconds(1));
    all.insert(all.end(), some.begin(), some.end());
  }
  return all;
}

TEST(Workers, WorkOnSeveralItemsAtOnce)
{
  std::atomic<int> started{};
  const auto       process = [&](const cli::Item & item, cli::Workspace &) {
    for (++started; started < 3;)
    {
      std::this_thread::yield();
    }
    return cli::Outcome{ item.number, State::Done };
  };
  cli::Workers workers(process, HostDevice(), 3, 1);
  EXPECT_EQ(Finish(workers, 0, 3).back().workers, 3U);
}

TEST(Workers, ThoseWithoutMemoryRestAndNoItemIsLost)
{
  // There is memory for two workspaces, and for item 100 in none.
  auto       memory = std::make_shared<int>();
  std::mutex mutex;
  const auto process = [&](const cli::Item & item, cli::Workspace & workspace) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    const std::scoped_lock lock(mutex);
    if (item.number == 100 || (!workspace.workflow && memory.use_count() > 2))
    {
      return cli::Outcome{ item.number, State::Failed, { 1, "out of memory", true } };
    }
    workspace.files.Keep("memory", [&](OpticsFindings &) { return memory; });
    workspace.workflow = ConvertWorkflow::New();
    return cli::Outcome{ item.number, State::Done };
  };
  cli::Workers workers(process, HostDevice(), 5, 1);
  EXPECT_THAT(Finish(workers, 0, 100), ::testing::Each(::testing::Field(&cli::Outcome::state, State::Done)));
  const cli::Outcome tooLarge = Finish(workers, 100, 1).front();
  EXPECT_EQ(tooLarge.state, State::Failed);
  EXPECT_EQ(tooLarge.workers, 5U);
  EXPECT_THAT(Finish(workers, 101, 20), ::testing::Each(::testing::Field(&cli::Outcome::state, State::Done)));
}
} // namespace
} // namespace itk::optics::test
