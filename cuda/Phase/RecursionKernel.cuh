// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsRecursionKernel_cuh
#define itkOpticsRecursionKernel_cuh

#include "Core/Launch.cuh"
#include "Phase/SolverLayout.cuh"

/** The recursions of Poisson.h. A column alone would leave the GPU idle, so it is cut into segments. Each thread runs
 * through its own from zero; what a segment inherits from the others is a geometric series, which is summed in shared
 * memory. Threads go by mode pair in x and by segment in y. */
namespace itk::optics::cuda::recursion
{
constexpr int MostThreads = 512;
constexpr int MostSegments = 64;

/** The row pairs whose loads are in flight together. */
constexpr int Batch = 4;

struct Plan
{
  Grid grid;
  int  pairsPerSegment;
};

template <typename TLayout>
Plan
PlanFor(const TLayout & layout)
{
  constexpr int enoughThreads = 1 << 17;
  const int     lines = layout.ModePairs() * layout.across;
  const int     wanted = std::clamp(enoughThreads / lines, 1, MostSegments);
  const int     pairsPerSegment = ((layout.pairs - 1) / (wanted * Batch) + 1) * Batch;
  const int     segments = (layout.pairs - 1) / pairsPerSegment + 1;
  // Four modes are a sector. More are better as long as there are blocks for all multiprocessors.
  int columns = 4;
  while (2 * columns * segments <= MostThreads && columns < 128 && lines / (2 * columns) >= 128)
  {
    columns *= 2;
  }
  return { { (lines - 1) / columns + 1, dim3(columns, segments) }, pairsPerSegment };
}

/** A value for each of a thread's two modes. */
struct alignas(8) Two
{
  float low;
  float high;
};

__device__ __forceinline__ Two
operator*(const Two & a, const Two & b)
{
  return { a.low * b.low, a.high * b.high };
}

__device__ __forceinline__ Two
operator+(const Two & a, const Two & b)
{
  return { a.low + b.low, a.high + b.high };
}

/** One thread's stretch of two columns. */
template <typename TLayout>
struct Segment
{
  const TLayout & layout;
  float *         spectrum;
  int             k;
  int             plane;
  int             begin;
  int             end;

  /** Replaces each sample with visit(sample), in rising or falling order. `scale` applies to what is read. */
  template <bool VRising, bool VWrites, typename TVisit>
  __device__ __forceinline__ void
  Sweep(float scale, const TVisit & visit) const
  {
    for (int done = 0; done < end - begin; done += Batch)
    {
      const auto pairAt = [&](int i) { return VRising ? begin + done + i : end - 1 - done - i; };
      MirrorPair modes[Batch];
#pragma unroll
      for (int i = 0; i < Batch; ++i)
      {
        modes[i] = layout.ReadModes(spectrum, k, min(max(pairAt(i), begin), end - 1), plane);
      }
#pragma unroll
      for (int i = 0; i < Batch; ++i)
      {
        if (done + i < end - begin)
        {
          const bool       hasSecond = 2 * pairAt(i) + 1 < layout.length;
          const MirrorPair result =
            VisitPair<VRising>({ modes[i].low * scale, modes[i].high * scale }, hasSecond, visit);
          if constexpr (VWrites)
          {
            layout.WriteModes(spectrum, k, pairAt(i), plane, result);
          }
        }
      }
    }
  }

  template <bool VRising, typename TVisit>
  static __device__ __forceinline__ MirrorPair
  VisitPair(const MirrorPair & modes, bool hasSecond, const TVisit & visit)
  {
    Two first{ modes.low.re, modes.high.re };
    if constexpr (VRising)
    {
      first = visit(first);
    }
    const Two second = hasSecond ? visit(Two{ modes.low.im, modes.high.im }) : Two{};
    if constexpr (!VRising)
    {
      first = visit(first);
    }
    return { { first.low, second.low }, { first.high, second.high } };
  }
};

/** `poles` has two for each mode pair of each plane. */
template <typename TLayout>
__global__ void
__launch_bounds__(MostThreads) Kernel(TLayout layout, float * spectrum, const Pole * poles, int pairsPerSegment)
{
  __shared__ Two decays[MostThreads];
  __shared__ Two carries[MostThreads];
  __shared__ Two backSums[MostThreads];
  __shared__ Two ends[MostThreads];

  const int              lines = layout.ModePairs() * layout.across;
  const bool             idle = blockIdx.x * blockDim.x + threadIdx.x >= lines;
  const int              line = idle ? 0 : blockIdx.x * blockDim.x + threadIdx.x;
  const int              begin = threadIdx.y * pairsPerSegment;
  const Segment<TLayout> segment{ layout,
                                  spectrum,
                                  line % layout.ModePairs(),
                                  line / layout.ModePairs(),
                                  begin,
                                  idle ? begin : min(begin + pairsPerSegment, layout.pairs) };
  const Pole             low = poles[2 * line];
  const Pole             high = poles[2 * line + 1];
  const Two              rho{ low.rho, high.rho };
  const int              own = threadIdx.y * blockDim.x + threadIdx.x;
  const int              slots = blockDim.x * blockDim.y;

  Two decay{ 1, 1 };
  Two forward{};
  Two backward{};
  segment.template Sweep<true, false>(layout.Scale(), [&](const Two & f) {
    forward = f + rho * forward;
    backward = backward + decay * f;
    decay = decay * rho;
    return f;
  });
  decays[own] = decay;
  carries[own] = forward;
  backSums[own] = backward;
  __syncthreads();

  // For each segment: the F that it would inherit if F[-1] were zero, and the share of F[-1] that reaches it.
  Two lastF{};
  if (threadIdx.y == 0)
  {
    Two carry{};
    Two reach{ 1, 1 };
    Two backSum{};
#pragma unroll 4
    for (int slot = own; slot < slots; slot += blockDim.x)
    {
      const Two ownSum = carries[slot];
      backSum = backSum + reach * backSums[slot];
      carries[slot] = carry;
      backSums[slot] = reach;
      carry = ownSum + decays[slot] * carry;
      reach = reach * decays[slot];
    }
    ends[own] = Two{ low.head, high.head } * backSum + Two{ low.tail, high.tail } * carry;
    lastF = carry + reach * ends[own];
  }
  __syncthreads();

  forward = carries[own] + backSums[own] * ends[threadIdx.x];
  backward = {};
  decay = { 1, 1 };
  segment.template Sweep<true, true>(layout.Scale(), [&](const Two & f) {
    forward = f + rho * forward;
    decay = decay * rho;
    backward = backward + decay * forward;
    return forward;
  });
  carries[own] = backward;
  __syncthreads();

  if (threadIdx.y == 0)
  {
    Two carry = Two{ low.last, high.last } * lastF;
#pragma unroll 4
    for (int slot = own + slots - blockDim.x; slot >= 0; slot -= blockDim.x)
    {
      const Two ownSum = carries[slot];
      carries[slot] = carry;
      carry = ownSum + decays[slot] * carry;
    }
  }
  __syncthreads();

  backward = carries[own];
  segment.template Sweep<false, true>(TLayout::RereadScale, [&](const Two & f) {
    backward = rho * (backward + f);
    return backward;
  });
}
} // namespace itk::optics::cuda::recursion

#endif
