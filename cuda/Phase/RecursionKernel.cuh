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

/** What a stretch of samples does to the recursions that pass through it. */
struct Span
{
  Two decay{ 1, 1 }; ///< rho to the power of its length
  Two out{};         ///< what leaves it if nothing comes in
  Two back{};        ///< the same for a recursion that runs the other way

  __device__ __forceinline__ Span
  Then(const Span & next) const
  {
    return { decay * next.decay, next.out + next.decay * out, back + decay * next.back };
  }
};

/** The spans of all segments before this thread's, and of the whole column, with segments in the order of `place`.
 * All threads of the block call it together. */
__device__ __forceinline__ std::array<Span, 2>
Scan(Span span, int place)
{
  __shared__ Two parts[2][3][MostThreads];
  const int      segments = blockDim.y;
  int            side = 0;
  const auto     read = [&](int segment) {
    const int slot = segment * blockDim.x + threadIdx.x;
    return segment < 0 ? Span{} : Span{ parts[side][0][slot], parts[side][1][slot], parts[side][2][slot] };
  };
  for (int distance = 1;; distance *= 2, side = 1 - side)
  {
    const int slot = place * blockDim.x + threadIdx.x;
    parts[side][0][slot] = span.decay;
    parts[side][1][slot] = span.out;
    parts[side][2][slot] = span.back;
    __syncthreads();
    if (distance >= segments)
    {
      break;
    }
    span = read(place - distance).Then(span);
  }
  const std::array<Span, 2> result{ read(place - 1), read(segments - 1) };
  __syncthreads();
  return result;
}

enum class Pass : std::uint8_t
{
  Look,
  Forward,
  Backward
};

/** One thread's stretch of two columns. If it is a single batch, it stays in registers from pass to pass. */
template <typename TLayout>
struct Segment
{
  const TLayout & layout;
  float *         spectrum;
  int             k;
  int             plane;
  int             begin;
  int             end;
  MirrorPair      modes[Batch]{};

  /** Replaces each sample with visit(sample). */
  template <Pass VPass, typename TVisit>
  __device__ __forceinline__ void
  Sweep(const TVisit & visit)
  {
    constexpr bool rising = VPass != Pass::Backward;
    const int      batches = (end - begin + Batch - 1) / Batch;
    const float    scale = rising ? layout.Scale() : TLayout::RereadScale;
    for (int batch = 0; batch < batches; ++batch)
    {
      const int first = begin + Batch * (rising ? batch : batches - 1 - batch);
      if (VPass == Pass::Look || batches > 1)
      {
#pragma unroll
        for (int i = 0; i < Batch; ++i)
        {
          const MirrorPair read = layout.ReadModes(spectrum, k, min(first + i, end - 1), plane);
          modes[i] = { read.low * scale, read.high * scale };
        }
      }
#pragma unroll
      for (int step = 0; step < Batch; ++step)
      {
        if (const int i = rising ? step : Batch - 1 - step; first + i < end)
        {
          modes[i] = VisitPair<rising>(modes[i], 2 * (first + i) + 1 < layout.length, visit);
          if (VPass == Pass::Backward || (VPass == Pass::Forward && batches > 1))
          {
            layout.WriteModes(spectrum, k, first + i, plane, modes[i]);
          }
        }
      }
    }
  }

  template <bool VRising, typename TVisit>
  static __device__ __forceinline__ MirrorPair
  VisitPair(const MirrorPair & pair, bool hasSecond, const TVisit & visit)
  {
    Two first{ pair.low.re, pair.high.re };
    if constexpr (VRising)
    {
      first = visit(first);
    }
    const Two second = hasSecond ? visit(Two{ pair.low.im, pair.high.im }) : Two{};
    if constexpr (!VRising)
    {
      first = visit(first);
    }
    return { { first.low, second.low }, { first.high, second.high } };
  }
};

using PolePair = std::array<Pole, 2>;

/** `poles` has an entry for each mode pair of each plane. */
template <typename TLayout>
__global__ void
__launch_bounds__(MostThreads) Kernel(TLayout layout,
                                      float * spectrum /* NOLINT(readability-non-const-parameter): Segment writes it */,
                                      const PolePair * poles,
                                      int              pairsPerSegment)
{
  const int  lines = layout.ModePairs() * layout.across;
  const bool idle = blockIdx.x * blockDim.x + threadIdx.x >= lines;
  const int  line = idle ? 0 : blockIdx.x * blockDim.x + threadIdx.x;
  const int  begin = threadIdx.y * pairsPerSegment;
  const int  end = idle ? begin : min(begin + pairsPerSegment, layout.pairs);
  const Pole low = poles[line][0];
  const Pole high = poles[line][1];
  const Two  rho{ low.rho, high.rho };

  Segment<TLayout> segment{ layout, spectrum, line % layout.ModePairs(), line / layout.ModePairs(), begin, end };
  Span             own;
  segment.template Sweep<Pass::Look>([&](const Two & f) {
    own = own.Then({ rho, f, f });
    return f;
  });
  const auto [before, column] = Scan(own, threadIdx.y);
  const Two mirrored = Two{ low.head, high.head } * column.back + Two{ low.tail, high.tail } * column.out;

  Two  forward = before.out + before.decay * mirrored;
  Span turned;
  segment.template Sweep<Pass::Forward>([&](const Two & f) {
    forward = f + rho * forward;
    turned.decay = turned.decay * rho;
    turned.out = turned.out + turned.decay * forward;
    return forward;
  });
  const Span after = Scan(turned, blockDim.y - 1 - threadIdx.y)[0];

  Two backward = after.out + after.decay * Two{ low.last, high.last } * (column.out + column.decay * mirrored);
  segment.template Sweep<Pass::Backward>([&](const Two & f) {
    backward = rho * (backward + f);
    return backward;
  });
}
} // namespace itk::optics::cuda::recursion

#endif
