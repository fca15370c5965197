// SPDX-License-Identifier: Apache-2.0
#include "Speckle/CudaTileCut.h"

#include "Core/LatticeKernels.cuh"

namespace itk::optics::cuda
{
namespace
{
/** Rows of pixels. A thread has all its reads of so many in flight together. */
constexpr int RowsAtOnce = TileSet::GreatestBinning;
constexpr int BlockRows = 4 * RowsAtOnce;

/** Clean and scaled pixels of one column. `rows` are counted in the frame. */
template <typename TPixel, bool VCalibrates>
__device__ __forceinline__ void
ReadColumn(const TileCut & cut, int x, const int * rows, int frame, FrameScale scaled, float (&values)[RowsAtOnce])
{
  const Burst &        burst = cut.burst;
  const auto           beside = burst.Beside(x);
  const TPixel * const first = burst.pixels.Row<TPixel>(frame * burst.height);
  unsigned             doubts = 0;
#pragma unroll
  for (int i = 0; i < RowsAtOnce; ++i)
  {
    const auto read = [&](int column) {
      const auto raw = static_cast<float>(__ldg(first + (rows[i] * burst.pixels.width + column)));
      return VCalibrates ? burst.Calibrate(raw, column, rows[i]) : raw;
    };
    values[i] = read(x);
    doubts |= burst.LooksSound(read(beside[0]), values[i], read(beside[1])) ? 0 : 1 << i;
  }
  if (doubts != 0)
  {
#pragma unroll
    for (int i = 0; i < RowsAtOnce; ++i)
    {
      values[i] = (doubts >> i & 1) != 0 ? burst.Repair(x, rows[i], frame) : values[i];
    }
  }
#pragma unroll
  for (float & value : values)
  {
    value = scaled(value);
  }
}

/** A block takes some rows of one square's pixels, and a thread one column of them at a time. */
template <typename TPixel, bool VCalibrates>
__global__ void
__launch_bounds__(LatticeBlock, 5) CutKernel(const __grid_constant__ TileCut cut, int bands)
{
  __shared__ int   rows[BlockRows];
  const TileSet &  set = cut.set;
  const int        side = set.plane.side;
  const int        span = side * set.binning;
  const int        halvings = __ffs(set.binning) - 1;
  const int        square = blockIdx.x / bands;
  const int        top = blockIdx.x % bands * BlockRows;
  const Place      corner = set.corners[square / cut.chunk.count];
  const Place      offset = set.offsets[cut.chunk.InWhole(square, set)];
  const int        frame = set.frameNumbers[cut.chunk.first + square % cut.chunk.count];
  const FrameScale scaled = cut.scales[cut.chunk.first + square % cut.chunk.count];
  float * const    to = cut.squares + static_cast<std::ptrdiff_t>(square) * side * side;
  if (threadIdx.x < BlockRows)
  {
    rows[threadIdx.x] = TileCut::Source(corner.y + top + threadIdx.x, offset.y, cut.burst.height);
  }
  __syncthreads();

  // Whole warps take part, since neighbouring lanes add up the pixels of a sample.
  for (int x = threadIdx.x; x - x % WarpSize < span; x += blockDim.x)
  {
    const int   column = TileCut::Source(corner.x + x, offset.x, cut.burst.pixels.width);
    const bool  writes = x < span && (x & (set.binning - 1)) == 0;
    const float across = writes ? cut.window[x >> halvings] : 0.f;
    for (int y = top; y < min(top + BlockRows, span); y += RowsAtOnce)
    {
      float values[RowsAtOnce];
      ReadColumn<TPixel, VCalibrates>(cut, column, rows + y - top, frame, scaled, values);
#pragma unroll
      for (int distance = 1; distance < RowsAtOnce; distance *= 2)
      {
#pragma unroll
        for (int i = 0; i < RowsAtOnce && distance < set.binning; i += 2 * distance)
        {
          values[i] += values[i + distance];
          values[i] += __shfl_down_sync(WholeWarp, values[i], distance);
        }
      }
#pragma unroll
      for (int i = 0; i < RowsAtOnce; ++i)
      {
        if (const int row = (y + i) >> halvings; writes && (i & (set.binning - 1)) == 0 && row < side)
        {
          to[row * side + (x >> halvings)] = values[i] * across * __ldg(cut.window + row);
        }
      }
    }
  }
}
} // namespace

void
CutTilesOnGpu(Context & context, const TileCut & cut)
{
  const int  span = cut.set.plane.side * cut.set.binning;
  const int  bands = (span - 1) / BlockRows + 1;
  const Grid grid{ cut.set.tiles * cut.chunk.count * bands,
                   dim3(std::min((span + WarpSize - 1) / WarpSize * WarpSize, LatticeBlock)) };
  VisitPixelType(cut.burst.pixels.type, [&](auto pixel) {
    using Stored = decltype(pixel);
    if constexpr (std::is_arithmetic_v<Stored>)
    {
      Launch(context,
             cut.burst.dark || cut.burst.flat ? CutKernel<Stored, true> : CutKernel<Stored, false>,
             grid,
             cut,
             bands);
    }
  });
}
} // namespace itk::optics::cuda
