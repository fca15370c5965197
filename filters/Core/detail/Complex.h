// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsComplex_h
#define itkOpticsComplex_h

#include <cmath>
#include <cstdint>
#include <cstring>

/** Marks a pointwise formula that the CPU and the CUDA kernels share. */
#ifdef __CUDACC__
#  define ITK_OPTICS_POINTWISE __host__ __device__ __forceinline__
#else
#  define ITK_OPTICS_POINTWISE __attribute__((always_inline)) inline
#endif

/** Marks a shared formula that is seldom reached, and is to stay out of the loops that call it. */
#ifdef __CUDACC__
#  define ITK_OPTICS_SELDOM __host__ __device__ __noinline__ inline
#else
#  define ITK_OPTICS_SELDOM __attribute__((noinline)) inline
#endif

namespace itk::optics
{
constexpr double Pi = 3.14159265358979323846;

/** The layout of std::complex<float>, without the NaN handling that keeps its product from vectorising. */
struct alignas(8) Complex
{
  float re;
  float im;
};

ITK_OPTICS_POINTWISE Complex
operator+(const Complex & a, const Complex & b)
{
  return { a.re + b.re, a.im + b.im };
}

ITK_OPTICS_POINTWISE Complex
operator-(const Complex & a, const Complex & b)
{
  return { a.re - b.re, a.im - b.im };
}

ITK_OPTICS_POINTWISE Complex
operator*(const Complex & a, const Complex & b)
{
  return { a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re };
}

ITK_OPTICS_POINTWISE Complex
operator*(const Complex & a, float b)
{
  return { a.re * b, a.im * b };
}

ITK_OPTICS_POINTWISE Complex
Conjugate(const Complex & a)
{
  return { a.re, -a.im };
}

ITK_OPTICS_POINTWISE float
Intensity(const Complex & a)
{
  return a.re * a.re + a.im * a.im;
}

/** exp(2 i h), for an h within pi/2. Free of branches and library calls, so that a loop over it vectorises. */
ITK_OPTICS_POINTWISE Complex
PhaseFactorOfHalfAngle(float h)
{
  const float q = h * h;
  // Taylor series.
  const float s =
    h + h * q *
          (-1.f / 6 + q * (1.f / 120 + q * (-1.f / 5040 +
                                            q * (1.f / 362880 + q * (-1.f / 39916800.f + q * (1.f / 6227020800.f))))));
  const float c =
    1.f + q * (-1.f / 2 +
               q * (1.f / 24 + q * (-1.f / 720 + q * (1.f / 40320 + q * (-1.f / 3628800 + q * (1.f / 479001600.f))))));
  return { (c - s) * (c + s), 2.f * s * c };
}

/** exp(2 pi i turns), to 4e-7. Whole turns are dropped in double: a metre of light path is over a million of them. */
ITK_OPTICS_POINTWISE Complex
PhaseFactor(double turns)
{
  constexpr double rounder = 0x1.8p52; // adding it leaves no bits below the point
  return PhaseFactorOfHalfAngle(static_cast<float>(Pi * (turns - ((turns + rounder) - rounder))));
}

/** The same within half a turn of zero. */
ITK_OPTICS_POINTWISE Complex
PhaseFactorOfFraction(float turns)
{
  return PhaseFactorOfHalfAngle(static_cast<float>(Pi) * turns);
}

/** The argument in turns, from -1/2 to 1/2 and to 4e-8. Vectorises. */
ITK_OPTICS_POINTWISE float
TurnsOf(const Complex & value)
{
  const float x = fabsf(value.re);
  const float y = fabsf(value.im);
  const float greater = x < y ? y : x;
  const float ratio = (x < y ? x : y) / (greater == 0 ? 1.f : greater);
  // From a sixteenth of a turn on, the angle is measured from the diagonal. Then Taylor's series is short.
  const bool  isSteep = ratio > 0.41421356f;
  const float t = (isSteep ? ratio - 1 : ratio) / (isSteep ? ratio + 1 : 1.f);
  const float q = t * t;
  const float tail = 1.f / 9 + q * (-1.f / 11 + q * (1.f / 13 + q * (-1.f / 15)));
  const float angle = t + t * q * (-1.f / 3 + q * (1.f / 5 + q * (-1.f / 7 + q * tail)));
  const float inOctant = angle * static_cast<float>(0.5 / Pi) + (isSteep ? 0.125f : 0.f);
  const float inQuadrant = x < y ? 0.25f - inOctant : inOctant;
  return copysignf(value.re < 0 ? 0.5f - inQuadrant : inQuadrant, value.im);
}

/** exp(-x) for x >= 0, flushed to zero below 1e-13 so that no denormal slows the transform after it. Vectorises. */
ITK_OPTICS_POINTWISE float
Decay(float x)
{
  constexpr float last = 30.f;
  const float     bounded = x < last ? x : last;
  const auto halvings = static_cast<std::int32_t>(bounded * 1.44269504f + 0.5f); // NOLINT(bugprone-incorrect-roundings)
  const float r = static_cast<float>(halvings) * 0.69314718f - bounded;
  const float series =
    1.f + r * (1.f + r * (1.f / 2 + r * (1.f / 6 + r * (1.f / 24 + r * (1.f / 120 + r * (1.f / 720))))));
  const std::int32_t bits = (127 - halvings) << 23;
  float              power = 0;
  memcpy(&power, &bits, sizeof(power));
  return x < last ? series * power : 0.f;
}

/** log(x) for x >= 1, to 1e-6. Vectorises. */
ITK_OPTICS_POINTWISE float
Logarithm(float x)
{
  constexpr std::int32_t rootOfHalf = 0x3f3504f3;
  std::int32_t           bits = 0;
  memcpy(&bits, &x, sizeof(bits));
  const std::int32_t doublings = (bits - rootOfHalf) >> 23;
  bits -= doublings * (1 << 23);
  float rest = 0;
  memcpy(&rest, &bits, sizeof(rest));
  const float s = (rest - 1) / (rest + 1);
  const float q = s * s;
  return static_cast<float>(doublings) * 0.69314718f + 2 * s * (1 + q * (1.f / 3 + q * (1.f / 5 + q * (1.f / 7))));
}
} // namespace itk::optics

#endif
