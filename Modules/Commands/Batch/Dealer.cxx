// SPDX-License-Identifier: Apache-2.0
#include "Commands/Batch/Dealer.h"

namespace itk::optics::cli
{
namespace
{
using namespace std::chrono_literals;

/** MPI cannot wake a thread that also waits for its lanes, so it polls: the less often, the longer all is quiet. */
class Patience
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
  std::size_t lanes{ 1 };
};

/** The rank with the fewest items of those that have room, if it is to get one of the `left`. The last few wait for a
 * rank that comes free, rather than behind another item. */
std::optional<int>
NextTaker(const std::vector<Load> & loads, std::size_t left)
{
  std::optional<int> taker;
  for (int rank = 0; rank < static_cast<int>(loads.size()); ++rank)
  {
    const Load & load = loads[rank];
    if (load.items < load.lanes && left > load.items * (loads.size() - 1) &&
        (!taker || load.items < loads[*taker].items))
    {
      taker = rank;
    }
  }
  return taker;
}
} // namespace

void
DealItems(const std::vector<Item> & items, Lanes & lanes, Messenger * messenger, Tally & tally)
{
  std::vector<Load> loads(messenger ? messenger->Size() : 1);
  loads[0].lanes = lanes.FirstCount();
  std::size_t dealt = 0;
  std::size_t ended = 0;
  Patience    patience;
  const auto  take = [&](int rank, const Outcome & outcome) {
    loads[rank] = { loads[rank].items - 1, outcome.lanes };
    ++ended;
    tally.Add(outcome);
    patience.Reset();
  };
  while (true)
  {
    while (const auto rank = NextTaker(loads, tally.IsStopped() ? 0 : items.size() - dealt))
    {
      *rank == 0 ? lanes.Add(items[dealt]) : messenger->Post(*rank, items[dealt].Pack());
      ++loads[*rank].items;
      ++dealt;
    }
    if (ended == dealt)
    {
      break;
    }
    for (const Outcome & outcome : lanes.Collect(messenger ? patience.Get() : 1h))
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
ServeItems(Lanes & lanes, Messenger & messenger)
{
  for (Patience patience;;)
  {
    for (const Outcome & outcome : lanes.Collect(patience.Get()))
    {
      messenger.Post(0, outcome.Pack());
      patience.Reset();
    }
    while (const auto message = messenger.Poll())
    {
      if (message->text.empty())
      {
        return;
      }
      lanes.Add(Item::Unpack(message->text));
    }
  }
}
} // namespace itk::optics::cli
