// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsWorkers_h
#define itkOpticsWorkers_h

#include "Commands/Batch/Item.h"
#include "Commands/Invocation.h"
#include "Core/detail/Device.h"

#include <deque>
#include <thread>

namespace itk::optics::cli
{
/** The threads of one process that each take an item from its reading to its writing, so that the stages of several
 * items overlap. By default the first item goes alone, and shows for how many there is memory. A worker that runs out
 * of it all the same puts its item back, and pauses. */
class Workers
{
public:
  using Process = std::function<Outcome(const Item &, Workspace &)>; ///< does not throw

  /** `count` may be zero for the default. `sharers` processes have the machine's memory between them. */
  Workers(Process process, std::shared_ptr<Device> device, unsigned int count, int sharers);
  Workers(const Workers &) = delete;
  Workers &
  operator=(const Workers &) = delete;
  ~Workers();

  void
  Add(Item item);

  /** The outcomes since the last call. It waits for the first, but no longer than `wait`. */
  std::vector<Outcome>
  Collect(std::chrono::microseconds wait);

  /** How many items it takes at a time, until an outcome says otherwise. */
  std::size_t
  FirstCount() const
  {
    return std::max(m_Wanted, 1U);
  }

private:
  void
  Work();

  /** For a worker that has run out of memory. False if it is the last at work, and must go on. */
  bool
  Requeue(const Item & item);

  void
  Deliver(Outcome outcome);

  /** Call it with the mutex held. */
  void
  Grow(std::size_t count);

  /** After one item. */
  std::size_t
  AffordableCount() const;

  Process                 m_Process;
  std::shared_ptr<Device> m_Device;
  unsigned int            m_Wanted;
  int                     m_Sharers;
  std::size_t             m_HostBytesBefore;
  std::size_t             m_DeviceBytesBefore; ///< free
  Semaphore               m_Computing;

  std::mutex               m_Mutex;
  std::condition_variable  m_HasWork;
  std::condition_variable  m_HasOutcomes;
  std::condition_variable  m_Resumed;
  std::deque<Item>         m_Waiting;
  std::vector<Outcome>     m_Outcomes;
  std::vector<std::thread> m_Threads;
  std::size_t              m_Affordable{}; ///< workers, if their number was not given
  std::size_t              m_Paused{};
  std::size_t              m_Resumptions{};
  bool                     m_HasGrown{};
  bool                     m_IsClosing{};
};
} // namespace itk::optics::cli

#endif
