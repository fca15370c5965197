// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsFusedLineKernel_cuh
#define itkOpticsFusedLineKernel_cuh

#include "Core/Fft/BlockFft.cuh"
#include "Holography/detail/LinePass.h"

#include <cooperative_groups.h>

namespace itk::optics::cuda
{
/** A LinePass as one kernel. A block holds VLines lines of VLength samples, VPerThread to a thread.
 *
 * On columns, neighbouring threads take neighbouring columns: four of them make a 32-byte sector, the least that
 * memory moves. */
template <int VLength, int VPerThread, int VLines, bool VColumns, int VBlocksPerProcessor>
struct FusedLines
{
  using Fft = BlockFft<VLength, VPerThread, VColumns ? VLines : 1>;
  using Values = Complex[VPerThread];

  static constexpr int  Length = VLength;
  static constexpr int  Lines = VLines;
  static constexpr bool Columns = VColumns;
  static constexpr int  Step = Fft::Threads;
  static constexpr int  BlockSize = VLines * Fft::Threads;
  static constexpr int  BlocksPerProcessor = VBlocksPerProcessor;
  static constexpr int  SectorLines = 32 / sizeof(Complex);
  static constexpr int  ClusterSize = VColumns && VLines < SectorLines ? SectorLines / VLines : 1;
  static constexpr int  SharedBytes = sizeof(Complex) * VLines * Fft::SharedValues;

  /** Calls visit(i, pixel) for those of the thread's samples that lie in `plane`, which starts at sample `offset`. */
  template <typename TPixel, typename TVisit>
  __device__ __forceinline__ static void
  ForEachSample(const Plane & plane, int offset, int line, int thread, const TVisit & visit)
  {
    const int            first = thread - offset;
    const unsigned       count = VColumns ? plane.height : plane.width;
    TPixel *             pixel = VColumns ? plane.Row<TPixel>(first) + line : plane.Row<TPixel>(line) + first;
    const std::ptrdiff_t step = VColumns ? plane.stride * Step : Step;
    if (count == VLength)
    {
#pragma unroll
      for (int i = 0; i < VPerThread; ++i, pixel += step)
      {
        visit(i, *pixel);
      }
      return;
    }
#pragma unroll
    for (int i = 0; i < VPerThread; ++i, pixel += step)
    {
      if (static_cast<unsigned>(first + i * Step) < count)
      {
        visit(i, *pixel);
      }
    }
  }

  template <typename TPixel>
  __device__ __forceinline__ static void
  LoadAs(const LinePass & pass, int line, int thread, Values & values)
  {
    ForEachSample<const TPixel>(
      pass.source, pass.sourceOffset, line, thread, [&](int i, TPixel pixel) { values[i] = ToComplex(pixel); });
  }

  __device__ __forceinline__ static void
  Load(const LinePass & pass, int line, int thread, Values & values)
  {
    switch (pass.source.type)
    {
      case PixelType::UInt8:
        LoadAs<std::uint8_t>(pass, line, thread, values);
        break;
      case PixelType::UInt16:
        LoadAs<std::uint16_t>(pass, line, thread, values);
        break;
      case PixelType::Float32:
        LoadAs<float>(pass, line, thread, values);
        break;
      default:
        LoadAs<Complex>(pass, line, thread, values);
    }
    if (pass.subtract)
    {
      const Complex mean = *pass.subtract;
      ForEachSample<const char>(
        pass.source, pass.sourceOffset, line, thread, [&](int i, const char &) { values[i] = values[i] - mean; });
    }
  }

  __device__ __forceinline__ static void
  Multiply(const Complex * table, int thread, Values & values)
  {
    if (table)
    {
#pragma unroll
      for (int i = 0; i < VPerThread; ++i)
      {
        const float2 factor = __ldg(reinterpret_cast<const float2 *>(table) + (thread + i * Step));
        values[i] = values[i] * Complex{ factor.x, factor.y };
      }
    }
  }

  __device__ __forceinline__ static void
  StorePicture(const LinePass & pass, int line, int thread, const Values & values)
  {
    const auto store = [&](const auto & grey) {
      ForEachSample<std::uint8_t>(
        pass.target, pass.targetOffset, line, thread, [&](int i, std::uint8_t & pixel) { pixel = grey(values[i]); });
    };
    if (pass.display.gamma == 0.5f) // asked once, not for every sample
    {
      store([&](const Complex & value) { return pass.display.Grey(sqrtf(Intensity(value))); });
    }
    else
    {
      store(pass.display);
    }
  }

  __device__ __forceinline__ static void
  Store(const LinePass & pass, int line, int thread, const Values & values)
  {
    if (!VColumns && pass.target.type == PixelType::UInt8)
    {
      StorePicture(pass, line, thread, values);
    }
    else
    {
      ForEachSample<Complex>(
        pass.target, pass.targetOffset, line, thread, [&](int i, Complex & pixel) { pixel = values[i]; });
    }
  }

#if __CUDA_ARCH__ >= 900
  /** A block that fills its multiprocessor leaves memory idle while it computes. So each wave of blocks pulls the
   * columns of the next wave into the L2 cache, in long runs along rows. */
  __device__ __forceinline__ static void
  PrefetchNextWave(const Plane & source, int wave)
  {
    const int       x = (blockIdx.x / wave + 1) * wave * VLines;
    const int       y = blockIdx.x % wave + threadIdx.x * wave;
    const int       count = min(wave * VLines, source.width - x) / 2 * 2;
    const Complex * run = source.Row<Complex>(y) + x;
    if (source.type == PixelType::Complex64 && count > 0 && y < source.height &&
        reinterpret_cast<std::uintptr_t>(run) % 16 == 0)
    {
      asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(run), "r"(count * 8));
    }
  }

  /** Columns so long that a block holds fewer than a sector's worth. Writing parts of sectors is three times slower,
   * so the blocks of a cluster trade samples first, and each writes whole sectors for its share of the rows. */
  __device__ __forceinline__ static void
  StoreAsCluster(const LinePass & pass, const Values & values, Complex * blockShared)
  {
    constexpr int share = VPerThread / ClusterSize;
    constexpr int senderStride = share * BlockSize + 16 / ClusterSize; // the gap spreads senders over the banks
    const auto    cluster = cooperative_groups::this_cluster();
    const int     rank = cluster.block_rank();
    cluster.sync();
#  pragma unroll
    for (int i = 0; i < VPerThread; ++i)
    {
      cluster.map_shared_rank(blockShared, i / share)[rank * senderStride + i % share * BlockSize + threadIdx.x] =
        values[i];
    }
    cluster.sync();

    constexpr int   rowStep = BlockSize / SectorLines;
    const int       lane = threadIdx.x % SectorLines;
    const int       row = threadIdx.x / SectorLines;
    const int       x = (blockIdx.x - rank) * VLines + lane;
    const int       top = rank * (VLength / ClusterSize) + row - pass.targetOffset;
    const Complex * from = blockShared + lane / VLines * senderStride + row * VLines + lane % VLines;
#  pragma unroll
    for (int i = 0; i < VPerThread; ++i)
    {
      if (const int y = top + i * rowStep; x < pass.target.width && y >= 0 && y < pass.target.height)
      {
        pass.target.Row<Complex>(y)[x] = from[i * rowStep * VLines];
      }
    }
  }
#endif

  template <bool VAngular>
  __device__ __forceinline__ static void
  Run(const LinePass & pass, const Complex * twiddles, [[maybe_unused]] int processors, Complex * blockShared)
  {
    const int  lane = VColumns ? threadIdx.x % VLines : threadIdx.x / Step;
    const int  thread = VColumns ? threadIdx.x / VLines : threadIdx.x % Step;
    const int  line = blockIdx.x * VLines + lane;
    const bool exists = line < pass.Lines(); // the others still take part in the barriers
    Complex *  shared = blockShared + (VColumns ? lane : lane * Fft::SharedValues);

    Values values = {};
    if (exists)
    {
      Load(pass, line, thread, values);
    }
#if __CUDA_ARCH__ >= 900
    if (VColumns && VBlocksPerProcessor == 1 && !VAngular) // the longer angular pass loses by it
    {
      PrefetchNextWave(pass.source, processors);
    }
#endif
    Multiply(pass.before, thread, values);
    if (pass.forward)
    {
      Fft::Forward(values, thread, shared, twiddles, false);
    }
    if constexpr (VAngular)
    {
#pragma unroll
      for (int i = 0; i < VPerThread; ++i)
      {
        values[i] = values[i] * pass.angular.At<true>(pass.firstLine + line, thread + i * Step);
      }
    }
    else
    {
      Multiply(pass.transfer, thread, values);
    }
    if (pass.inverse)
    {
      Fft::SwapParts(values);
      Fft::Forward(values, thread, shared, twiddles, true);
      Fft::SwapParts(values);
    }
    if (pass.add)
    {
      const Complex mean = *pass.add;
#pragma unroll
      for (Complex & value : values)
      {
        value = value + mean;
      }
    }
    Multiply(pass.after, thread, values);
#if __CUDA_ARCH__ >= 900
    if (ClusterSize > 1)
    {
      StoreAsCluster(pass, values, blockShared);
      return;
    }
#endif
    if (exists)
    {
      Store(pass, line, thread, values);
    }
  }
};

template <typename TLines, bool VAngular>
__global__ void
__launch_bounds__(TLines::BlockSize, TLines::BlocksPerProcessor)
  FusedLineKernel(const __grid_constant__ LinePass pass, const Complex * twiddles, int processors)
{
  extern __shared__ Complex blockShared[];
  TLines::template Run<VAngular>(pass, twiddles, processors, blockShared);
}
} // namespace itk::optics::cuda

#endif
