// SPDX-License-Identifier: Apache-2.0
#include "Speckle/CufftSquares.h"

#include <array>

namespace itk::optics::cuda
{
CufftSquares::CufftSquares(const Layout & layout)
  : m_Inverse(layout.inverse)
{
  std::array<long long, 2> sides{ layout.side, layout.side };
  m_Plan = MakeCufftPlan([&](cufftHandle plan) {
    return cufftMakePlanMany64(plan,
                               2,
                               sides.data(),
                               nullptr,
                               1,
                               0,
                               nullptr,
                               1,
                               0,
                               m_Inverse ? CUFFT_C2R : CUFFT_R2C,
                               layout.count,
                               &m_WorkBytes);
  });
}

CufftSquares::~CufftSquares()
{
  cufftDestroy(m_Plan);
}

void
CufftSquares::Run(float * squares, Complex * spectra, void * work, cudaStream_t stream) const
{
  LendToCufft(m_Plan, m_WorkBytes > 0 ? work : nullptr, stream);
  auto * values = reinterpret_cast<cufftComplex *>(spectra);
  CheckCufft(m_Inverse ? cufftExecC2R(m_Plan, values, squares) : cufftExecR2C(m_Plan, squares, values), "transform");
}
} // namespace itk::optics::cuda
