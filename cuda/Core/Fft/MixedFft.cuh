// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsMixedFft_cuh
#define itkOpticsMixedFft_cuh

#include "Core/Fft/SmallDft.cuh"
#include "Core/detail/Plane.h"

/** As BlockFft, for a length that is the product of three radices of any kind, as the sides of sensors are. */
namespace itk::optics::cuda
{
/** The samples that the threads hold for a stage of one radix: those of the butterflies t, t + VThreads and so on. */
template <int VLength, int VThreads, int VRadix>
struct RadixLayout
{
  static constexpr int Radix = VRadix;
  static constexpr int Butterflies = VLength / VRadix;
  static constexpr int Rounds = (Butterflies - 1) / VThreads + 1;
  static constexpr int Count = Rounds * VRadix;

  /** Value i of thread t is sample t + Offset(i), if the thread Has it. */
  __host__ __device__ static constexpr int
  Offset(int i)
  {
    return i / VRadix * VThreads + i % VRadix * Butterflies;
  }

  __device__ __forceinline__ static bool
  Has(int thread, int i)
  {
    return (i / VRadix + 1) * VThreads <= Butterflies || thread + i / VRadix * VThreads < Butterflies;
  }
};

template <int VFirst, int VSecond, int VThird, int VThreads, int VInterleave>
struct MixedFft
{
  static constexpr int Length = VFirst * VSecond * VThird;
  static constexpr int Threads = VThreads;

  using In = RadixLayout<Length, VThreads, VFirst>;
  using Middle = RadixLayout<Length, VThreads, VSecond>;
  using Out = RadixLayout<Length, VThreads, VThird>;

  static constexpr int Count = std::max({ In::Count, Middle::Count, Out::Count });
  static constexpr int SharedValues = Length + Length / std::min(VFirst, VThird);

  /** The table has a part for the second and for the third stage, forth and back. Each part has a row for w, w^2, w^4,
   * w^8 and w^16, along which neighbouring threads read. */
  static constexpr int                Powers = 5;
  static constexpr std::array<int, 4> RowLengths{ VFirst, VFirst * VSecond, VThird, VThird * VSecond };
  static constexpr int                TwiddleCount = Powers * (VFirst + VThird) * (1 + VSecond);

  static Complex
  TwiddleAt(int entry)
  {
    std::size_t part = 0;
    for (; entry >= Powers * RowLengths[part]; ++part)
    {
      entry -= Powers * RowLengths[part];
    }
    const int    row = RowLengths[part];
    const double angle = 2 * Pi * (entry % row << entry / row) / (part % 2 == 0 ? row * VSecond : Length);
    return ToComplex(WideComplex{ std::cos(angle), -std::sin(angle) });
  }

  /** From the layout In to Out. All threads of the block must call it together. */
  __device__ __forceinline__ static void
  Forward(Complex (&values)[Count], int thread, Complex * shared, const Complex * twiddles)
  {
    Run<In, Out>(values, thread, shared, twiddles);
  }

  /** The same transform from Out to In, while an earlier call may still be reading the shared memory. */
  __device__ __forceinline__ static void
  ForwardAgain(Complex (&values)[Count], int thread, Complex * shared, const Complex * twiddles)
  {
    Run<Out, In, true>(values, thread, shared, twiddles + std::ptrdiff_t{ Powers } * VFirst * (1 + VSecond));
  }

private:
  template <typename TFirst, typename TLast, bool VSharedInUse = false>
  __device__ __forceinline__ static void
  Run(Complex (&values)[Count], int thread, Complex * shared, const Complex * twiddles)
  {
    Transform<TFirst, 1>(values, thread, twiddles);
    Trade<TFirst, Middle, 1, VSharedInUse>(values, thread, shared);
    Transform<Middle, TFirst::Radix>(values, thread, twiddles);
    Trade<Middle, TLast, TFirst::Radix, true>(values, thread, shared);
    Transform<TLast, TFirst::Radix * VSecond>(values, thread, twiddles + std::ptrdiff_t{ Powers } * TFirst::Radix);
  }

  /** VDone is the length of the transforms that earlier stages have finished. */
  template <typename TStage, int VDone>
  __device__ __forceinline__ static void
  Transform(Complex (&values)[Count], unsigned thread, const Complex * twiddles)
  {
    constexpr int radix = TStage::Radix;
#pragma unroll
    for (int round = 0; round < TStage::Rounds; ++round)
    {
      if (TStage::Has(thread, round * radix))
      {
        auto & own = reinterpret_cast<Complex(&)[radix]>(values[round * radix]);
        if constexpr (VDone > 1)
        {
          small_dft::Twiddle(own, twiddles + (thread + round * VThreads) % VDone, VDone);
        }
        small_dft::Dft(own);
      }
    }
  }

  /** The first stage writes a radix apart, so an even one gets a gap that spreads it over the banks. */
  template <typename TFrom, typename TTo, int VDone, bool VSharedInUse>
  __device__ __forceinline__ static void
  Trade(Complex (&values)[Count], unsigned thread, Complex * shared)
  {
    constexpr int  radix = TFrom::Radix;
    constexpr bool hasGaps = VDone == 1 && radix % 2 == 0;
    if (VSharedInUse)
    {
      __syncthreads();
    }
#pragma unroll
    for (int i = 0; i < TFrom::Count; ++i)
    {
      const unsigned butterfly = thread + i / radix * VThreads;
      const unsigned first = butterfly / VDone * VDone * radix + butterfly % VDone + (hasGaps ? butterfly : 0);
      if (TFrom::Has(thread, i))
      {
        shared[std::size_t{ first } * VInterleave + static_cast<std::size_t>(i % radix) * VDone * VInterleave] =
          values[i];
      }
    }
    __syncthreads();
#pragma unroll
    for (int i = 0; i < TTo::Count; ++i)
    {
      // The butterflies of the second stage are a multiple of the first radix in number.
      const unsigned butterfly = thread + i / TTo::Radix * VThreads;
      const unsigned first = butterfly + (hasGaps ? butterfly / radix : 0);
      constexpr int  stride = TTo::Butterflies + (hasGaps ? TTo::Butterflies / radix : 0);
      if (TTo::Has(thread, i))
      {
        values[i] =
          shared[std::size_t{ first } * VInterleave + static_cast<std::size_t>(i % TTo::Radix) * stride * VInterleave];
      }
    }
  }
};
} // namespace itk::optics::cuda

#endif
