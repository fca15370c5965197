// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsSharedFft_cuh
#define itkOpticsSharedFft_cuh

#include "Core/detail/Complex.h"

#include <array>

/** An FFT of any length with factors up to 5, in place in a block's shared memory.
 *
 * A convolution does not care in which order it has its frequencies. So the forward transform decimates in frequency
 * and leaves them digit-reversed, and the inverse decimates in time from there: nothing is ever reordered, and the last
 * stage of the one is the first of the other. */
namespace itk::optics::cuda
{
struct FftStage
{
  int      radix;
  int      butterflies;
  int      stride;     ///< from one sample of a butterfly to the next
  unsigned reciprocal; ///< 2^32 / stride, rounded up
  int      slotStride;
  int      twiddles; ///< where its table starts: a row of `stride` values for each power of two below the radix
};

struct SharedFftPlan
{
  static constexpr int MostStages = 8;

  int                              length;
  int                              stageCount; ///< two or more
  std::array<FftStage, MostStages> stages;
  unsigned                         gapReciprocal; ///< of an even last radix, else 0
  int                              slots;
  const Complex *                  twiddles;
  const int *                      frequencies; ///< the first of each butterfly of the last stage

  /** A gap after each butterfly of the last stage, if that makes their distance odd, spreads them over the banks. */
  ITK_OPTICS_POINTWISE int
  Slot(int sample) const
  {
    return sample + static_cast<int>(static_cast<std::uint64_t>(static_cast<unsigned>(sample)) * gapReciprocal >> 32);
  }
};

namespace shared_fft
{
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
  else if constexpr (VRadix == 3 || VRadix == 5)
  {
    OddDft(values);
  }
  else
  {
    constexpr int least = VRadix % 2 == 0 ? 2 : 3;
    constexpr int inner = VRadix == 16 ? 4 : least;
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
      powers[q] = { power.x, power.y };
      table += stride;
      whole = q;
    }
    else
    {
      powers[q] = powers[whole] * powers[q - whole];
    }
    values[q] = values[q] * powers[q];
  }
}
} // namespace shared_fft

/** The radices, from the best to the worst for shared memory as a last stage. */
constexpr std::array<int, 9> FftRadices{ 9, 5, 3, 16, 10, 8, 6, 4, 2 };

/** A block's lines, 2^logLines of them, which lie sample by sample in shared memory. All its threads make each call
 * together. Swapping real and imaginary parts before and after makes an inverse of the forward arithmetic. */
struct SharedFft
{
  const SharedFftPlan & plan;
  Complex *             shared;
  int                   logLines;

  __device__ __forceinline__ int
  Line() const
  {
    return threadIdx.x & ((1 << logLines) - 1);
  }

  /** Of the calling thread's line. */
  __device__ __forceinline__ Complex &
  At(int slot) const
  {
    return shared[(slot << logLines) + Line()];
  }

  /** Calls visit(item) for the thread's share of `count` items of its line. */
  template <typename TVisit>
  __device__ __forceinline__ void
  ForEach(int count, const TVisit & visit) const
  {
#pragma unroll 1
    for (int item = threadIdx.x >> logLines; item < count; item += blockDim.x >> logLines)
    {
      visit(item);
    }
  }

  static __device__ __forceinline__ Complex
  Swapped(const Complex & value)
  {
    return { value.im, value.re };
  }

  /** All stages but the last, on the samples that read(i) gives. */
  template <typename TRead>
  __device__ __forceinline__ void
  Begin(const TRead & read) const
  {
    const FftStage & first = plan.stages[0];
    ForEachButterfly(first, [&](auto & values, int j) {
      ForEachValue(values, [&](int q, Complex & value) { value = read(j + q * first.stride); });
      shared_fft::Dft(values);
      shared_fft::Twiddle(values, plan.twiddles + j, first.stride);
      Store(values, plan.Slot(j), first.slotStride);
    });
    __syncthreads();
#pragma unroll 1
    for (int stage = 1; stage + 1 < plan.stageCount; ++stage)
    {
      MiddleStage<false>(plan.stages[stage]);
    }
  }

  /** Calls work(values, butterfly) on each butterfly of the last stage, which transforms it any number of times. */
  template <typename TWork>
  __device__ __forceinline__ void
  LastStage(const TWork & work) const
  {
    ForEachButterfly(plan.stages[plan.stageCount - 1], [&](auto & values, int butterfly) {
      constexpr int radix = sizeof(values) / sizeof(Complex);
      Load(values, butterfly * (radix | 1), 1);
      work(values, butterfly);
      Store(values, butterfly * (radix | 1), 1);
    });
    __syncthreads();
  }

  /** The rest of an inverse, whose samples go to write(i, value). */
  template <typename TWrite>
  __device__ __forceinline__ void
  End(const TWrite & write) const
  {
#pragma unroll 1
    for (int stage = plan.stageCount - 2; stage > 0; --stage)
    {
      MiddleStage<true>(plan.stages[stage]);
    }
    const FftStage & first = plan.stages[0];
    ForEachButterfly(first, [&](auto & values, int j) {
      Load(values, plan.Slot(j), first.slotStride);
      shared_fft::Twiddle(values, plan.twiddles + j, first.stride);
      shared_fft::Dft(values);
      ForEachValue(values, [&](int q, Complex & value) { write(j + q * first.stride, Swapped(value)); });
    });
  }

  template <int VRadix, typename TVisit>
  static __device__ __forceinline__ void
  ForEachValue(Complex (&values)[VRadix], const TVisit & visit)
  {
#pragma unroll
    for (int q = 0; q < VRadix; ++q)
    {
      visit(q, values[q]);
    }
  }

private:
  template <int VRadix>
  __device__ __forceinline__ void
  Load(Complex (&values)[VRadix], int slot, int stride) const
  {
    const Complex * first = &At(slot);
    ForEachValue(values, [&](int q, Complex & value) { value = first[q * stride << logLines]; });
  }

  template <int VRadix>
  __device__ __forceinline__ void
  Store(Complex (&values)[VRadix], int slot, int stride) const
  {
    Complex * first = &At(slot);
    ForEachValue(values, [&](int q, Complex & value) { first[q * stride << logLines] = value; });
  }

  /** Calls visit(registers for the stage's radix, butterfly). */
  template <std::size_t VIndex = 0, typename TVisit>
  __device__ __forceinline__ void
  ForEachButterfly(const FftStage & stage, const TVisit & visit) const
  {
    constexpr int radix = FftRadices[VIndex];
    if (stage.radix == radix)
    {
      ForEach(stage.butterflies, [&](int butterfly) {
        Complex values[radix];
        visit(values, butterfly);
      });
    }
    else if constexpr (VIndex + 1 < FftRadices.size())
    {
      ForEachButterfly<VIndex + 1>(stage, visit);
    }
  }

  template <bool VInverse>
  __device__ __forceinline__ void
  MiddleStage(const FftStage & stage) const
  {
    ForEachButterfly(stage, [&](auto & values, int butterfly) {
      const int       block = __umulhi(butterfly, stage.reciprocal);
      const int       j = butterfly - block * stage.stride;
      const int       slot = block * stage.radix * stage.slotStride + plan.Slot(j);
      const Complex * twiddles = plan.twiddles + (stage.twiddles + j);
      Load(values, slot, stage.slotStride);
      if constexpr (VInverse)
      {
        shared_fft::Twiddle(values, twiddles, stage.stride);
      }
      shared_fft::Dft(values);
      if constexpr (!VInverse)
      {
        shared_fft::Twiddle(values, twiddles, stage.stride);
      }
      Store(values, slot, stage.slotStride);
    });
    __syncthreads();
  }
};
} // namespace itk::optics::cuda

#endif
