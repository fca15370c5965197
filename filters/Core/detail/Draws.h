// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsDraws_h
#define itkOpticsDraws_h

#include "Core/detail/Complex.h"

namespace itk::optics
{
/** The random numbers of one pixel. They depend on the seed and the pixel alone, so every back end draws the same. */
class Draws
{
public:
  ITK_OPTICS_POINTWISE
  Draws(std::uint32_t seed, std::uint32_t pixel)
    : m_State(Mixed(std::uint64_t{ seed } << 32 | pixel))
  {}

  /** Between 0 and 1, and never either. */
  ITK_OPTICS_POINTWISE double
  Uniform()
  {
    m_State += 0x9e3779b97f4a7c15;
    return (static_cast<double>(Mixed(m_State) >> 12) + 0.5) * 0x1p-52;
  }

  ITK_OPTICS_POINTWISE float
  Normal()
  {
    const float radius = sqrtf(-2 * logf(static_cast<float>(Uniform())));
    return radius * PhaseFactor(Uniform()).re;
  }

  /** By inversion for a small mean, and else by W. Hoermann's transformed rejection (Insurance: Mathematics and
   * Economics 12, 39, 1993). Both are exact. */
  ITK_OPTICS_POINTWISE double
  Poisson(double mean)
  {
    if (!(mean >= 10))
    {
      int    count = 0;
      double chance = exp(-mean);
      double rest = Uniform() - chance;
      while (rest > 0 && chance > 0)
      {
        chance *= mean / ++count;
        rest -= chance;
      }
      return count;
    }
    const double b = 0.931 + 2.53 * sqrt(mean);
    const double a = -0.059 + 0.02483 * b;
    for (;;)
    {
      const double u = Uniform() - 0.5;
      const double v = Uniform();
      const double margin = 0.5 - fabs(u);
      const double count = floor((2 * a / margin + b) * u + mean + 0.43);
      if ((margin >= 0.07 && v <= 0.9277 - 3.6224 / (b - 2)) ||
          (count >= 0 && log(v * (1.1239 + 1.1328 / (b - 3.4)) / (a / (margin * margin) + b)) <=
                           count * log(mean) - mean - LogGamma(count + 1)))
      {
        return count;
      }
    }
  }

private:
  /** SplitMix64's. */
  static ITK_OPTICS_POINTWISE std::uint64_t
                              Mixed(std::uint64_t bits)
  {
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
  }

  /** Stirling's series; lgamma writes to a global. */
  static ITK_OPTICS_POINTWISE double
  LogGamma(double x)
  {
    return (x - 0.5) * log(x) - x + 0.9189385332046727 + (1 - 1 / (30 * x * x)) / (12 * x);
  }

  std::uint64_t m_State;
};
} // namespace itk::optics

#endif
