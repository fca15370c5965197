// SPDX-License-Identifier: Apache-2.0
#include "Core/detail/Accelerator.h"
#include "Core/detail/Buffer.h"
#include "Core/detail/Error.h"
#include "Support/Devices.h"
#include "Support/Trials.h"

#include <gmock/gmock.h>

namespace itk::optics::test
{
namespace
{
using ::testing::HasSubstr;

/** Runs a new filter while memory is short, and again afterwards if it has failed. Returns whether it has not. */
bool
CopesWith(const std::function<std::shared_ptr<void>()> & shortage,
          const Trial &                                  trial,
          const std::vector<float> &                     right)
{
  const auto filter = trial.make();
  bool       copes = true;
  try
  {
    const auto held = shortage();
    filter->Update();
  }
  catch (const MemoryAllocationError & error)
  {
    EXPECT_THAT(error.what(), HasSubstr("memory"));
    copes = false;
  }
  const std::vector<float> pixels = PixelsFrom(trial, *filter);
  double                   difference = 0;
  double                   norm = 0;
  for (std::size_t i = 0; i < right.size(); ++i)
  {
    difference += std::pow(1.0 * pixels.at(i) - right[i], 2);
    norm += std::pow(right[i], 2);
  }
  EXPECT_LE(std::sqrt(difference / norm), 1e-6);
  return copes;
}

using ShortOfMemory = WithTestDevice;

TEST_F(ShortOfMemory, WhicheverAllocationFailsTheNextUpdateWorks)
{
  for (const auto & [name, trial] : Trials(64))
  {
    const int  before = m_Device->allocations;
    const auto right = PixelsFrom(trial, *trial.make());
    const int  count = m_Device->allocations - before;
    EXPECT_GT(count, 0);
    for (int failing = 0; failing < count; ++failing)
    {
      SCOPED_TRACE(Text(name, ", allocation ", failing));
      const auto shortage = [&] {
        m_Device->failsAt = m_Device->allocations + failing;
        return std::shared_ptr<void>(nullptr, [&](void *) { m_Device->failsAt = -1; });
      };
      CopesWith(shortage, trial, right);
    }
  }
}

TEST_F(ShortOfMemory, FiltersWithBatchesTakeSmallerOnes)
{
  const auto trials = Trials(128);
  for (const char * name : { "propagation", "diffraction", "speckle" })
  {
    SCOPED_TRACE(name);
    m_Device->peakBytes = 0;
    const auto right = PixelsFrom(trials.at(name), *trials.at(name).make());
    const auto shortage = [&] {
      const std::size_t usual = std::exchange(m_Device->capacity, m_Device->peakBytes * 2 / 3);
      return std::shared_ptr<void>(nullptr, [this, usual](void *) { m_Device->capacity = usual; });
    };
    EXPECT_TRUE(CopesWith(shortage, trials.at(name), right));
  }
}

using FullGpu = WithGpu;

TEST_F(FullGpu, EveryFilterCopesOrSaysWhyAndThenWorks)
{
  const auto gpu = DeviceFor(Backend::CUDA);
  for (const auto & [name, trial] : Trials(1100))
  {
    const auto right = PixelsFrom(trial, *trial.make());
    int        failures = 0;
    for (const std::size_t megabytes : { 4, 16, 32, 64, 128, 512 })
    {
      SCOPED_TRACE(Text(name, " in ", megabytes, " MB"));
      const auto shortage = [&] {
        auto ballast = std::make_shared<Buffer>();
        ballast->Resize(gpu, gpu->FreeBytes() - (megabytes << 20));
        return ballast;
      };
      failures += CopesWith(shortage, trial, right) ? 0 : 1;
    }
    EXPECT_LT(failures, 6) << name;
  }
}
} // namespace
} // namespace itk::optics::test
