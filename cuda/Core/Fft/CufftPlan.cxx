// SPDX-License-Identifier: Apache-2.0
#include "Core/Fft/CufftPlan.h"

#include "Core/CudaGraph.h"
#include "Core/detail/Error.h"

namespace itk::optics::cuda
{
void
CheckCufft(cufftResult status, const char * action)
{
  if (status == CUFFT_SUCCESS)
  {
    return;
  }
  // cuFFT also reports a lack of memory for its own tables and code as an internal error.
  constexpr std::size_t plenty = 256'000'000;
  std::size_t           free = 0;
  std::size_t           total = 0;
  if (status == CUFFT_ALLOC_FAILED || (cudaMemGetInfo(&free, &total) == cudaSuccess && free < plenty))
  {
    throw OutOfMemory(Text("the GPU has too little free memory for cuFFT to ", action));
  }
  throw Error(Text("cuFFT failed to ", action, " (error ", status, ")"));
}

CufftPlan::CufftPlan(const std::function<cufftResult(cufftHandle, std::size_t *)> & make)
{
  // For a length with a large prime factor, cuFFT fills tables on the GPU and synchronises it.
  const std::scoped_lock lock(RecordingLock());
  CheckCufft(cufftCreate(&m_Handle), "create a plan");
  cufftResult status = cufftSetAutoAllocation(m_Handle, 0);
  if (status == CUFFT_SUCCESS)
  {
    status = make(m_Handle, &m_WorkBytes);
  }
  if (status != CUFFT_SUCCESS)
  {
    cufftDestroy(m_Handle);
    CheckCufft(status, "make a plan");
  }
}

CufftPlan::~CufftPlan()
{
  cufftDestroy(m_Handle);
}

cufftHandle
CufftPlan::With(void * work, cudaStream_t stream) const
{
  CheckCufft(cufftSetStream(m_Handle, stream), "take a stream");
  if (work && m_WorkBytes > 0)
  {
    CheckCufft(cufftSetWorkArea(m_Handle, work), "take its work memory");
  }
  return m_Handle;
}
} // namespace itk::optics::cuda
