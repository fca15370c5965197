// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsBuffer_h
#define itkOpticsBuffer_h

#include "Core/detail/Device.h"

#include <atomic>
#include <mutex>
#include <vector>

namespace itk::optics
{
/** Owns memory on a device, and orders its use by different threads' queues. On one thread that costs nothing. */
class Buffer
{
public:
  Buffer() = default;
  Buffer(const Buffer &) = delete;
  Buffer &
  operator=(const Buffer &) = delete;
  ~Buffer() { Release(); }

  /** Keeps the memory and its contents if device and size are the same. Returns whether it did. */
  bool
  Resize(const std::shared_ptr<Device> & device, std::size_t bytes);

  /** The same, but it also keeps memory that is larger by up to `spare`. */
  bool
  Reserve(const std::shared_ptr<Device> & device, std::size_t bytes, std::size_t spare)
  {
    return Resize(device, m_Device == device && m_Bytes > bytes && m_Bytes - bytes <= spare ? m_Bytes : bytes);
  }

  /** Stands for memory that `owner` keeps alive, and that the calling thread's queue may use from now on. */
  void
  Borrow(const std::shared_ptr<Device> & device, void * memory, std::size_t bytes, std::shared_ptr<void> owner);

  /** The memory, for another library, whose queue `handle` is made to follow the last write. Zero waits here, and
   * UINTPTR_MAX nowhere. */
  void *
  Lend(std::uintptr_t handle);

  /** Whether another library may be using the memory, on queues that we know nothing of. */
  bool
  IsShared() const
  {
    return m_IsShared;
  }

  void
  Release() noexcept;

  bool
  Fits(const std::shared_ptr<Device> & device, std::size_t bytes) const
  {
    return m_Device == device && m_Bytes == bytes;
  }

  const std::shared_ptr<Device> &
  GetDevice() const
  {
    return m_Device;
  }

  /** The memory, for work that the calling thread queues next; it will follow the last write. */
  void *
  Read();

  /** Likewise, but the work also follows every read. */
  void *
  Write();

private:
  void
  FinishUses() noexcept;

  std::shared_ptr<Device>             m_Device;
  void *                              m_Memory{};
  std::size_t                         m_Bytes{};
  std::shared_ptr<void>               m_Owner;
  std::atomic<bool>                   m_IsShared{};
  bool                                m_IsBorrowed{};
  std::mutex                          m_Mutex;
  std::shared_ptr<Queue>              m_Writer;
  std::vector<std::shared_ptr<Queue>> m_Readers;
};
} // namespace itk::optics

#endif
