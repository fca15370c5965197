// SPDX-License-Identifier: Apache-2.0
#include "Support/Devices.h"

#include "Core/detail/Accelerator.h"
#include "Core/detail/Error.h"
#include "Core/detail/HostDevice.h"

#include <cstdlib>

namespace itk::optics::test
{
namespace
{
class TestQueue final : public Queue
{
public:
  explicit TestQueue(TestDevice & device)
    : m_Device(device)
  {}

  void
  Upload(const Plane & host, const Plane & device) override
  {
    ++m_Device.uploads;
    Move(host, false, device, true);
  }

  void
  Download(const Plane & device, const Plane & host) override
  {
    ++m_Device.downloads;
    Move(device, true, host, false);
  }

  void
  Copy(const Plane & from, const Plane & to) override
  {
    Move(from, true, to, true);
  }

  void
  WaitFor(Queue &) override
  {
    ++m_Device.waits;
  }

  void
  Finish() override
  {}

private:
  void
  Move(const Plane & from, bool fromDevice, const Plane & to, bool toDevice)
  {
    EXPECT_EQ(m_Device.Holds(from.data), fromDevice);
    EXPECT_EQ(m_Device.Holds(to.data), toDevice);
    if (fromDevice != toDevice && from.DenseBytes() > TestDevice::MostStatusBytes)
    {
      ++(toDevice ? m_Device.imageUploads : m_Device.imageDownloads);
      m_Device.imageBytes += static_cast<long>(from.DenseBytes());
    }
    HostDevice()->ThreadQueue()->Copy(from, to);
  }

  TestDevice & m_Device;
};
} // namespace

bool
TestDevice::Holds(const void * address) const
{
  const std::scoped_lock lock(m_Mutex);
  auto                   block = m_Blocks.upper_bound(static_cast<const char *>(address));
  if (block == m_Blocks.begin())
  {
    return false;
  }
  --block;
  return address < block->first + block->second;
}

void *
TestDevice::Allocate(std::size_t size)
{
  const std::scoped_lock lock(m_Mutex);
  if (size > FreeBytes() || allocations == failsAt)
  {
    throw OutOfMemory("the test device has too little free memory");
  }
  auto * memory = static_cast<char *>(std::memset(HostDevice()->Allocate(size), 0xff, size));
  m_Blocks[memory] = size;
  ++allocations;
  peakBytes = std::max(peakBytes.load(), bytes += size);
  return memory;
}

void
TestDevice::Free(void * memory) noexcept
{
  const std::scoped_lock lock(m_Mutex);
  bytes -= m_Blocks.extract(static_cast<char *>(memory)).mapped();
  HostDevice()->Free(memory);
}

void *
TestDevice::AllocatePinned(std::size_t size)
{
  const std::scoped_lock lock(m_Mutex);
  void *                 memory = HostDevice()->Allocate(size);
  m_PinnedBlocks[memory] = size;
  ++pinnedAllocations;
  pinnedBytes += size;
  return memory;
}

void
TestDevice::FreePinned(void * memory) noexcept
{
  const std::scoped_lock lock(m_Mutex);
  pinnedBytes -= m_PinnedBlocks.extract(memory).mapped();
  HostDevice()->Free(memory);
}

std::shared_ptr<Queue>
TestDevice::ThreadQueue()
{
  static std::atomic<int> threads{};
  thread_local const int  thread = ++threads;
  const std::scoped_lock  lock(m_Mutex);
  auto &                  queue = m_Queues[thread];
  if (!queue)
  {
    queue = std::make_shared<TestQueue>(*this);
  }
  return queue;
}

void
WithTestDevice::SetUp()
{
  m_Device = std::make_shared<TestDevice>();
  ReplaceAccelerator(m_Device);
}

void
WithTestDevice::TearDown()
{
  ReplaceAccelerator(nullptr);
  if (m_Device)
  {
    EXPECT_EQ(m_Device->bytes, 0U) << "device memory outlived the filters";
    EXPECT_EQ(m_Device->pinnedBytes, 0U) << "pinned memory outlived the filters and their images";
  }
}

void
RequireGpu()
{
  if (!OpticsBackends::IsAvailable(Backend::CUDA))
  {
    const char * required = std::getenv("ITKOPTICS_REQUIRE_GPU");
    ASSERT_FALSE(required && *required && required != std::string("0")) << OpticsBackends::Describe(Backend::CUDA);
    GTEST_SKIP() << OpticsBackends::Describe(Backend::CUDA);
  }
}

void
OnEachDevice::SetUp()
{
  if (GetParam() == std::string("GPU"))
  {
    RequireGpu();
  }
  else if (GetParam() == std::string("TestDevice"))
  {
    WithTestDevice::SetUp();
  }
}

std::string
Recording(const std::string & name)
{
  const char * folder = std::getenv("ITKOPTICS_DATA");
  return folder && *folder ? folder + ("/" + name) : std::string();
}

void
RequireRecordings(const std::string & backend)
{
  if (Recording("").empty())
  {
    GTEST_SKIP() << "ITKOPTICS_DATA is not set";
  }
  if (backend == "cuda")
  {
    RequireGpu();
  }
}

std::string
ErrorOf(const std::function<void()> & action)
{
  try
  {
    action();
  }
  catch (const std::exception & error)
  {
    return error.what();
  }
  return {};
}
} // namespace itk::optics::test
