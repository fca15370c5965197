// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsFftwSquare_h
#define itkOpticsFftwSquare_h

#include "Core/detail/Complex.h"

#include <array>
#include <mutex>

struct fftwf_plan_s;

namespace itk::optics
{
/** FFTW's estimated plans for a square of even side, unnormalised. Any number of threads may run them. Memory must be
 * aligned to 16 bytes. */
class FftwSquare
{
public:
  FftwSquare(int side, std::mutex & plannerLock);
  FftwSquare(const FftwSquare &) = delete;
  FftwSquare &
  operator=(const FftwSquare &) = delete;
  ~FftwSquare();

  /** From real samples to the half plane. */
  void
  Forward(const float * from, Complex * to) const;

  /** Spoils `from`. */
  void
  Inverse(Complex * from, float * to) const;

  /** Of complex samples, in place. */
  void
  Forward(Complex * values) const;

private:
  std::mutex &                  m_PlannerLock;
  std::array<fftwf_plan_s *, 3> m_Plans{};
};
} // namespace itk::optics

#endif
