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

/** Some rows of one column of a square's pixels. Whole warps take part, since neighbouring lanes add up a sample. */
template <typename TPixel, bool VCalibrates, bool VBins>
struct Strip
{
  const TileCut & cut;
  const int *     rows; ///< in the frame
  int             x;
  int             y;
  int             column; ///< in the frame
  int             frame;
  FrameScale      scaled;
  float *         square;

  /** Returns whether all pixels looked sound. */
  __device__ __forceinline__ bool
  CutAsRecorded() const
  {
    const Burst &        burst = cut.burst;
    const auto           beside = burst.Beside(column);
    const TPixel * const first = burst.pixels.Row<TPixel>(frame * burst.height);
    float                values[RowsAtOnce];
    bool                 isSound = true;
#pragma unroll
    for (int i = 0; i < RowsAtOnce; ++i)
    {
      const auto read = [&](int at) {
        const auto raw = static_cast<float>(__ldg(first + (rows[i] * burst.pixels.width + at)));
        return VCalibrates ? burst.Calibrate(raw, at, rows[i]) : raw;
      };
      values[i] = read(column);
      isSound &= burst.LooksSound(read(beside[0]), values[i], read(beside[1]));
    }
    Write(values);
    return isSound;
  }

  __device__ __forceinline__ void
  CutRepaired() const
  {
    float values[RowsAtOnce];
#pragma unroll
    for (int i = 0; i < RowsAtOnce; ++i)
    {
      values[i] = cut.burst.Clean(column, rows[i], frame);
    }
    Write(values);
  }

  __device__ __forceinline__ void
  Write(float (&values)[RowsAtOnce]) const
  {
    const int   side = cut.set.plane.side;
    const int   binning = VBins ? cut.set.binning : 1;
    const int   halvings = __ffs(binning) - 1;
    const bool  writes = x < side * binning && (x & (binning - 1)) == 0;
    const float across = writes ? __ldg(cut.window + (x >> halvings)) : 0.f;
#pragma unroll
    for (float & value : values)
    {
      value = scaled(value);
    }
#pragma unroll
    for (int distance = 1; distance < RowsAtOnce; distance *= 2)
    {
#pragma unroll
      for (int i = 0; i < RowsAtOnce && distance < binning; i += 2 * distance)
      {
        values[i] += values[i + distance];
        values[i] += __shfl_down_sync(WholeWarp, values[i], distance);
      }
    }
#pragma unroll
    for (int i = 0; i < RowsAtOnce; ++i)
    {
      if (const int row = (y + i) >> halvings; writes && (i & (binning - 1)) == 0 && row < side)
      {
        square[row * side + (x >> halvings)] = values[i] * across * __ldg(cut.window + row);
      }
    }
  }
};

/** A block takes some rows and columns of one square's pixels. Strips that need repairs are cut again at the end, since
 * calls within the loop would push its registers out to memory. */
template <typename TPixel, bool VCalibrates, bool VBins>
__global__ void
__launch_bounds__(LatticeBlock, 4) CutKernel(const __grid_constant__ TileCut cut, int bands)
{
  __shared__ int   rows[BlockRows];
  const TileSet &  set = cut.set;
  const int        side = set.plane.side;
  const int        square = blockIdx.x / bands;
  const int        top = blockIdx.x % bands * BlockRows;
  const Place      corner = set.corners[square / cut.chunk.count];
  const Place      offset = set.offsets[cut.chunk.InWhole(square, set)];
  const int        number = cut.chunk.first + square % cut.chunk.count;
  const int        x = blockIdx.y * blockDim.x + threadIdx.x;
  const int        column = TileCut::Source(corner.x + x, offset.x, cut.burst.pixels.width);
  const int        frame = set.frameNumbers[number];
  const FrameScale scaled = cut.scales[number];
  const auto       strip = [&](int which) {
    return Strip<TPixel, VCalibrates, VBins>{ cut,    rows + std::ptrdiff_t{ which } * RowsAtOnce,
                                              x,      top + which * RowsAtOnce,
                                              column, frame,
                                              scaled, cut.squares + static_cast<std::ptrdiff_t>(square) * side * side };
  };
  if (threadIdx.x < BlockRows)
  {
    rows[threadIdx.x] = TileCut::Source(corner.y + top + threadIdx.x, offset.y, cut.burst.height);
  }
  __syncthreads();

  unsigned doubts = 0;
#pragma unroll 1
  for (int which = 0; which < BlockRows / RowsAtOnce && top + which * RowsAtOnce < side * set.binning; ++which)
  {
    doubts |= __all_sync(WholeWarp, strip(which).CutAsRecorded()) ? 0 : 1 << which;
  }
  for (; doubts != 0; doubts &= doubts - 1)
  {
    strip(__ffs(doubts) - 1).CutRepaired();
  }
}
} // namespace

void
CutTilesOnGpu(Context & context, const TileCut & cut)
{
  const int  span = cut.set.plane.side * cut.set.binning;
  const int  bands = (span - 1) / BlockRows + 1;
  const Grid grid{ cut.set.tiles * cut.chunk.count * bands,
                   dim3(std::min((span + WarpSize - 1) / WarpSize * WarpSize, LatticeBlock)),
                   0,
                   1,
                   (span - 1) / LatticeBlock + 1 };
  VisitPixelType(cut.burst.pixels.type, [&](auto pixel) {
    using Stored = decltype(pixel);
    if constexpr (std::is_arithmetic_v<Stored>)
    {
      const bool bins = cut.set.binning > 1;
      const auto calibrating = bins ? CutKernel<Stored, true, true> : CutKernel<Stored, true, false>;
      const auto plain = bins ? CutKernel<Stored, false, true> : CutKernel<Stored, false, false>;
      Launch(context, cut.burst.dark || cut.burst.flat ? calibrating : plain, grid, cut, bands);
    }
  });
}
} // namespace itk::optics::cuda
