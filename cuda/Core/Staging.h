// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsStaging_h
#define itkOpticsStaging_h

#include <cuda_runtime_api.h>

#include <cstddef>

namespace itk::optics::cuda
{
/** Copies between the GPU and a large stretch of ordinary host memory, in the order of the stream, and waits for it.
 * The driver would do that on one thread, at a fifth of the speed of the bus. Returns false, having done nothing, if
 * the memory is small or pinned, or if another thread has the staging buffers. */
bool
CopyInStages(int ordinal, void * to, const void * from, std::size_t bytes, cudaMemcpyKind kind, cudaStream_t stream);
} // namespace itk::optics::cuda

#endif
