// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsDevices_h
#define itkOpticsDevices_h

#include "Core/detail/Device.h"
#include "itkOpticsBackends.h"

#include <gtest/gtest.h>

#include <atomic>
#include <map>
#include <mutex>

namespace itk::optics::test
{
using Backend = OpticsEnums::Backend;

/** A GPU made of host memory: it has its own address space as far as the filters know, runs the CPU's kernels, and
 * counts what is asked of it. New memory is filled with NaN, and a transfer in the wrong direction fails the test. */
class TestDevice final : public Device
{
public:
  /** Of the sums and samples that steer the host, which do not grow with the image. */
  static constexpr std::size_t MostStatusBytes = 1 << 17;

  std::atomic<int>         uploads{};
  std::atomic<int>         downloads{};
  std::atomic<int>         imageUploads{}; ///< those of more than MostStatusBytes
  std::atomic<int>         imageDownloads{};
  std::atomic<long>        imageBytes{}; ///< both ways
  std::atomic<int>         allocations{};
  std::atomic<int>         pinnedAllocations{};
  std::atomic<int>         waits{};
  std::atomic<std::size_t> bytes{};
  std::atomic<std::size_t> peakBytes{};
  std::atomic<std::size_t> pinnedBytes{};
  std::size_t              capacity{ std::size_t{ 1 } << 34 };
  int                      failsAt{ -1 }; ///< the count of allocations from which on there is no memory

  bool
  Holds(const void * address) const;

  std::string
  Description() const override
  {
    return "test device";
  }
  bool
  SharesHostMemory() const override
  {
    return false;
  }
  std::size_t
  FreeBytes() const override
  {
    return capacity - bytes;
  }
  void *
  Allocate(std::size_t size) override;
  void
  Free(void * memory) noexcept override;
  void *
  AllocatePinned(std::size_t size) override;
  void
  FreePinned(void * memory) noexcept override;
  std::shared_ptr<Queue>
  ThreadQueue() override;
  std::unique_ptr<Kernels>
  CreateKernels(const std::string &) override
  {
    return nullptr;
  }

private:
  mutable std::mutex                    m_Mutex;
  std::map<const char *, std::size_t>   m_Blocks;
  std::map<void *, std::size_t>         m_PinnedBlocks;
  std::map<int, std::shared_ptr<Queue>> m_Queues;
};

/** Puts a TestDevice in the place of the GPU, and checks at the end that all memory came back. */
class WithTestDevice : public ::testing::Test
{
protected:
  void
  SetUp() override;
  void
  TearDown() override;

  std::shared_ptr<TestDevice> m_Device;
};

/** Skips the test if there is no GPU, or fails it if ITKOPTICS_REQUIRE_GPU is set. */
void
RequireGpu();

class WithGpu : public ::testing::Test
{
protected:
  void
  SetUp() override
  {
    RequireGpu();
  }
};

/** Runs a test on the CPU, on the test device and on the GPU. */
class OnEachDevice
  : public WithTestDevice
  , public ::testing::WithParamInterface<const char *>
{
protected:
  void
  SetUp() override;

  static Backend
  GetBackend()
  {
    return GetParam() == std::string("CPU") ? Backend::CPU : Backend::CUDA;
  }
};

#define ITK_OPTICS_ON_EACH_DEVICE(Suite)                                                                               \
  class Suite : public OnEachDevice                                                                                    \
  {};                                                                                                                  \
  INSTANTIATE_TEST_SUITE_P(, Suite, ::testing::Values("CPU", "TestDevice", "GPU"), [](const auto & device) {           \
    return std::string(device.param);                                                                                  \
  })

/** The path of a recording under ITKOPTICS_DATA, or nothing if that is not set. */
std::string
Recording(const std::string & name);

/** Skips the test without recordings, and does as RequireGpu if `backend` is "cuda". */
void
RequireRecordings(const std::string & backend);

/** The text of the exception that `action` throws, or nothing. */
std::string
ErrorOf(const std::function<void()> & action);
} // namespace itk::optics::test

#endif
