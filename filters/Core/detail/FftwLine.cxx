// SPDX-License-Identifier: Apache-2.0
#include "Core/detail/FftwLine.h"

#include "Core/detail/Error.h"

#include <fftw3.h>

#include <atomic>
#include <memory>

namespace itk::optics
{
namespace
{
std::atomic<std::size_t> plansMade{ 0 };

fftwf_complex *
AsFftw(const Complex * line)
{
  return reinterpret_cast<fftwf_complex *>(const_cast<Complex *>(line));
}
} // namespace

void
PlanForOneThread(const std::function<void()> & plan)
{
  // The thread count is the planner's global state, which ITK's own FFT filters also set.
  const int othersThreads = fftwf_planner_nthreads();
  if (othersThreads != 1)
  {
    fftwf_plan_with_nthreads(1);
  }
  plan();
  if (othersThreads != 1)
  {
    fftwf_plan_with_nthreads(othersThreads);
  }
}

FftwLine::FftwLine(int length, std::mutex & plannerLock)
  : m_PlannerLock(plannerLock)
{
  const std::scoped_lock lock(m_PlannerLock);
  using Line = std::unique_ptr<fftwf_complex, void (*)(void *)>;
  const Line from(fftwf_alloc_complex(length), fftwf_free);
  const Line to(fftwf_alloc_complex(length), fftwf_free);
  if (!from || !to)
  {
    throw OutOfMemory(Text("the host's memory cannot hold a line of ", length, " samples"));
  }
  PlanForOneThread([&] {
    m_Forward = fftwf_plan_dft_1d(length, from.get(), to.get(), FFTW_FORWARD, FFTW_ESTIMATE);
    m_Inverse = fftwf_plan_dft_1d(length, from.get(), to.get(), FFTW_BACKWARD, FFTW_ESTIMATE);
  });
  ++plansMade;
}

FftwLine::~FftwLine()
{
  const std::scoped_lock lock(m_PlannerLock);
  fftwf_destroy_plan(m_Forward);
  fftwf_destroy_plan(m_Inverse);
}

void
FftwLine::Forward(const Complex * from, Complex * to) const
{
  fftwf_execute_dft(m_Forward, AsFftw(from), AsFftw(to));
}

void
FftwLine::Inverse(const Complex * from, Complex * to) const
{
  fftwf_execute_dft(m_Inverse, AsFftw(from), AsFftw(to));
}

std::size_t
FftwLine::PlansMade()
{
  return plansMade;
}
} // namespace itk::optics
