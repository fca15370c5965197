// SPDX-License-Identifier: Apache-2.0
#include "Core/CufftLines.h"

#include "Core/detail/Error.h"

namespace itk::optics::cuda
{
namespace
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
} // namespace

CufftLines::CufftLines(const Layout & layout)
{
  CheckCufft(cufftCreate(&m_Plan), "create a plan");
  long long   length = layout.length;
  cufftResult status = cufftSetAutoAllocation(m_Plan, 0);
  if (status == CUFFT_SUCCESS)
  {
    status = cufftMakePlanMany64(
      m_Plan, 1, &length, &length, 1, layout.stride, &length, 1, layout.stride, CUFFT_C2C, layout.lines, &m_WorkBytes);
  }
  if (status != CUFFT_SUCCESS)
  {
    cufftDestroy(m_Plan);
    CheckCufft(status, "make a plan");
  }
}

CufftLines::~CufftLines()
{
  cufftDestroy(m_Plan);
}

void
CufftLines::Run(void * from, void * to, int direction, void * work, cudaStream_t stream) const
{
  CheckCufft(cufftSetStream(m_Plan, stream), "take a stream");
  if (m_WorkBytes > 0)
  {
    CheckCufft(cufftSetWorkArea(m_Plan, work), "take its work memory");
  }
  CheckCufft(cufftExecC2C(m_Plan, static_cast<cufftComplex *>(from), static_cast<cufftComplex *>(to), direction),
             "transform");
}
} // namespace itk::optics::cuda
