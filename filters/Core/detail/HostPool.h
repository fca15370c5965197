// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsHostPool_h
#define itkOpticsHostPool_h

#include "Core/detail/Device.h"

#include <mutex>
#include <vector>

namespace itk::optics
{
/** Leases host memory for images: pinned for a device up to a cap, ordinary beyond it.
 *
 * Pinning takes milliseconds, so a few returned blocks wait for the next lease. They are freed when the last filter
 * lets go of the pool. A lease may outlive the pool. */
class HostPool : public std::enable_shared_from_this<HostPool>
{
public:
  /** The most memory that the process pins for images. */
  static constexpr std::size_t PinnedCap = std::size_t{ 1 } << 30;

  /** The pool that all users of `device` share. */
  static std::shared_ptr<HostPool>
  For(const std::shared_ptr<Device> & device);

  explicit HostPool(std::shared_ptr<Device> device)
    : m_Device(std::move(device))
  {}

  std::shared_ptr<void>
  Lease(std::size_t bytes);

  /** For a long run on images of one size: from now on all returned blocks wait, pinned or not. Together with those in
   * use they take at most twice the most that was ever in use. */
  void
  KeepAllBlocks();

  bool
  KeepsAllBlocks()
  {
    const std::scoped_lock lock(m_Mutex);
    return m_KeepsAll;
  }

private:
  struct Block;

  /** Null if the memory is not worth keeping. */
  std::shared_ptr<Block>
  Take(std::size_t bytes);

  /** Frees idle blocks before a new one is made. */
  void
  MakeRoom(std::size_t bytes);

  void
  Return(std::shared_ptr<Block> block);

  std::shared_ptr<Device>             m_Device;
  std::mutex                          m_Mutex;
  std::vector<std::shared_ptr<Block>> m_Idle; // oldest first
  bool                                m_KeepsAll{};
  std::size_t                         m_LeasedBytes{};
  std::size_t                         m_MostLeasedBytes{};
};
} // namespace itk::optics

#endif
