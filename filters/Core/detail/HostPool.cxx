// SPDX-License-Identifier: Apache-2.0
#include "Core/detail/HostPool.h"

#include "Core/detail/Error.h"
#include "Core/detail/HostDevice.h"

#include <algorithm>
#include <atomic>
#include <map>

namespace itk::optics
{
namespace
{
constexpr std::size_t    MostIdleBlocks = 4;
constexpr std::size_t    MostKeptBlocks = 256;
std::atomic<std::size_t> pinnedBytes{ 0 };
} // namespace

/** A pinned one counts against the cap for as long as it lives. */
struct HostPool::Block
{
  Block(std::shared_ptr<Device> owner, std::size_t size, bool mayBeOrdinary)
    : device(std::move(owner))
    , bytes(size)
  {
    if (!device->SharesHostMemory())
    {
      memory = (pinnedBytes += size) <= PinnedCap ? device->AllocatePinned(size) : nullptr;
      isPinned = memory != nullptr;
      pinnedBytes -= isPinned ? 0 : size;
    }
    if (!isPinned && mayBeOrdinary)
    {
      memory = HostDevice()->Allocate(size);
    }
  }
  Block(const Block &) = delete;
  Block &
  operator=(const Block &) = delete;
  ~Block()
  {
    isPinned ? device->FreePinned(memory) : HostDevice()->Free(memory);
    pinnedBytes -= isPinned ? bytes : 0;
  }

  std::shared_ptr<Device> device;
  std::size_t             bytes;
  void *                  memory{};
  bool                    isPinned{};
};

std::shared_ptr<HostPool>
HostPool::For(const std::shared_ptr<Device> & device)
{
  static std::mutex                                        mutex;
  static std::map<const Device *, std::weak_ptr<HostPool>> pools;
  const std::scoped_lock                                   lock(mutex);
  auto                                                     pool = pools[device.get()].lock();
  if (!pool)
  {
    pool = std::make_shared<HostPool>(device);
    pools[device.get()] = pool;
  }
  return pool;
}

std::shared_ptr<void>
HostPool::Lease(std::size_t bytes)
{
  if (auto block = Take(bytes))
  {
    void * memory = block->memory;
    return { memory, [block = std::move(block), pool = weak_from_this()](void *) mutable {
              if (const auto alive = pool.lock())
              {
                alive->Return(std::move(block));
              }
            } };
  }
  return { HostDevice()->Allocate(bytes), [](void * memory) { HostDevice()->Free(memory); } };
}

void
HostPool::KeepAllBlocks()
{
  const std::scoped_lock lock(m_Mutex);
  m_KeepsAll = true;
}

auto
HostPool::Take(std::size_t bytes) -> std::shared_ptr<Block>
{
  std::unique_lock lock(m_Mutex);
  const bool       keepsAll = m_KeepsAll;
  if (!keepsAll && (m_Device->SharesHostMemory() || bytes > PinnedCap))
  {
    return nullptr;
  }
  std::shared_ptr<Block> block;
  const auto             match =
    std::find_if(m_Idle.rbegin(), m_Idle.rend(), [&](const auto & idle) { return idle->bytes == bytes; });
  if (match != m_Idle.rend())
  {
    block = std::move(*match);
    m_Idle.erase(std::next(match).base());
  }
  else
  {
    MakeRoom(bytes);
    try
    {
      lock.unlock(); // pinning takes long, and other threads have blocks to return
      block = std::make_shared<Block>(m_Device, bytes, keepsAll);
      lock.lock();
    }
    catch (const OutOfMemory &)
    {
      lock.lock();
      m_Idle.clear();
    }
  }
  if (!block || !block->memory)
  {
    return nullptr;
  }
  m_LeasedBytes += bytes;
  m_MostLeasedBytes = std::max(m_MostLeasedBytes, m_LeasedBytes);
  return block;
}

void
HostPool::MakeRoom(std::size_t bytes)
{
  const std::size_t leased = m_LeasedBytes + bytes;
  std::size_t       held = leased;
  std::for_each(m_Idle.begin(), m_Idle.end(), [&](const auto & idle) { held += idle->bytes; });
  while (!m_Idle.empty() &&
         (m_KeepsAll ? held > 2 * std::max(m_MostLeasedBytes, leased) : pinnedBytes + bytes > PinnedCap))
  {
    held -= m_Idle.front()->bytes;
    m_Idle.erase(m_Idle.begin());
  }
}

void
HostPool::Return(std::shared_ptr<Block> block)
{
  const std::scoped_lock lock(m_Mutex);
  m_LeasedBytes -= block->bytes;
  m_Idle.push_back(std::move(block));
  if (m_Idle.size() > (m_KeepsAll ? MostKeptBlocks : MostIdleBlocks))
  {
    m_Idle.erase(m_Idle.begin());
  }
}
} // namespace itk::optics
