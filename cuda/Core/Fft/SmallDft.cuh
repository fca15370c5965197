// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsSmallDft_cuh
#define itkOpticsSmallDft_cuh

#include "Core/detail/Complex.h"

#include <algorithm>
#include <array>

/** Transforms of a few values in a thread's registers, for any radix. */
namespace itk::optics::cuda::small_dft
{
constexpr int
LeastFactor(int number)
{
  int factor = 2;
  while (number % factor != 0)
  {
    ++factor;
  }
  return factor;
}

/** exp(-2 pi i k / n), by its series, for the compiler to work out. */
constexpr Complex
Root(int k, int n)
{
  const double angle = -2 * Pi * (k % n) / n;
  double       parts[2] = { 0, 0 };
  double       term = 1;
  for (int i = 0; i < 48; ++i)
  {
    parts[i % 2] += i % 4 < 2 ? term : -term;
    term *= angle / (i + 1);
  }
  return { static_cast<float>(parts[0]), static_cast<float>(parts[1]) };
}

template <int VRadix>
constexpr std::array<Complex, VRadix>
Roots()
{
  std::array<Complex, VRadix> roots{};
  for (int k = 0; k < VRadix; ++k)
  {
    roots[k] = Root(k, VRadix);
  }
  return roots;
}

__device__ __forceinline__ Complex
TimesMinusI(const Complex & value)
{
  return { value.im, -value.re };
}

template <int VRadix>
__device__ __forceinline__ void Dft(Complex (&values)[VRadix]);

/** Pairs sample q with sample VRadix - q. */
template <int VRadix>
__device__ __forceinline__ void
OddDft(Complex (&values)[VRadix])
{
  constexpr auto roots = Roots<VRadix>();
  constexpr int  half = VRadix / 2;
  const Complex  first = values[0];
  Complex        sums[half];
  Complex        differences[half];
#pragma unroll
  for (int q = 0; q < half; ++q)
  {
    sums[q] = values[q + 1] + values[VRadix - 1 - q];
    differences[q] = TimesMinusI(values[VRadix - 1 - q] - values[q + 1]);
    values[0] = values[0] + sums[q];
  }
#pragma unroll
  for (int k = 1; k <= half; ++k)
  {
    Complex even = first + sums[0] * roots[k].re;
    Complex odd = differences[0] * roots[k].im;
#pragma unroll
    for (int q = 1; q < half; ++q)
    {
      even = even + sums[q] * roots[k * (q + 1) % VRadix].re;
      odd = odd + differences[q] * roots[k * (q + 1) % VRadix].im;
    }
    values[k] = even + odd;
    values[VRadix - k] = even - odd;
  }
}

/** Cooley and Tukey's, as VOuter transforms of VInner samples and then the other way. */
template <int VInner, int VOuter>
__device__ __forceinline__ void
SplitDft(Complex (&values)[VInner * VOuter])
{
  constexpr int  radix = VInner * VOuter;
  constexpr auto roots = Roots<radix>();
  Complex        middle[VInner][VOuter];
#pragma unroll
  for (int j = 0; j < VOuter; ++j)
  {
    Complex part[VInner];
#pragma unroll
    for (int q = 0; q < VInner; ++q)
    {
      part[q] = values[j + q * VOuter];
    }
    Dft(part);
#pragma unroll
    for (int k = 0; k < VInner; ++k)
    {
      const Complex turned = 4 * j * k == radix ? TimesMinusI(part[k]) : part[k] * roots[j * k];
      middle[k][j] = j * k == 0 ? part[k] : turned;
    }
  }
#pragma unroll
  for (int k = 0; k < VInner; ++k)
  {
    Dft(middle[k]);
#pragma unroll
    for (int j = 0; j < VOuter; ++j)
    {
      values[k + j * VInner] = middle[k][j];
    }
  }
}

template <int VRadix>
__device__ __forceinline__ void
Dft(Complex (&values)[VRadix])
{
  if constexpr (VRadix == 2)
  {
    const Complex first = values[0];
    values[0] = first + values[1];
    values[1] = first - values[1];
  }
  else if constexpr (LeastFactor(VRadix) == VRadix)
  {
    OddDft(values);
  }
  else
  {
    constexpr int inner = VRadix % 4 == 0 && VRadix > 8 ? 4 : LeastFactor(VRadix);
    SplitDft<inner, VRadix / inner>(values);
  }
}

/** Multiplies value q by w^q. The table has w, w^2, w^4 and so on. */
template <int VRadix>
__device__ __forceinline__ void
Twiddle(Complex (&values)[VRadix], const Complex * table, int stride)
{
  Complex powers[VRadix];
  int     whole = 1;

#pragma unroll
  for (int q = 1; q < VRadix; ++q)
  {
    if ((q & (q - 1)) == 0)
    {
      const float2 power = __ldg(reinterpret_cast<const float2 *>(table));
      table += stride;
      powers[q] = { power.x, power.y };

      whole = q;
    }
    else
    {
      powers[q] = powers[whole] * powers[q - whole];
    }
    values[q] = values[q] * powers[q];
  }
}
} // namespace itk::optics::cuda::small_dft

#endif
