// SPDX-License-Identifier: Apache-2.0
#include "Core/CufftLines.h"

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

cufftHandle
MakeCufftPlan(const std::function<cufftResult(cufftHandle)> & make)
{
  cufftHandle plan{};
  CheckCufft(cufftCreate(&plan), "create a plan");
  cufftResult status = cufftSetAutoAllocation(plan, 0);
  if (status == CUFFT_SUCCESS)
  {
    status = make(plan);
  }
  if (status != CUFFT_SUCCESS)
  {
    cufftDestroy(plan);
    CheckCufft(status, "make a plan");
  }
  return plan;
}

void
LendToCufft(cufftHandle plan, void * work, cudaStream_t stream)
{
  CheckCufft(cufftSetStream(plan, stream), "take a stream");
  if (work)
  {
    CheckCufft(cufftSetWorkArea(plan, work), "take its work memory");
  }
}

CufftLines::CufftLines(const Layout & layout)
{
  long long length = layout.length;
  m_Plan = MakeCufftPlan([&](cufftHandle plan) {
    return cufftMakePlanMany64(
      plan, 1, &length, &length, 1, layout.stride, &length, 1, layout.stride, CUFFT_C2C, layout.lines, &m_WorkBytes);
  });
}

CufftLines::~CufftLines()
{
  cufftDestroy(m_Plan);
}

void
CufftLines::Run(void * from, void * to, int direction, void * work, cudaStream_t stream) const
{
  LendToCufft(m_Plan, m_WorkBytes > 0 ? work : nullptr, stream);
  CheckCufft(cufftExecC2C(m_Plan, static_cast<cufftComplex *>(from), static_cast<cufftComplex *>(to), direction),
             "transform");
}
} // namespace itk::optics::cuda
