// SPDX-License-Identifier: Apache-2.0
#include "Core/detail/HostPool.h"

#include "Core/detail/HostDevice.h"

#include <algorithm>
#include <atomic>
#include <map>

namespace itk::optics
{
namespace
{
constexpr std::size_t    MostIdleBlocks = 4;
std::atomic<std::size_t> pinnedBytes{ 0 };
} // namespace

/** Counts against the cap for as long as it lives. */
struct HostPool::Block
{
  Block(std::shared_ptr<Device> owner, std::size_t size)
    : device(std::move(owner))
    , bytes(size)
    , memory((pinnedBytes += size) <= PinnedCap ? device->AllocatePinned(size) : nullptr)
  {}
  Block(const Block &) = delete;
  Block &
  operator=(const Block &) = delete;
  ~Block()
  {
    if (memory)
    {
      device->FreePinned(memory);
    }
    pinnedBytes -= bytes;
  }

  std::shared_ptr<Device> device;
  std::size_t             bytes;
  void *                  memory;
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
  if (auto block = Pin(bytes))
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

auto
HostPool::Pin(std::size_t bytes) -> std::shared_ptr<Block>
{
  if (m_Device->SharesHostMemory() || bytes > PinnedCap)
  {
    return nullptr;
  }
  const std::scoped_lock lock(m_Mutex);
  const auto             match =
    std::find_if(m_Idle.begin(), m_Idle.end(), [&](const auto & idle) { return idle->bytes == bytes; });
  if (match != m_Idle.end())
  {
    auto block = std::move(*match);
    m_Idle.erase(match);
    return block;
  }
  while (!m_Idle.empty() && pinnedBytes + bytes > PinnedCap)
  {
    m_Idle.erase(m_Idle.begin());
  }
  auto block = std::make_shared<Block>(m_Device, bytes);
  return block->memory ? block : nullptr;
}

void
HostPool::Return(std::shared_ptr<Block> block)
{
  const std::scoped_lock lock(m_Mutex);
  m_Idle.push_back(std::move(block));
  if (m_Idle.size() > MostIdleBlocks)
  {
    m_Idle.erase(m_Idle.begin());
  }
}
} // namespace itk::optics
