// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsSharedFft_cuh
#define itkOpticsSharedFft_cuh

#include "Core/Fft/SmallDft.cuh"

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
      small_dft::Dft(values);
      small_dft::Twiddle(values, plan.twiddles + j, first.stride);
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
      small_dft::Twiddle(values, plan.twiddles + j, first.stride);
      small_dft::Dft(values);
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
        small_dft::Twiddle(values, twiddles, stage.stride);
      }
      small_dft::Dft(values);
      if constexpr (!VInverse)
      {
        small_dft::Twiddle(values, twiddles, stage.stride);
      }
      Store(values, slot, stage.slotStride);
    });
    __syncthreads();
  }
};
} // namespace itk::optics::cuda

#endif
