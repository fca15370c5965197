// SPDX-License-Identifier: Apache-2.0
#include "itkOpticsImageFilterCommon.h"

#include "Core/detail/Error.h"
#include "itkMultiThreaderBase.h"
#include "itksys/SystemTools.hxx"
#if defined(ITK_USE_FFTWF) || defined(ITK_USE_FFTWD)
#  include "itkFFTWGlobalConfiguration.h"
#endif

#include <algorithm>
#include <atomic>

namespace itk::optics
{
namespace
{
std::mutex &
FftwLock()
{
#if defined(ITK_USE_FFTWF) || defined(ITK_USE_FFTWD)
  // With neither of these, ITK fails as it looks for its wisdom, and so plans nothing itself.
  static const bool itkCanPlan =
    itksys::SystemTools::HasEnv("HOME") || itksys::SystemTools::HasEnv("ITK_FFTW_WISDOM_CACHE_BASE");
  if (itkCanPlan)
  {
    // Two threads that asked ITK 5.2 at once would get two locks.
    static std::mutex & itksLock = FFTWGlobalConfiguration::GetLockMutex();
    return itksLock;
  }
#endif
  static std::mutex lock;
  return lock;
}

void
ParallelFor(MultiThreaderBase & threader, int workers, int count, const std::function<void(int, int)> & body)
{
  // One work unit for each worker; they take items as they come free.
  std::atomic<int> next{ 0 };
  const auto       work = [&](SizeValueType worker) {
    for (int item = next++; item < count; item = next++)
    {
      body(item, static_cast<int>(worker));
    }
  };
  const int busy = std::min(workers, count);
  if (busy <= 1)
  {
    work(0);
    return;
  }
  threader.SetNumberOfWorkUnits(busy);
  threader.ParallelizeArray(0, busy, work, nullptr);
}
} // namespace

std::string
DescribeSize(const std::vector<SizeValueType> & sides)
{
  std::string text;
  for (std::size_t axis = 0; axis < sides.size(); ++axis)
  {
    if (axis < 2 || axis + 1 < sides.size() || sides[axis] != 1)
    {
      text += Text(axis > 0 ? " x " : "", sides[axis]);
    }
  }
  return text;
}

void
ConnectToFilter(DataManager & data, ProcessObject & filter)
{
  MultiThreaderBase * threader = filter.GetMultiThreader();
  // ITK 5.2 counts no threads while another filter is still starting its pool.
  const auto workers =
    std::max(1, static_cast<int>(std::min(filter.GetNumberOfWorkUnits(), threader->GetMaximumNumberOfThreads())));
  data.host.workers = workers;
  data.host.parallelFor = [threader, workers](int count, const std::function<void(int, int)> & body) {
    ParallelFor(*threader, workers, count, body);
  };
  data.host.fftwLock = &FftwLock();
  data.progress = [&filter](double fraction) {
    filter.UpdateProgress(static_cast<float>(fraction));
    if (filter.GetAbortGenerateData())
    {
      throw ProcessAborted(__FILE__, __LINE__);
    }
  };
}

void
RethrowForItk(const Object & thrower)
{
  const auto describe = [&](const Error & error) {
    return Text("ITK ERROR: ", thrower.GetNameOfClass(), '(', &thrower, "): ", error.what());
  };
  try
  {
    throw;
  }
  catch (const OutOfMemory & error)
  {
    std::throw_with_nested(MemoryAllocationError(__FILE__, __LINE__, describe(error), thrower.GetNameOfClass()));
  }
  catch (const Error & error)
  {
    std::throw_with_nested(ExceptionObject(__FILE__, __LINE__, describe(error), thrower.GetNameOfClass()));
  }
}
} // namespace itk::optics
