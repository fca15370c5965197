// SPDX-License-Identifier: Apache-2.0
#include "Commands/Batch/Workers.h"

#include "Core/detail/HostDevice.h"
#include "Core/detail/System.h"
#include "IO/Support/LibraryLock.h"
#include "itkDataObject.h"
#include "itkImageSourceCommon.h"
#include "itkMersenneTwisterRandomVariateGenerator.h"
#include "itkMultiThreaderBase.h"

namespace itk::optics::cli
{
namespace
{
constexpr unsigned int MostCpuWorkers = 8;
constexpr unsigned int MostGpuWorkers = 16;

/** One computes while the other copies. More would only push each other's data out of the GPU's cache. */
constexpr unsigned int MostOnGpu = 2;

/** Pinning a worker's memory stalls the GPU, so further workers come one by one, and only while the GPU has room for
 * one. */
constexpr std::size_t FirstGpuWorkers = 4;

/** ITK makes each of its globals at its first use, without a lock. */
void
MakeItksGlobals()
{
  DataObject::GetGlobalReleaseDataFlag();
  ImageSourceCommon::GetGlobalDefaultSplitter();
  MultiThreaderBase::New()->Modified();
  Statistics::MersenneTwisterRandomVariateGenerator::GetInstance();
  io::MakeReadersGlobals();
}
} // namespace

Workers::Workers(Process process, std::shared_ptr<Device> device, unsigned int count, int sharers)
  : m_Process(std::move(process))
  , m_Device(std::move(device))
  , m_Wanted(count)
  , m_Sharers(sharers)
  , m_HostBytesBefore(os::PeakMemory())
  , m_DeviceBytesBefore(m_Device->FreeBytes())
  // On the CPU no more workers compute than there are threads; the others read and write.
  , m_Computing(m_Device->SharesHostMemory() ? MultiThreaderBase::GetGlobalDefaultNumberOfThreads() : MostOnGpu)
  , m_HasGrown(count > 0)
{
  MakeItksGlobals();
  const std::scoped_lock lock(m_Mutex);
  Grow(FirstCount());
}

Workers::~Workers()
{
  {
    const std::scoped_lock lock(m_Mutex);
    m_IsClosing = true;
  }
  m_HasWork.notify_all();
  m_Resumed.notify_all();
  std::for_each(m_Threads.begin(), m_Threads.end(), std::mem_fn(&std::thread::join));
}

void
Workers::Add(Item item)
{
  const std::scoped_lock lock(m_Mutex);
  m_Waiting.push_back(std::move(item));
  m_HasWork.notify_one();
}

std::vector<Outcome>
Workers::Collect(std::chrono::microseconds wait)
{
  std::unique_lock lock(m_Mutex);
  m_HasOutcomes.wait_for(lock, wait, [&] { return !m_Outcomes.empty(); });
  return std::exchange(m_Outcomes, {});
}

void
Workers::Work()
{
  Workspace workspace{ &m_Computing };
  while (true)
  {
    std::unique_lock lock(m_Mutex);
    m_HasWork.wait(lock, [&] { return m_IsClosing || !m_Waiting.empty(); });
    if (m_IsClosing)
    {
      return;
    }
    const Item item = std::move(m_Waiting.front());
    m_Waiting.pop_front();
    lock.unlock();

    Outcome outcome = m_Process(item, workspace);
    if (outcome.failure.isOutOfMemory)
    {
      workspace = { &m_Computing };
      if (Requeue(item))
      {
        continue;
      }
      outcome = m_Process(item, workspace); // with all the memory to itself
    }
    Deliver(std::move(outcome));
  }
}

bool
Workers::Requeue(const Item & item)
{
  std::unique_lock lock(m_Mutex);
  if (m_Paused + 1 == m_Threads.size())
  {
    return false;
  }
  ++m_Paused;
  m_Waiting.push_front(item);
  m_HasWork.notify_one();
  m_Resumed.wait(lock, [&, resumptions = m_Resumptions] { return m_IsClosing || m_Resumptions != resumptions; });
  return true;
}

void
Workers::Deliver(Outcome outcome)
{
  const std::scoped_lock lock(m_Mutex);
  if (outcome.failure.isOutOfMemory)
  {
    // It was the item that was too large, and not the workers that were too many.
    m_Paused = 0;
    ++m_Resumptions;
    m_Resumed.notify_all();
  }
  if (outcome.state == Outcome::State::Done && !m_IsClosing && !std::exchange(m_HasGrown, true))
  {
    m_Affordable = AffordableCount();
    Grow(m_Device->SharesHostMemory() ? m_Affordable : std::min(m_Affordable, FirstGpuWorkers));
  }
  else if (m_Paused == 0 && !m_IsClosing && m_Computing.HasRoom())
  {
    Grow(std::min(m_Affordable, m_Threads.size() + 1));
  }
  outcome.workers = m_Threads.size() - m_Paused;
  m_Outcomes.push_back(std::move(outcome));
  m_HasOutcomes.notify_one();
}

void
Workers::Grow(std::size_t count)
try
{
  while (m_Threads.size() < count)
  {
    m_Threads.emplace_back(&Workers::Work, this);
  }
}
catch (const std::system_error &)
{
  if (m_Threads.empty())
  {
    throw;
  }
}

std::size_t
Workers::AffordableCount() const
{
  const bool        isCpu = m_Device->SharesHostMemory();
  const auto        within = [&](std::size_t room, std::size_t each) { return room / 2 / m_Sharers / (each + 1); };
  const std::size_t free = m_Device->FreeBytes();
  return std::min<std::size_t>({ MultiThreaderBase::GetGlobalDefaultNumberOfThreads() + (isCpu ? 1 : 2),
                                 isCpu ? MostCpuWorkers : MostGpuWorkers,
                                 within(HostMemoryBytes(), os::PeakMemory() - m_HostBytesBefore),
                                 1 + within(free, m_DeviceBytesBefore - std::min(free, m_DeviceBytesBefore)) });
}
} // namespace itk::optics::cli
