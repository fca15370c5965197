// SPDX-License-Identifier: Apache-2.0
#include "Core/detail/FftwSquare.h"

#include "Core/detail/Error.h"
#include "Core/detail/FftwLine.h"

#include <fftw3.h>

#include <memory>

namespace itk::optics
{
FftwSquare::FftwSquare(int side, std::mutex & plannerLock)
  : m_PlannerLock(plannerLock)
{
  const std::scoped_lock                                 lock(m_PlannerLock);
  const std::size_t                                      area = static_cast<std::size_t>(side) * side;
  const std::unique_ptr<fftwf_complex, void (*)(void *)> values(fftwf_alloc_complex(area), fftwf_free);
  const std::unique_ptr<float, void (*)(void *)>         reals(fftwf_alloc_real(area), fftwf_free);
  if (!values || !reals)
  {
    throw OutOfMemory(Text("the host's memory cannot hold a square of ", side, " samples each way"));
  }
  PlanForOneThread([&] {
    m_Plans = { fftwf_plan_dft_r2c_2d(side, side, reals.get(), values.get(), FFTW_ESTIMATE),
                fftwf_plan_dft_c2r_2d(side, side, values.get(), reals.get(), FFTW_ESTIMATE),
                fftwf_plan_dft_2d(side, side, values.get(), values.get(), FFTW_FORWARD, FFTW_ESTIMATE) };
  });
}

FftwSquare::~FftwSquare()
{
  const std::scoped_lock lock(m_PlannerLock);
  for (fftwf_plan plan : m_Plans)
  {
    fftwf_destroy_plan(plan);
  }
}

void
FftwSquare::Forward(const float * from, Complex * to) const
{
  fftwf_execute_dft_r2c(m_Plans[0], const_cast<float *>(from), reinterpret_cast<fftwf_complex *>(to));
}

void
FftwSquare::Inverse(Complex * from, float * to) const
{
  fftwf_execute_dft_c2r(m_Plans[1], reinterpret_cast<fftwf_complex *>(from), to);
}

void
FftwSquare::Forward(Complex * values) const
{
  fftwf_execute_dft(m_Plans[2], reinterpret_cast<fftwf_complex *>(values), reinterpret_cast<fftwf_complex *>(values));
}
} // namespace itk::optics
