// SPDX-License-Identifier: Apache-2.0
#include "Speckle/CudaBispectrum.h"

#include "Core/LatticeKernels.cuh"

#include <cuda_pipeline_primitives.h>

namespace itk::optics::cuda
{
namespace
{
/** A thread keeps the sums for Rows first frequencies of one column, and ShiftRows shifts of one column, in registers:
 * 24 reads from shared memory then feed 352 multiply-adds. The lanes of a warp go along x, and a block has a warp for
 * each column of shifts and each group of rows. */
constexpr int Rows = 4;
constexpr int ShiftRows = 11;
constexpr int ShiftColumns = 6;
constexpr int Groups = 2;
constexpr int BlockRows = Groups * Rows;
constexpr int Threads = WarpSize * ShiftColumns * Groups;

/** What a block needs of one frame. */
struct alignas(16) Patch
{
  Complex factors[ShiftColumns][ShiftRows + 1];                           ///< I(v), padded for wider reads
  Complex own[BlockRows][WarpSize];                                       ///< I(u)
  Complex others[BlockRows + ShiftRows - 1][WarpSize + ShiftColumns - 1]; ///< I(u + v)
};
constexpr int PatchValues = sizeof(Patch) / sizeof(Complex);
constexpr int CopiesPerThread = (PatchValues - 1) / Threads + 1;

/** While a block works on some frames, the next ones are on their way to the other half of its shared memory. */
constexpr int FramesPerStage = 3;

/** Where a block works. */
struct Block
{
  int   tile;
  Place u; ///< its first of each
  Place v;

  /** The bin of which a patch holds the nth value, or -1 for one that stays zero. */
  __device__ __forceinline__ int
  Source(const HalfPlane & plane, int n) const
  {
    constexpr int factors = sizeof(Patch::factors) / sizeof(Complex);
    constexpr int own = sizeof(Patch::own) / sizeof(Complex);
    constexpr int pitch = sizeof(Patch::others[0]) / sizeof(Complex);
    Place         at{ u.x + v.x + (n - factors - own) % pitch, u.y + v.y + (n - factors - own) / pitch };
    if (n < factors)
    {
      at = { v.x + n / (ShiftRows + 1), v.y + n % (ShiftRows + 1) };
    }
    else if (n < factors + own)
    {
      at = { u.x + (n - factors) % WarpSize, u.y + (n - factors) / WarpSize };
    }
    return n < PatchValues && at.x < plane.Width() ? plane.At(at.x, at.y % plane.side) : -1;
  }
};

__device__ __forceinline__ void
AddFrame(const Patch & patch, int lane, int column, int top, Complex (&sums)[ShiftRows][Rows])
{
  Complex own[Rows];
  Complex others[Rows + ShiftRows - 1];
#pragma unroll
  for (int row = 0; row < Rows; ++row)
  {
    own[row] = patch.own[top + row][lane];
  }
#pragma unroll
  for (int row = 0; row < Rows + ShiftRows - 1; ++row)
  {
    others[row] = patch.others[top + row][lane + column];
  }
#pragma unroll
  for (int shift = 0; shift < ShiftRows; ++shift)
  {
    const Complex factor = patch.factors[column][shift];
#pragma unroll
    for (int row = 0; row < Rows; ++row)
    {
      const Complex cross = own[row] * Conjugate(others[row + shift]);
      Complex &     sum = sums[shift][row];
      sum.re = fmaf(-cross.im, factor.im, fmaf(cross.re, factor.re, sum.re));
      sum.im = fmaf(cross.re, factor.im, fmaf(cross.im, factor.re, sum.im));
    }
  }
}

__device__ __forceinline__ void
Store(const BispectrumSum & sum, int tile, int shift, int bin, const Complex & value)
{
  Complex & to = sum.plane.Nth(sum.bispectra, tile * sum.shifts.Count() + shift)[bin];
  to = sum.adds ? to + value : value;
}

/** `blocks` counts the blocks along x and y of u and of v. */
__global__ void
__launch_bounds__(Threads, 1) BispectrumKernel(const __grid_constant__ BispectrumSum sum, int4 blocks)
{
  __shared__ Patch patches[2][FramesPerStage];
  const int        perTile = blocks.x * blocks.y;
  const int        perShifts = perTile * sum.tiles;
  const int        index = blockIdx.x;
  const Block      block{ index % perShifts / perTile,
                          { index % blocks.x * WarpSize, index % perTile / blocks.x * BlockRows },
                          { index / perShifts % blocks.z * ShiftColumns,
                            index / perShifts / blocks.z * ShiftRows - sum.shifts.limit } };

  if (const int y = block.u.y + threadIdx.x % BlockRows;
      !__any_sync(WholeWarp, y < sum.plane.side && block.u.x < sum.widths[y]))
  {
    return;
  }

  auto * const values = reinterpret_cast<Complex *>(patches);
  int          sources[CopiesPerThread];
#pragma unroll
  for (int copy = 0; copy < CopiesPerThread; ++copy)
  {
    const int n = threadIdx.x + copy * Threads;
    sources[copy] = block.Source(sum.plane, n);
    for (int patch = 0; patch < 2 * FramesPerStage && sources[copy] < 0 && n < PatchValues; ++patch)
    {
      values[patch * PatchValues + n] = {};
    }
  }
  const auto fetch = [&](int first, int stage) {
#pragma unroll
    for (int frame = 0; frame < FramesPerStage; ++frame)
    {
      const Complex * spectrum = sum.plane.Nth(sum.spectra, block.tile * sum.frames + first + frame);
      Complex *       to = reinterpret_cast<Complex *>(&patches[stage][frame]) + threadIdx.x;
#pragma unroll
      for (int copy = 0; copy < CopiesPerThread; ++copy, to += Threads)
      {
        if (sources[copy] >= 0 && first + frame < sum.frames)
        {
          __pipeline_memcpy_async(to, spectrum + sources[copy], sizeof(Complex));
        }
      }
    }
    __pipeline_commit();
  };

  const int lane = threadIdx.x % WarpSize;
  const int column = threadIdx.x / WarpSize % ShiftColumns;
  const int top = threadIdx.x / WarpSize / ShiftColumns * Rows;
  Complex   sums[ShiftRows][Rows]{};
  fetch(0, 0);
  for (int first = 0, stage = 0; first < sum.frames; first += FramesPerStage, stage ^= 1)
  {
    __pipeline_wait_prior(0);
    __syncthreads();
    fetch(first + FramesPerStage, stage ^ 1);
#pragma unroll 1
    for (int frame = 0; frame < min(FramesPerStage, sum.frames - first); ++frame)
    {
      AddFrame(patches[stage][frame], lane, column, top, sums);
    }
  }

  const int x = block.u.x + lane;
  const int vx = block.v.x + column;
#pragma unroll
  for (int i = 0; i < ShiftRows * Rows; ++i)
  {
    const int y = block.u.y + top + i % Rows;
    const int vy = block.v.y + i / Rows;
    if (2 * x < sum.plane.side && y < sum.plane.side && max(vx, vy) <= sum.shifts.limit && (vx > 0 || vy > 0))
    {
      Store(sum, block.tile, sum.shifts.IndexOf(vx, vy), sum.plane.At(x, y), sums[i / Rows][i % Rows]);
    }
  }
}

} // namespace

void
SumBispectrumOnGpu(Context & context, const BispectrumSum & sum)
{
  const int  limit = sum.shifts.limit;
  const int4 blocks{ (sum.plane.side / 2 - 1) / WarpSize + 1,
                     (sum.plane.side - 1) / BlockRows + 1,
                     limit / ShiftColumns + 1,
                     2 * limit / ShiftRows + 1 };
  Launch(
    context, BispectrumKernel, { blocks.x * blocks.y * blocks.z * blocks.w * sum.tiles, dim3(Threads) }, sum, blocks);
}
} // namespace itk::optics::cuda
