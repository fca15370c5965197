// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsLaunch_cuh
#define itkOpticsLaunch_cuh

#include "Core/CudaContext.h"
#include "Core/Diagnostics.h"

namespace itk::optics::cuda
{
struct Grid
{
  int         blocks;
  dim3        threads;
  std::size_t sharedBytes{};
  int         clusterSize{ 1 }; ///< ignored by a GPU without clusters
  int         layers{ 1 };      ///< of so many blocks each, along y
};

/** Starts a kernel on the calling thread's stream, and throws if it cannot be started. */
template <typename... TParameters, typename... TArguments>
void
Launch(Context & context, void (*kernel)(TParameters...), const Grid & grid, const TArguments &... arguments)
{
  cudaLaunchAttribute cluster{};
  cluster.id = cudaLaunchAttributeClusterDimension;
  cluster.val.clusterDim = { static_cast<unsigned>(grid.clusterSize), 1, 1 };
  const bool               clustered = grid.clusterSize > 1 && context.Properties().clusterLaunch;
  const cudaLaunchConfig_t config{
    dim3(grid.blocks, grid.layers), grid.threads, grid.sharedBytes, context.Stream(), &cluster, clustered ? 1U : 0U
  };
  const DeviceScope scope(context.Ordinal());
  Check(cudaLaunchKernelEx(&config, kernel, arguments...), "start a kernel");
  LogKernel(reinterpret_cast<const void *>(kernel));
}

namespace each_pixel
{
constexpr int BlockWidth = 64;
constexpr int BlockHeight = 4;
constexpr int RowsPerThread = 4;

/** All of a thread's reads come before its writes, so they are in flight together even if it works in place. */
template <typename TOperation>
__global__ void
__launch_bounds__(BlockWidth * BlockHeight) Kernel(int width, int height, int blocksPerRow, TOperation operation)
{
  const int x = blockIdx.x % blocksPerRow * BlockWidth + threadIdx.x;
  const int top = blockIdx.x / blocksPerRow * BlockHeight * RowsPerThread + threadIdx.y;
  if (x >= width)
  {
    return;
  }
  decltype(operation.Read(0, 0)) values[RowsPerThread];
#pragma unroll
  for (int i = 0; i < RowsPerThread; ++i)
  {
    if (const int y = top + i * BlockHeight; y < height)
    {
      values[i] = operation.Read(x, y);
    }
  }
#pragma unroll
  for (int i = 0; i < RowsPerThread; ++i)
  {
    if (const int y = top + i * BlockHeight; y < height)
    {
      operation.Write(x, y, values[i]);
    }
  }
}

constexpr int Tile = 32;
constexpr int TileRowsAtOnce = 8;

template <typename TOperation>
__global__ void
__launch_bounds__(Tile * TileRowsAtOnce)
  TransposingKernel(int width, int height, int blocksPerRow, TOperation operation)
{
  __shared__ decltype(operation.Read(0, 0)) tile[Tile][Tile + 1];
  const int                                 left = blockIdx.x % blocksPerRow * Tile;
  const int                                 top = blockIdx.x / blocksPerRow * Tile;
  const int                                 fast = threadIdx.x;
#pragma unroll
  for (int i = 0; i < Tile; i += TileRowsAtOnce)
  {
    if (const int slow = threadIdx.y + i; left + fast < width && top + slow < height)
    {
      tile[slow][fast] = operation.Read(left + fast, top + slow);
    }
  }
  __syncthreads();
#pragma unroll
  for (int i = 0; i < Tile; i += TileRowsAtOnce)
  {
    if (const int slow = threadIdx.y + i; left + slow < width && top + fast < height)
    {
      operation.Write(left + slow, top + fast, tile[fast][slow]);
    }
  }
}
} // namespace each_pixel

/** Runs operation.Write(x, y, operation.Read(x, y)) for every pixel. */
template <typename TOperation>
void
ForEachPixel(Context & context, int width, int height, const TOperation & operation)
{
  using namespace each_pixel;
  const int blocksPerRow = (width - 1) / BlockWidth + 1;
  const int blockRows = (height - 1) / (BlockHeight * RowsPerThread) + 1;
  Launch(context,
         Kernel<TOperation>,
         { blocksPerRow * blockRows, dim3(BlockWidth, BlockHeight) },
         width,
         height,
         blocksPerRow,
         operation);
}

/** Launches an operation that reads memory along x and writes it along y. */
template <typename TOperation>
void
ForEachPixelTransposing(Context & context, int width, int height, const TOperation & operation)
{
  using namespace each_pixel;
  const int  blocksPerRow = (width - 1) / Tile + 1;
  const Grid grid{ blocksPerRow * ((height - 1) / Tile + 1), dim3(Tile, TileRowsAtOnce) };
  Launch(context, TransposingKernel<TOperation>, grid, width, height, blocksPerRow, operation);
}
} // namespace itk::optics::cuda

#endif
