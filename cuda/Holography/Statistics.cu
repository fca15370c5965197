// SPDX-License-Identifier: Apache-2.0
#include "Holography/Statistics.h"

#include "Core/Launch.cuh"
#include "Holography/detail/HolographyKernels.h"

#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>

namespace itk::optics::cuda
{
namespace
{
constexpr int SumParts = HolographyKernels::MeanWorkBytes / sizeof(WideComplex);
constexpr int SumThreads = SumParts;

struct AddWide
{
  __device__ WideComplex
  operator()(const WideComplex & a, const WideComplex & b) const
  {
    return { a.re + b.re, a.im + b.im };
  }
};

/** Valid in the first thread. */
__device__ WideComplex
BlockSum(const WideComplex & value)
{
  using Reduce = cub::BlockReduce<WideComplex, SumThreads>;
  __shared__ Reduce::TempStorage storage;
  return Reduce(storage).Reduce(value, AddWide{});
}

__global__ void
__launch_bounds__(SumThreads) SumRows(Plane source, WideComplex * sums)
{
  WideComplex sum{};
  VisitPixelType(source.type, [&](auto pixel) {
    for (int y = blockIdx.x; y < source.height; y += SumParts)
    {
#pragma unroll 4
      for (int x = threadIdx.x; x < source.width; x += SumThreads)
      {
        const Complex value = ToComplex(source.Row<decltype(pixel)>(y)[x]);
        sum = { sum.re + value.re, sum.im + value.im };
      }
    }
  });
  sum = BlockSum(sum);
  if (threadIdx.x == 0)
  {
    sums[blockIdx.x] = sum;
  }
}

__global__ void
__launch_bounds__(SumThreads) FinishMean(const WideComplex * sums, double count, Complex * mean)
{
  const WideComplex sum = BlockSum(sums[threadIdx.x]);
  if (threadIdx.x == 0)
  {
    *mean = ToComplex(WideComplex{ sum.re / count, sum.im / count });
  }
}

/** A block to a frame, and a warp to a row. */
__global__ void
__launch_bounds__(SumThreads) AverageFrames(Plane first, int frameRows, Complex * means)
{
  WideComplex sum{};
  VisitPixelType(first.type, [&](auto pixel) {
    for (int y = threadIdx.x / warpSize; y < first.height; y += SumThreads / warpSize)
    {
#pragma unroll 4
      for (int x = threadIdx.x % warpSize; x < first.width; x += warpSize)
      {
        const Complex value = ToComplex(first.Row<decltype(pixel)>(blockIdx.x * frameRows + y)[x]);
        sum = { sum.re + value.re, sum.im + value.im };
      }
    }
  });
  sum = BlockSum(sum);
  if (const double count = static_cast<double>(first.width) * first.height; threadIdx.x == 0)
  {
    means[blockIdx.x] = ToComplex(WideComplex{ sum.re / count, sum.im / count });
  }
}

constexpr int SampleThreads = 256;
constexpr int SelectThreads = 1024;

__global__ void
TakeSample(RangeSample sample, float * values)
{
  if (const int i = blockIdx.x * SampleThreads + threadIdx.x; i < sample.Count())
  {
    values[i] = sample(i);
  }
}

/** Block 0 finds the low rank and block 1 the high one. Floats that are not negative sort as their bits do, so the
 * value is found ten bits at a time, each from a histogram of the values that agree with it so far. */
__global__ void
__launch_bounds__(SelectThreads) SelectRanks(const unsigned * values, int count, int tail, IntensityRange * range)
{
  using Scan = cub::BlockScan<int, SelectThreads>;
  __shared__ Scan::TempStorage storage;
  __shared__ int               histogram[SelectThreads];
  __shared__ unsigned          prefix;
  __shared__ int               rank;

  if (threadIdx.x == 0)
  {
    prefix = 0;
    rank = blockIdx.x == 0 ? tail : count - 1 - tail;
  }
  // The last bit is left out: it is far below what a grey level can show.
  for (int shift = 21; shift > 0; shift -= 10)
  {
    histogram[threadIdx.x] = 0;
    __syncthreads();
    const unsigned known = prefix;
    const int      wanted = rank;
#pragma unroll 16
    for (int i = threadIdx.x; i < count; i += SelectThreads)
    {
      if (const unsigned digit = (values[i] ^ known) >> shift; digit < SelectThreads)
      {
        atomicAdd(&histogram[digit], 1);
      }
    }
    __syncthreads();
    const int here = histogram[threadIdx.x];
    int       below = 0;
    Scan(storage).ExclusiveSum(here, below);
    if (below <= wanted && wanted < below + here)
    {
      prefix = known | threadIdx.x << shift;
      rank = wanted - below;
    }
    __syncthreads();
  }
  if (threadIdx.x == 0)
  {
    (blockIdx.x == 0 ? range->low : range->high) = __uint_as_float(prefix);
  }
}
} // namespace

void
Mean(Context & context, const Plane & source, Complex * mean, void * work)
{
  auto * sums = static_cast<WideComplex *>(work);
  Launch(context, SumRows, { SumParts, SumThreads }, source, sums);
  Launch(context, FinishMean, { 1, SumThreads }, sums, static_cast<double>(source.width) * source.height, mean);
}

void
MeanOfEach(Context & context, const Plane & first, int frames, int frameRows, Complex * means)
{
  Launch(context, AverageFrames, { frames, SumThreads }, first, frameRows, means);
}

void
FindRange(Context & context, const RangeSample & sample, IntensityRange * range, void * work)
{
  Launch(context,
         TakeSample,
         { (sample.Count() - 1) / SampleThreads + 1, SampleThreads },
         sample,
         static_cast<float *>(work));
  Launch(context,
         SelectRanks,
         { 2, SelectThreads },
         static_cast<const unsigned *>(work),
         sample.Count(),
         sample.Tail(),
         range);
}
} // namespace itk::optics::cuda
