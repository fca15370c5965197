// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsLaunch_cuh
#define itkOpticsLaunch_cuh

#include "Core/CudaContext.h"

#include <algorithm>

namespace itk::optics::cuda
{
/** Starts a kernel on the calling thread's stream, and throws if it cannot be started. */
template <typename... TParameters, typename... TArguments>
void Launch(Context & context, void (*kernel)(TParameters...), dim3 grid, dim3 block, std::size_t sharedBytes, const TArguments &... arguments)
{
  const DeviceScope scope(context.Ordinal());
  kernel<<<grid, block, sharedBytes, context.Stream()>>>(arguments...);
  Check(cudaGetLastError(), "start a kernel");
}

namespace each_pixel
{
constexpr int BlockWidth = 64;
constexpr int BlockHeight = 4;
constexpr int RowsPerThread = 4;

/** All of a thread's reads come before its writes, so they are in flight together even if it works in place. */
template <typename TOperation>
__global__ void __launch_bounds__(BlockWidth * BlockHeight) Kernel(int width, int height, int blocksPerRow, TOperation operation)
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
} // namespace each_pixel

/** Runs operation.Write(x, y, operation.Read(x, y)) for every pixel. */
template <typename TOperation>
void ForEachPixel(Context & context, int width, int height, const TOperation & operation)
{
  using namespace each_pixel;
  const int blocksPerRow = (width - 1) / BlockWidth + 1;
  const int blockRows = (height - 1) / (BlockHeight * RowsPerThread) + 1;
  Launch(context, Kernel<TOperation>, blocksPerRow * blockRows, dim3(BlockWidth, BlockHeight), 0, width, height, blocksPerRow, operation);
}
} // namespace itk::optics::cuda

#endif
