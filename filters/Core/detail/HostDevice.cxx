// SPDX-License-Identifier: Apache-2.0
#include "Core/detail/HostDevice.h"

#include "Core/detail/Error.h"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>

namespace itk::optics
{
namespace
{
class HostQueue final : public Queue
{
public:
  void
  Upload(const Plane & host, const Plane & device) override
  {
    Copy(host, device);
  }

  void
  Download(const Plane & device, const Plane & host) override
  {
    Copy(device, host);
  }

  void
  Copy(const Plane & from, const Plane & to) override
  {
    const std::size_t rowBytes = SizeOf(from.type) * from.width;
    for (int y = 0; y < from.height; ++y)
    {
      std::memcpy(to.Crop(0, y, 1, 1).data, from.Crop(0, y, 1, 1).data, rowBytes);
    }
  }

  void
  WaitFor(Queue &) override
  {}

  void
  Finish() override
  {}
};

class Cpu final : public Device
{
public:
  std::string
  Description() const override
  {
    return "CPU";
  }

  bool
  SharesHostMemory() const override
  {
    return true;
  }

  std::size_t
  FreeBytes() const override
  {
    return HostMemoryBytes();
  }

  void *
  Allocate(std::size_t bytes) override
  {
    // A walk down a column touches a new small page with every pixel, so images get huge pages.
    constexpr std::size_t hugePage = std::size_t{ 2 } << 20;
    const bool            huge = bytes >= 2 * hugePage;
    void *                memory = nullptr;
    if (!HostMemoryHolds(static_cast<double>(bytes)) ||
        posix_memalign(&memory, huge ? hugePage : AlignUp(1), bytes) != 0)
    {
      throw OutOfMemory(Text("the host's memory cannot hold another ", bytes / 1000000, " MB"));
    }
#ifdef MADV_HUGEPAGE
    if (huge)
    {
      madvise(memory, bytes, MADV_HUGEPAGE);
    }
#endif
    return memory;
  }

  void
  Free(void * memory) noexcept override
  {
    std::free(memory);
  }

  void *
  AllocatePinned(std::size_t) override
  {
    return nullptr;
  }

  void
  FreePinned(void *) noexcept override
  {}

  std::shared_ptr<Queue>
  ThreadQueue() override
  {
    return m_Queue;
  }

  std::unique_ptr<Kernels>
  CreateKernels(const std::string &) override
  {
    return nullptr;
  }

private:
  std::shared_ptr<Queue> m_Queue{ std::make_shared<HostQueue>() };
};

/** The least cap on this process's control group and those above it, as a container or Slurm sets them. */
std::size_t
ControlGroupCap()
{
  std::size_t   bytes = SIZE_MAX;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);)
  {
    const bool isUnified = line.rfind("0::", 0) == 0;
    if (!isUnified && line.find(":memory:") == std::string::npos)
    {
      continue;
    }
    line += '/';
    for (std::size_t first = line.find('/'), end = first; end != std::string::npos; end = line.find('/', end + 1))
    {
      const std::string group = line.substr(first, end - first);
      std::ifstream     file(isUnified ? "/sys/fs/cgroup" + group + "/memory.max"
                                       : "/sys/fs/cgroup/memory" + group + "/memory.limit_in_bytes");
      if (std::size_t cap = 0; file >> cap)
      {
        bytes = std::min(bytes, cap);
      }
    }
  }
  return bytes;
}
} // namespace

const std::shared_ptr<Device> &
HostDevice()
{
  // Never destroyed: a filter in static storage may outlive any static of ours.
  static const auto * const device = new std::shared_ptr<Device>(std::make_shared<Cpu>());
  return *device;
}

std::size_t
HostMemoryBytes()
{
  std::size_t              bytes = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  static const std::size_t groupCap = ControlGroupCap();
  bytes = std::min(bytes, groupCap);
  for (const auto resource : { RLIMIT_AS, RLIMIT_DATA })
  {
    if (rlimit limit{}; getrlimit(resource, &limit) == 0)
    {
      bytes = std::min<std::size_t>(bytes, limit.rlim_cur);
    }
  }
  return bytes;
}

bool
HostMemoryHolds(double bytes)
{
  // To ask the system takes as long as to read a small frame.
  constexpr double surelyThere = 1 << 24;
  return bytes <= surelyThere || bytes <= static_cast<double>(HostMemoryBytes());
}
} // namespace itk::optics
