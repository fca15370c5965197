// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsLatticeKernels_cuh
#define itkOpticsLatticeKernels_cuh

#include "Core/DeviceArray.h"
#include "Core/Launch.cuh"
#include "Core/detail/Lattice.h"

#include <algorithm>

/** Runs the steps of Lattice.h on the GPU. */
namespace itk::optics::cuda
{
constexpr int      WarpSize = 32;
constexpr unsigned WholeWarp = 0xffffffff;
constexpr int      LatticeBlock = 256;

/** A thread for each of `count` items. */
inline Grid
GridFor(int count)
{
  return { (count - 1) / LatticeBlock + 1, dim3(LatticeBlock) };
}

__device__ __forceinline__ int
ThreadItem()
{
  return blockIdx.x * LatticeBlock + threadIdx.x;
}

/** The memory of one reduction at a time. Blocks leave their totals here, and the last to finish combines them in
 * their order, so the result does not depend on which that is. */
struct Reducer
{
  static constexpr int MostBlocks = 1024;

  std::array<Totals, MostBlocks> partials;
  unsigned                       finished;

  /** The threads take every (gridDim.x x LatticeBlock)th item. */
  static Grid
  StridingGrid(int count)
  {
    return { std::min(GridFor(count).blocks, MostBlocks), dim3(LatticeBlock) };
  }

  static DeviceArray<Reducer>
  Create(Context & context)
  {
    return { context, std::vector<Reducer>(1) };
  }

  /** All threads call it. One of them then calls finish(totals). */
  template <typename TRule, typename TFinish>
  __device__ __forceinline__ void
  Reduce(Terms terms, const TFinish & finish)
  {
    __shared__ bool isLast;
    ReduceBlock<TRule>(terms);
    if (threadIdx.x == 0)
    {
      partials[blockIdx.x] = { terms[0], terms[1], terms[2], terms[3] };
      __threadfence();
      isLast = atomicInc(&finished, gridDim.x - 1) == gridDim.x - 1;
      __threadfence();
    }
    __syncthreads();
    if (!isLast)
    {
      return;
    }
    Totals totals{};
    for (unsigned block = threadIdx.x; block < gridDim.x; block += LatticeBlock)
    {
#pragma unroll
      for (int term = 0; term < TermCount; ++term)
      {
        totals[term] = TRule::Combine(totals[term], __ldcg(&partials[block][term]));
      }
    }
    ReduceBlock<TRule>(totals);
    if (threadIdx.x == 0)
    {
      finish(totals);
    }
  }

private:
  /** Leaves the block's totals with its first thread. */
  template <typename TRule, typename TValue>
  static __device__ __forceinline__ void
  ReduceBlock(std::array<TValue, TermCount> & values)
  {
    constexpr int     warps = LatticeBlock / WarpSize;
    __shared__ TValue ofWarps[TermCount][warps];
    const auto        reduceLanes = [&](int lanes) {
#pragma unroll
      for (int distance = lanes / 2; distance > 0; distance /= 2)
      {
#pragma unroll
        for (TValue & value : values)
        {
          value = TRule::Combine(value, __shfl_xor_sync(WholeWarp, value, distance));
        }
      }
    };
    reduceLanes(WarpSize);
    if (threadIdx.x % WarpSize == 0)
    {
#pragma unroll
      for (int term = 0; term < TermCount; ++term)
      {
        ofWarps[term][threadIdx.x / WarpSize] = values[term];
      }
    }
    __syncthreads();
    if (threadIdx.x < WarpSize)
    {
#pragma unroll
      for (int term = 0; term < TermCount; ++term)
      {
        values[term] = ofWarps[term][threadIdx.x % warps];
      }
      reduceLanes(warps);
    }
  }
};

template <typename TRule>
__device__ __forceinline__ void
Accumulate(Terms & totals, const Terms & terms)
{
#pragma unroll
  for (int term = 0; term < TermCount; ++term)
  {
    totals[term] = TRule::Combine(totals[term], terms[term]);
  }
}

template <int VAxes, typename TStep>
__global__ void
__launch_bounds__(LatticeBlock) StepKernel(Lattice lattice, const __grid_constant__ TStep step)
{
  if (const int at = ThreadItem(); at < lattice.Count())
  {
    step(SiteAt<VAxes>(lattice, PixelAt(lattice, at)));
  }
}

template <int VAxes, typename TStep>
__global__ void
__launch_bounds__(LatticeBlock) ReducingKernel(Lattice lattice, TStep step, Reducer * reducer, Totals * result)
{
  Terms terms{};
  for (int at = ThreadItem(); at < lattice.Count(); at += gridDim.x * LatticeBlock)
  {
    Accumulate<TStep>(terms, step(SiteAt<VAxes>(lattice, PixelAt(lattice, at))));
  }
  reducer->Reduce<TStep>(terms, [&](const Totals & totals) { *result = totals; });
}

template <typename TStep>
void
RunStep(Context & context, const Lattice & lattice, const TStep & step)
{
  VisitAxes<TStep>(lattice, [&](auto axes) {
    Launch(context, StepKernel<decltype(axes)::value, TStep>, GridFor(lattice.Count()), lattice, step);
  });
}

template <typename TStep>
void
ReduceStep(Context & context, const Lattice & lattice, const TStep & step, Reducer * reducer, Totals * result)
{
  const Grid grid = Reducer::StridingGrid(lattice.Count());
  VisitAxes<TStep>(lattice, [&](auto axes) {
    Launch(context, ReducingKernel<decltype(axes)::value, TStep>, grid, lattice, step, reducer, result);
  });
}

template <typename TStep>
__global__ void
__launch_bounds__(LatticeBlock) RowKernel(int rows, const __grid_constant__ TStep step)
{
  constexpr int size = TeamSizeOf<TStep>;
  const int     row = blockIdx.x * (LatticeBlock / size) + threadIdx.x / size;
  const Team    team{ static_cast<int>(threadIdx.x % size), size };
  auto          sum = row < rows ? step.Gather(row, team) : typename TStep::Sum{};
  static_assert(sizeof(sum) % sizeof(int) == 0);
#pragma unroll
  for (int distance = size / 2; distance > 0; distance /= 2)
  {
    int words[sizeof(sum) / sizeof(int)];
    memcpy(words, &sum, sizeof(sum));
#pragma unroll
    for (int & word : words)
    {
      word = __shfl_down_sync(WholeWarp, word, distance);
    }
    decltype(sum) other;
    memcpy(&other, words, sizeof(sum));
    sum = TStep::Merge(sum, other);
  }
  if (team.member == 0 && row < rows)
  {
    step.Finish(row, sum);
  }
}

template <typename TStep>
void
RunRows(Context & context, int rows, const TStep & step)
{
  Launch(
    context, RowKernel<TStep>, { (rows - 1) / (LatticeBlock / TeamSizeOf<TStep>)+1, dim3(LatticeBlock) }, rows, step);
}
} // namespace itk::optics::cuda

#endif
