// SPDX-License-Identifier: Apache-2.0
#include "Core/detail/HostDevice.h"

#include "Core/detail/Error.h"
#include "Core/detail/System.h"

#include <cstring>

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
    void * memory = HostMemoryHolds(static_cast<double>(bytes)) ? os::AllocateAligned(bytes, AlignUp(1)) : nullptr;
    if (!memory)
    {
      throw OutOfMemory(Text("the host's memory cannot hold another ", bytes / 1000000, " MB"));
    }
    return memory;
  }

  void
  Free(void * memory) noexcept override
  {
    os::FreeAligned(memory);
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
  return os::MemoryLimit();
}

bool
HostMemoryHolds(double bytes)
{
  // To ask the system takes as long as to read a small frame.
  constexpr double surelyThere = 1 << 24;
  return bytes <= surelyThere || bytes <= static_cast<double>(HostMemoryBytes());
}
} // namespace itk::optics
