// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsFftwLine_h
#define itkOpticsFftwLine_h

#include "Core/detail/Complex.h"

#include <cstddef>
#include <functional>
#include <mutex>

struct fftwf_plan_s;

namespace itk::optics
{
/** Calls `plan`, whose plans then use no threads of FFTW's. The caller holds the planner's lock. */
void
PlanForOneThread(const std::function<void()> & plan);

/** FFTW's plans for one contiguous line, out of place and unnormalised. Any number of threads may run them.
 *
 * The plans are estimated, not measured: that takes no time, and picks the same arithmetic in every run. */
class FftwLine
{
public:
  FftwLine(int length, std::mutex & plannerLock);
  FftwLine(const FftwLine &) = delete;
  FftwLine &
  operator=(const FftwLine &) = delete;
  ~FftwLine();

  /** Both lines must be aligned to 64 bytes. */
  void
  Forward(const Complex * from, Complex * to) const;

  void
  Inverse(const Complex * from, Complex * to) const;

  /** How many lines this process has planned. */
  static std::size_t
  PlansMade();

private:
  std::mutex &   m_PlannerLock;
  fftwf_plan_s * m_Forward{};
  fftwf_plan_s * m_Inverse{};
};
} // namespace itk::optics

#endif
