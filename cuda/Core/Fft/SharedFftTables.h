// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsSharedFftTables_h
#define itkOpticsSharedFftTables_h

#include "Core/DeviceArray.h"
#include "Core/Fft/SharedFft.cuh"

#include <vector>

namespace itk::optics::cuda
{
/** The plan of a SharedFft of one length with its tables on the GPU, and how blocks take its lines. */
struct SharedFftTables
{
  static constexpr int MostThreads = 1024;

  /** Whether the length has a plan, and so many lines of it fit into shared memory. */
  static bool
  Takes(const Context & context, int length, int lines = 1);

  SharedFftTables(Context & context, int length, bool isRows);

  std::size_t
  SharedBytes() const
  {
    return sizeof(Complex) * plan.slots << logLines;
  }

  SharedFftPlan        plan{};
  std::vector<int>     frequencyAt; ///< each sample, after a forward transform
  std::vector<int>     slotOf;      ///< each frequency
  DeviceArray<Complex> twiddles;
  DeviceArray<int>     frequencies;
  int                  logLines{};
  int                  threads{};
};
} // namespace itk::optics::cuda

#endif
