// SPDX-License-Identifier: Apache-2.0
#include "Commands/Batch/Scheduler.h"

#include "Commands/Batch/Precedent.h"

namespace itk::optics::cli
{
namespace
{
using namespace std::chrono_literals;

/** MPI cannot wake a thread that also waits for its workers, so it polls: the less often, the longer all is quiet. */
class PollInterval
{
public:
  void
  Reset()
  {
    m_Last = std::chrono::steady_clock::now();
  }

  std::chrono::microseconds
  Get() const
  {
    const auto quiet = std::chrono::duration_cast<std::chrono::microseconds>(std::chrono::steady_clock::now() - m_Last);
    return std::clamp(quiet / 8, 100us, 10000us);
  }

private:
  std::chrono::steady_clock::time_point m_Last{ std::chrono::steady_clock::now() };
};

/** Of one rank. */
struct Load
{
  std::size_t items{};
  std::size_t workers{ 1 };
};

/** The rank with the fewest items of those that have room, if it is to get one of the `left`. The last few wait for a
 * rank that comes free, rather than behind another item. */
std::optional<int>
NextRank(const std::vector<Load> & loads, std::size_t left)
{
  std::optional<int> chosen;
  for (int rank = 0; rank < static_cast<int>(loads.size()); ++rank)
  {
    const Load & load = loads[rank];
    if (load.items < load.workers && left > load.items * (loads.size() - 1) &&
        (!chosen || load.items < loads[*chosen].items))
    {
      chosen = rank;
    }
  }
  return chosen;
}

/** Whether no further item may start now. */
bool
IsHeldUp(const Summary & summary, const std::string & precedent, std::size_t running)
{
  return summary.IsStopped() || (running > 0 && IsOpen(precedent));
}

void
TakePrecedent(const Outcome & outcome, std::string & precedent)
{
  precedent = outcome.precedent.empty() ? precedent : outcome.precedent;
}
} // namespace

void
ScheduleItems(const std::vector<Item> & items, Workers & workers, Messenger * messenger, Summary & summary)
{
  std::vector<Load> loads(messenger ? messenger->Size() : 1);
  loads[0].workers = workers.FirstCount();
  std::size_t  assigned = 0;
  std::size_t  ended = 0;
  PollInterval wait;
  std::string  precedent = items.empty() ? "" : items.front().precedent;
  const auto   take = [&](int rank, const Outcome & outcome) {
    loads[rank] = { loads[rank].items - 1, outcome.workers };
    ++ended;
    TakePrecedent(outcome, precedent);
    summary.Add(outcome);
    wait.Reset();
  };
  while (true)
  {
    while (const auto rank =
             NextRank(loads, IsHeldUp(summary, precedent, assigned - ended) ? 0 : items.size() - assigned))
    {
      Item item = items[assigned];
      item.precedent = precedent;
      *rank == 0 ? workers.Add(item) : messenger->Post(*rank, item.Pack());
      ++loads[*rank].items;
      ++assigned;
    }
    if (ended == assigned)
    {
      break;
    }
    for (const Outcome & outcome : workers.Collect(messenger ? wait.Get() : 1h))
    {
      take(0, outcome);
    }
    while (const auto message = messenger ? messenger->Poll() : std::nullopt)
    {
      take(message->sender, Outcome::Unpack(message->text));
    }
  }
  for (int rank = 1; rank < static_cast<int>(loads.size()); ++rank)
  {
    messenger->Post(rank, {});
  }
}

void
ServeItems(Workers & workers, Messenger & messenger)
{
  for (PollInterval wait;;)
  {
    for (const Outcome & outcome : workers.Collect(wait.Get()))
    {
      messenger.Post(0, outcome.Pack());
      wait.Reset();
    }
    while (const auto message = messenger.Poll())
    {
      if (message->text.empty())
      {
        return;
      }
      workers.Add(Item::Unpack(message->text));
    }
  }
}
} // namespace itk::optics::cli
