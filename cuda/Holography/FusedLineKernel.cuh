// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsFusedLineKernel_cuh
#define itkOpticsFusedLineKernel_cuh

#include "Core/BlockFft.cuh"
#include "Holography/detail/LinePass.h"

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

  static constexpr int Length = VLength;
  static constexpr int Lines = VLines;
  static constexpr bool Columns = VColumns;
  static constexpr int Step = Fft::Threads;
  static constexpr int BlockSize = VLines * Fft::Threads;
  static constexpr int BlocksPerProcessor = VBlocksPerProcessor;
  static constexpr int SharedBytes = sizeof(Complex) * VLines * Fft::SharedValues;

  /** Calls visit(i, pixel) for those of the thread's samples that lie in `plane`, which starts at sample `offset`. */
  template <typename TPixel, typename TVisit>
  __device__ __forceinline__ static void ForEachSample(const Plane & plane, int offset, int line, int thread, const TVisit & visit)
  {
    const int first = thread - offset;
    const unsigned count = VColumns ? plane.height : plane.width;
    TPixel * pixel = VColumns ? plane.Row<TPixel>(first) + line : plane.Row<TPixel>(line) + first;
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
  __device__ __forceinline__ static void LoadAs(const LinePass & pass, int line, int thread, Values & values)
  {
    ForEachSample<const TPixel>(pass.source, pass.sourceOffset, line, thread, [&](int i, TPixel pixel) { values[i] = ToComplex(pixel); });
  }

  __device__ __forceinline__ static void Load(const LinePass & pass, int line, int thread, Values & values)
  {
    switch (pass.source.type)
    {
      case PixelType::UInt8: LoadAs<std::uint8_t>(pass, line, thread, values); break;
      case PixelType::UInt16: LoadAs<std::uint16_t>(pass, line, thread, values); break;
      case PixelType::Float32: LoadAs<float>(pass, line, thread, values); break;
      default: LoadAs<Complex>(pass, line, thread, values);
    }
    if (pass.subtract)
    {
      const Complex mean = *pass.subtract;
      ForEachSample<const char>(pass.source, pass.sourceOffset, line, thread, [&](int i, const char &) { values[i] = values[i] - mean; });
    }
  }

  __device__ __forceinline__ static void Multiply(const Complex * table, int thread, Values & values)
  {
    if (table)
    {
#pragma unroll
      for (int i = 0; i < VPerThread; ++i)
      {
        const float2 factor = __ldg(reinterpret_cast<const float2 *>(table) + thread + i * Step);
        values[i] = values[i] * Complex{ factor.x, factor.y };
      }
    }
  }

  __device__ __forceinline__ static void StorePicture(const LinePass & pass, int line, int thread, const Values & values)
  {
    const auto store = [&](const auto & grey) {
      ForEachSample<std::uint8_t>(pass.target, pass.targetOffset, line, thread, [&](int i, std::uint8_t & pixel) { pixel = grey(values[i]); });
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

  __device__ __forceinline__ static void Store(const LinePass & pass, int line, int thread, const Values & values)
  {
    if (!VColumns && pass.target.type == PixelType::UInt8)
    {
      StorePicture(pass, line, thread, values);
    }
    else
    {
      ForEachSample<Complex>(pass.target, pass.targetOffset, line, thread, [&](int i, Complex & pixel) { pixel = values[i]; });
    }
  }

  template <bool VAngular>
  __device__ __forceinline__ static void Run(const LinePass & pass, const Complex * twiddles, Complex * blockShared)
  {
    const int lane = VColumns ? threadIdx.x % VLines : threadIdx.x / Step;
    const int thread = VColumns ? threadIdx.x / VLines : threadIdx.x % Step;
    const int line = blockIdx.x * VLines + lane;
    const bool exists = line < pass.Lines(); // the others still take part in the barriers
    Complex * shared = blockShared + (VColumns ? lane : lane * Fft::SharedValues);

    Values values = {};
    if (exists)
    {
      Load(pass, line, thread, values);
    }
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
    if (exists)
    {
      Store(pass, line, thread, values);
    }
  }
};

template <typename TLines, bool VAngular>
__global__ void __launch_bounds__(TLines::BlockSize, TLines::BlocksPerProcessor) FusedLineKernel(const __grid_constant__ LinePass pass, const Complex * twiddles)
{
  extern __shared__ Complex blockShared[];
  TLines::template Run<VAngular>(pass, twiddles, blockShared);
}
} // namespace itk::optics::cuda

#endif
