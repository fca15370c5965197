// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsBuffer_h
#define itkOpticsBuffer_h

#include "Core/detail/Device.h"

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
  std::shared_ptr<Device>             m_Device;
  void *                              m_Memory{};
  std::size_t                         m_Bytes{};
  std::mutex                          m_Mutex;
  std::shared_ptr<Queue>              m_Writer;
  std::vector<std::shared_ptr<Queue>> m_Readers;
};
} // namespace itk::optics

#endif
