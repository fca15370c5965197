// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsBlockFft_cuh
#define itkOpticsBlockFft_cuh

#include "Core/detail/Plane.h"

#include <algorithm>

/** A power-of-two FFT that a group of threads does on values in its registers, so that a kernel can fuse any steps
 * round it. It is Stockham's self-sorting form: each stage does small FFTs in registers, and shared memory only
 * carries values from one stage to the next. */
namespace itk::optics::cuda
{
namespace block_fft
{
/** exp(-2 pi i k / 32), for a `k` below 16 that is known at compile time. */
__device__ __forceinline__ Complex
Root(int k)
{
  constexpr float cosine[9] = { 1.f,
                                0.98078528040323044f,
                                0.92387953251128674f,
                                0.83146961230254524f,
                                0.70710678118654752f,
                                0.55557023301960222f,
                                0.38268343236508977f,
                                0.19509032201612827f,
                                0.f };
  return k < 8 ? Complex{ cosine[k], -cosine[8 - k] } : Complex{ -cosine[16 - k], -cosine[k - 8] };
}

/** value x Root(k), without arithmetic where none is needed. */
__device__ __forceinline__ Complex
Rotate(const Complex & value, int k)
{
  if (k == 0)
  {
    return value;
  }
  return k == 8 ? Complex{ value.im, -value.re } : value * Root(k);
}

/** a + b and a - b, where b = odd x factor. Taking the second from the first costs six FMAs in all, not eight steps. */
__device__ __forceinline__ void
Butterfly(const Complex & a, const Complex & odd, const Complex & factor, Complex & sum, Complex & difference)
{
  sum = { fmaf(-odd.im, factor.im, fmaf(odd.re, factor.re, a.re)),
          fmaf(odd.im, factor.re, fmaf(odd.re, factor.im, a.im)) };
  difference = { fmaf(2.f, a.re, -sum.re), fmaf(2.f, a.im, -sum.im) };
}

/** out[k] = sum over r of in[r x VStride] (w exp(-2 pi i k / VRadix))^r, by decimation in time.
 * Without VTwiddled, w is 1. With it, powers[i] holds w^(2^i). */
template <int VRadix, int VStride, bool VTwiddled>
__device__ __forceinline__ void
SmallFft(const Complex * in, const Complex * powers, Complex * out)
{
  if constexpr (VRadix == 1)
  {
    out[0] = in[0];
  }
  else
  {
    constexpr int half = VRadix / 2;
    Complex       even[half];
    Complex       odd[half];
    SmallFft<half, 2 * VStride, VTwiddled>(in, powers + 1, even);
    SmallFft<half, 2 * VStride, VTwiddled>(in + VStride, powers + 1, odd);
#pragma unroll
    for (int k = 0; k < half; ++k)
    {
      const int turn = k * (32 / VRadix);
      if (!VTwiddled && turn % 8 == 0)
      {
        const Complex rotated = Rotate(odd[k], turn);
        out[k] = even[k] + rotated;
        out[k + half] = even[k] - rotated;
      }
      else if (VTwiddled)
      {
        Butterfly(even[k], odd[k], Rotate(Rotate(powers[0], turn % 8), turn / 8 * 8), out[k], out[k + half]);
      }
      else
      {
        Butterfly(even[k], odd[k], Root(turn), out[k], out[k + half]);
      }
    }
  }
}
} // namespace block_fft

/** An FFT of VLength values, of which each of VLength / VPerThread threads holds VPerThread: thread t has the samples
 * t, t + Threads, t + 2 Threads and so on, before and after. VInterleave lines share one stretch of shared memory,
 * sample by sample, for blocks whose neighbouring threads work on neighbouring columns. */
template <int VLength, int VPerThread, int VInterleave>
struct BlockFft
{
  static constexpr int Threads = VLength / VPerThread;
  static constexpr int Length = VLength;
  static constexpr int Count = VPerThread;
  static_assert(Threads % VPerThread == 0);

  /** Value i of thread t is sample t + Offset(i). */
  struct In
  {
    static constexpr int Count = VPerThread;

    __host__ __device__ static constexpr int
    Offset(int i)
    {
      return i * Threads;
    }

    __device__ __forceinline__ static bool
    Has(int, int)
    {
      return true;
    }
  };
  using Out = In;

  static constexpr int TwiddleCount = VLength;

  /** Of the table that the transforms take: exp(-2 pi i k / M), for k < M / 2,
   * is entry M / 2 + k. */
  static Complex
  TwiddleAt(int entry)
  {
    const double turned = Pi * entry / std::exp2(std::floor(std::log2(std::max(entry, 1)))) - Pi;
    return ToComplex(WideComplex{ std::cos(turned), -std::sin(turned) });
  }

  /** Shared values for each line. A gap after every VPerThread keeps the first stage's writes in different banks. */
  static constexpr int SharedValues = VLength + Threads;

  /** All threads of the block must call it together. */
  __device__ __forceinline__ static void
  Forward(Complex (&values)[VPerThread], int thread, Complex * shared, const Complex * twiddles)
  {
    Stage<1>(values, thread, shared, twiddles, false);
  }

  /** The same, while an earlier call may still be reading the shared memory. */
  __device__ __forceinline__ static void
  ForwardAgain(Complex (&values)[VPerThread], int thread, Complex * shared, const Complex * twiddles)
  {
    Stage<1>(values, thread, shared, twiddles, true);
  }

private:
  __host__ __device__ static constexpr unsigned
  Slot(unsigned sample)
  {
    return (sample + sample / VPerThread) * VInterleave;
  }

  /** VDone is the length of the transforms that earlier stages have finished. */
  template <int VDone>
  __device__ __forceinline__ static void
  Stage(Complex (&values)[VPerThread], unsigned thread, Complex * shared, const Complex * twiddles, bool sharedInUse)
  {
    constexpr int  radix = VLength / VDone < VPerThread ? VLength / VDone : VPerThread;
    constexpr int  butterflies = VPerThread / radix;
    constexpr bool last = VDone * radix == VLength;

    Complex results[butterflies][radix];
#pragma unroll
    for (int b = 0; b < butterflies; ++b)
    {
      Complex powers[6];
      if constexpr (VDone > 1)
      {
        const unsigned k = (thread + b * Threads) % VDone;
#pragma unroll
        for (int i = 0; (2 << i) <= radix; ++i)
        {
          const float2 power = __ldg(reinterpret_cast<const float2 *>(twiddles) + (VDone * radix >> (i + 1)) + k);
          powers[i] = { power.x, power.y };
        }
      }
      block_fft::SmallFft<radix, butterflies, (VDone > 1)>(values + b, powers, results[b]);
    }

    if constexpr (last)
    {
#pragma unroll
      for (int i = 0; i < VPerThread; ++i)
      {
        values[i] = results[i % butterflies][i / butterflies];
      }
    }
    else
    {
      if (sharedInUse)
      {
        __syncthreads();
      }
      Complex * to = shared + Slot(thread / VDone * VDone * radix + thread % VDone);
#pragma unroll
      for (int r = 0; r < radix; ++r)
      {
        to[Slot(r * VDone)] = results[0][r];
      }
      __syncthreads();
      const Complex * from = shared + Slot(thread);
#pragma unroll
      for (int i = 0; i < VPerThread; ++i)
      {
        values[i] = from[Slot(i * Threads)];
      }
      Stage<VDone * radix>(values, thread, shared, twiddles, true);
    }
  }
};
} // namespace itk::optics::cuda

#endif
