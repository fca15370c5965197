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

/** Queues a copy between memory that the GPU can address, in a third of the time that the driver takes to. Returns
 * false, having done nothing, unless the bytes are whole words and not very many. */
bool
CopyByKernel(void * to, const void * from, std::size_t bytes, cudaStream_t stream);

/** Pinned memory through which a kernel brings sums and samples to the host. As a copy they would wait for any image
 * that another stream is downloading. */
class Mailbox
{
public:
  Mailbox() = default;
  Mailbox(const Mailbox &) = delete;
  Mailbox &
  operator=(const Mailbox &) = delete;
  ~Mailbox();

  /** Waits for the stream. Returns false, having done nothing, unless the bytes are few and whole words. */
  bool
  Fetch(void * to, const void * from, std::size_t bytes, cudaStream_t stream);

private:
  void * m_Memory{};
};
} // namespace itk::optics::cuda

#endif
