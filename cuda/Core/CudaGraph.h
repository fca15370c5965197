// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsCudaGraph_h
#define itkOpticsCudaGraph_h

#include "Core/CudaContext.h"

#include <functional>
#include <mutex>

namespace itk::optics::cuda
{
/** CUDA lets no thread synchronise the device while another records. Held by a recording, and by calls that do that. */
std::mutex &
RecordingLock();

/** A recorded series of kernels, which one call starts. For small images starting them singly takes longer than
 * running them. */
class CudaGraph
{
public:
  /** Queues its kernels on the context that it is given. It must allocate, plan and wait for nothing. */
  using Work = std::function<void(Context &)>;

  /** If the recording fails, as another thread's cudaDeviceSynchronize can make it, Run calls `work` instead. */
  CudaGraph(Context & context, Work work);
  CudaGraph(const CudaGraph &) = delete;
  CudaGraph &
  operator=(const CudaGraph &) = delete;
  ~CudaGraph();

  void
  Run();

private:
  Context &       m_Context;
  Work            m_Work;
  cudaGraphExec_t m_Graph{};
};
} // namespace itk::optics::cuda

#endif
