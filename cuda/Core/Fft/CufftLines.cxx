// SPDX-License-Identifier: Apache-2.0
#include "Core/Fft/CufftLines.h"

namespace itk::optics::cuda
{
CufftLines::CufftLines(const Layout & layout)
  : m_Plan([&](cufftHandle plan, std::size_t * workBytes) {
    long long length = layout.length;
    return cufftMakePlanMany64(
      plan, 1, &length, &length, 1, layout.stride, &length, 1, layout.stride, CUFFT_C2C, layout.lines, workBytes);
  })
{}

void
CufftLines::Run(void * from, void * to, int direction, void * work, cudaStream_t stream) const
{
  const cufftHandle plan = m_Plan.With(work, stream);
  CheckCufft(cufftExecC2C(plan, static_cast<cufftComplex *>(from), static_cast<cufftComplex *>(to), direction),
             "transform");
}
} // namespace itk::optics::cuda
