// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsFusedLineKernel_cuh
#define itkOpticsFusedLineKernel_cuh

#include "Core/Fft/BlockFft.cuh"
#include "Core/Fft/MixedFft.cuh"
#include "Holography/AngularColumn.cuh"
#include "Holography/detail/LinePass.h"

#include <cooperative_groups.h>

namespace itk::optics::cuda
{
/** A LinePass as one kernel. A block holds VLines lines, each in the registers of a BlockFft or a MixedFft, and
 * blockIdx.y is the frame.
 *
 * On columns, neighbouring threads take neighbouring columns: four of them make a 32-byte sector, the least that
 * memory moves. */
template <typename TFft, int VLines, bool VColumns, int VBlocksPerProcessor>
struct FusedLines
{
  using Fft = TFft;
  using In = typename Fft::In;
  using Out = typename Fft::Out;
  using Values = Complex[Fft::Count];

  static constexpr bool IsPowerOfTwo = (Fft::Length & (Fft::Length - 1)) == 0;
  static constexpr int  Lines = VLines;
  static constexpr bool Columns = VColumns;
  static constexpr int  BlockSize = VLines * Fft::Threads;
  static constexpr int  BlocksPerProcessor = VBlocksPerProcessor;
  static constexpr int  SectorLines = 32 / sizeof(Complex);
  static constexpr int  ClusterSize = VColumns && IsPowerOfTwo && VLines < SectorLines ? SectorLines / VLines : 1;
  static constexpr int  SharedBytes = sizeof(Complex) * VLines * Fft::SharedValues;

  /** Calls visit(i, sample) for each of the thread's values. */
  template <typename TLayout, typename TVisit>
  __device__ __forceinline__ static void
  ForEachValue(int thread, const TVisit & visit)
  {
#pragma unroll
    for (int i = 0; i < TLayout::Count; ++i)
    {
      if (TLayout::Has(thread, i))
      {
        visit(i, thread + TLayout::Offset(i));
      }
    }
  }

  /** Calls visit(i, pixel) for those of them that lie in `plane`, which starts at sample `offset`. */
  template <typename TLayout, typename TPixel, typename TVisit>
  __device__ __forceinline__ static void
  ForEachSample(const Plane & plane, int frameRows, int offset, int line, int thread, const TVisit & visit)
  {
    const int      top = blockIdx.y * frameRows;
    const int      first = thread - offset;
    const unsigned count = VColumns ? plane.height : plane.width;
    TPixel * const pixel = VColumns ? plane.Row<TPixel>(top + first) + line : plane.Row<TPixel>(top + line) + first;
    const std::ptrdiff_t step = VColumns ? plane.stride : 1;
    if (count == Fft::Length)
    {
      ForEachValue<TLayout>(thread, [&](int i, int) { visit(i, pixel[TLayout::Offset(i) * step]); });
      return;
    }
    ForEachValue<TLayout>(thread, [&](int i, int sample) {
      if (static_cast<unsigned>(sample - offset) < count)
      {
        visit(i, pixel[TLayout::Offset(i) * step]);
      }
    });
  }

  template <typename TLayout, typename TPixel, typename TVisit>
  __device__ __forceinline__ static void
  ForEachSource(const LinePass & pass, int line, int thread, const TVisit & visit)
  {
    ForEachSample<TLayout, const TPixel>(pass.source, pass.sourceFrameRows, pass.sourceOffset, line, thread, visit);
  }

  template <typename TLayout>
  __device__ __forceinline__ static void
  Load(const LinePass & pass, int line, int thread, Values & values)
  {
    const auto load = [&](int i, auto pixel) { values[i] = ToComplex(pixel); };
    switch (pass.source.type)
    {
      case PixelType::UInt8:
        ForEachSource<TLayout, std::uint8_t>(pass, line, thread, load);
        break;
      case PixelType::UInt16:
        ForEachSource<TLayout, std::uint16_t>(pass, line, thread, load);
        break;
      case PixelType::Float32:
        ForEachSource<TLayout, float>(pass, line, thread, load);
        break;
      default:
        ForEachSource<TLayout, Complex>(pass, line, thread, load);
    }
    if (pass.subtract)
    {
      const Complex mean = pass.subtract[blockIdx.y];
      ForEachSource<TLayout, char>(pass, line, thread, [&](int i, const char &) { values[i] = values[i] - mean; });
    }
  }

  template <typename TLayout>
  __device__ __forceinline__ static void
  Multiply(const Complex * table, int thread, Values & values)
  {
    if (table)
    {
      ForEachValue<TLayout>(thread, [&](int i, int sample) {
        const float2 factor = __ldg(reinterpret_cast<const float2 *>(table) + sample);
        values[i] = values[i] * Complex{ factor.x, factor.y };
      });
    }
  }

  /** Before and after a forward transform, this makes it an inverse. */
  __device__ __forceinline__ static void
  SwapParts(Values & values)
  {
#pragma unroll
    for (Complex & value : values)
    {
      value = { value.im, value.re };
    }
  }

  template <typename TLayout>
  __device__ __forceinline__ static void
  Store(const LinePass & pass, int line, int thread, const Values & values)
  {
    const auto store = [&](const auto & convert) {
      using Pixel = decltype(convert(values[0]));
      ForEachSample<TLayout, Pixel>(
        pass.target, pass.targetFrameRows, pass.targetOffset, line, thread, [&](int i, Pixel & pixel) {
          pixel = convert(values[i]);
        });
    };
    if (VColumns || pass.target.type != PixelType::UInt8)
    {
      store([](const Complex & value) { return value; });
    }
    else if (pass.display.gamma == 0.5f) // asked once, not for every sample
    {
      store([&](const Complex & value) { return pass.display.Grey(sqrtf(Intensity(value))); });
    }
    else
    {
      store(pass.display);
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
    constexpr int share = Fft::Count / ClusterSize;
    constexpr int senderStride = share * BlockSize + 16 / ClusterSize; // the gap spreads senders over the banks
    const auto    cluster = cooperative_groups::this_cluster();
    const int     rank = cluster.block_rank();
    cluster.sync();
#  pragma unroll
    for (int i = 0; i < Fft::Count; ++i)
    {
      cluster.map_shared_rank(blockShared, i / share)[rank * senderStride + i % share * BlockSize + threadIdx.x] =
        values[i];
    }
    cluster.sync();

    constexpr int   rowStep = BlockSize / SectorLines;
    const int       lane = threadIdx.x % SectorLines;
    const int       row = threadIdx.x / SectorLines;
    const int       x = (blockIdx.x - rank) * VLines + lane;
    const int       top = rank * (Fft::Length / ClusterSize) + row - pass.targetOffset;
    const Complex * from = blockShared + lane / VLines * senderStride + row * VLines + lane % VLines;
#  pragma unroll
    for (int i = 0; i < Fft::Count; ++i)
    {
      if (const int y = top + i * rowStep; x < pass.target.width && y >= 0 && y < pass.target.height)
      {
        pass.target.Row<Complex>(blockIdx.y * pass.targetFrameRows + y)[x] = from[i * rowStep * VLines];
      }
    }
  }
#endif

  /** The steps before the first transform. With a `wave` of blocks it prefetches for the next. */
  template <typename TLayout>
  __device__ __forceinline__ static void
  Begin(const LinePass & pass, int line, int thread, [[maybe_unused]] int wave, Values & values)
  {
    if (line < pass.Lines()) // the others still take part in the barriers
    {
      Load<TLayout>(pass, line, thread, values);
    }
#if __CUDA_ARCH__ >= 900
    if (wave > 0 && gridDim.y == 1)
    {
      PrefetchNextWave(pass.source, wave);
    }
#endif
    Multiply<TLayout>(pass.before, thread, values);
  }

  /** The steps after the last transform. */
  template <typename TLayout>
  __device__ __forceinline__ static void
  Finish(const LinePass & pass, int line, int thread, Values & values, [[maybe_unused]] Complex * blockShared)
  {
    if (pass.add)
    {
      const Complex mean = pass.add[blockIdx.y];
      ForEachValue<TLayout>(thread, [&](int i, int) { values[i] = values[i] + mean; });
    }
    Multiply<TLayout>(pass.after, thread, values);
#if __CUDA_ARCH__ >= 900
    if constexpr (ClusterSize > 1)
    {
      if (cooperative_groups::this_cluster().num_blocks() > 1)
      {
        StoreAsCluster(pass, values, blockShared);
        return;
      }
    }
#endif
    if (line < pass.Lines())
    {
      Store<TLayout>(pass, line, thread, values);
    }
  }

  template <bool VAngular>
  __device__ __forceinline__ static void
  Run(const LinePass & pass, const Complex * twiddles, int processors, Complex * blockShared)
  {
    const int lane = VColumns ? threadIdx.x % VLines : threadIdx.x / Fft::Threads;
    const int thread = VColumns ? threadIdx.x / VLines : threadIdx.x % Fft::Threads;
    const int line = blockIdx.x * VLines + lane;
    Complex * shared = blockShared + (VColumns ? lane : lane * Fft::SharedValues);

    Values values = {};
    // The inverse goes from the layout in which the forward transform ends to that in which it begins.
    constexpr bool isOneLayout = std::is_same_v<In, Out>;
    const int      wave =
      VColumns && VBlocksPerProcessor == 1 && !VAngular ? processors : 0; // the longer angular pass loses by it
    isOneLayout || VAngular || pass.forward ? Begin<In>(pass, line, thread, wave, values)
                                            : Begin<Out>(pass, line, thread, wave, values);
    if (pass.forward)
    {
      Fft::Forward(values, thread, shared, twiddles);
    }
    if constexpr (VAngular)
    {
      const AngularColumn transfer(pass.angular, pass.firstLine + line);
      ForEachValue<Out>(thread, [&](int i, int sample) { values[i] = values[i] * transfer(sample); });
    }
    else
    {
      Multiply<Out>(pass.transfer, thread, values);
    }
    if (pass.inverse)
    {
      SwapParts(values);
      Fft::ForwardAgain(values, thread, shared, twiddles);
      SwapParts(values);
    }
    isOneLayout || VAngular || pass.inverse ? Finish<In>(pass, line, thread, values, blockShared)
                                            : Finish<Out>(pass, line, thread, values, blockShared);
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
