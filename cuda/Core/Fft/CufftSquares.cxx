// SPDX-License-Identifier: Apache-2.0
#include "Core/Fft/CufftSquares.h"

#include <array>

namespace itk::optics::cuda
{
CufftSquares::CufftSquares(const Layout & layout)
  : m_Plan([&](cufftHandle plan, std::size_t * workBytes) {
    std::array<long long, 2> sides{ layout.side, layout.side };
    const cufftType          type = layout.inverse ? CUFFT_C2R : CUFFT_R2C;
    return cufftMakePlanMany64(plan, 2, sides.data(), nullptr, 1, 0, nullptr, 1, 0, type, layout.count, workBytes);
  })
  , m_Inverse(layout.inverse)
{}

void
CufftSquares::Run(float * squares, Complex * spectra, void * work, cudaStream_t stream) const
{
  const cufftHandle plan = m_Plan.With(work, stream);
  auto *            values = reinterpret_cast<cufftComplex *>(spectra);
  CheckCufft(m_Inverse ? cufftExecC2R(plan, values, squares) : cufftExecR2C(plan, squares, values), "transform");
}
} // namespace itk::optics::cuda
