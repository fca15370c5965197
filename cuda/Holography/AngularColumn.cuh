// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsAngularColumn_cuh
#define itkOpticsAngularColumn_cuh

#include "Holography/detail/Formulas.h"

namespace itk::optics::cuda
{
/** An AngularTransfer along one column, in pairs of floats that hold 46 bits together. Most GPUs take 32 or 64 times as
 * long for a double as for a float, so doubles serve only to begin with. */
class AngularColumn
{
public:
  __device__ __forceinline__
  AngularColumn(const AngularTransfer & transfer, int x)
    : m_Transfer(transfer)
    , m_Bin(SignedBin(x, transfer.width))
    , m_Rest(1 - transfer.stepX * m_Bin * (transfer.stepX * m_Bin))
    , m_Step(transfer.stepY * transfer.stepY)
    , m_Waves(transfer.waves)
    , m_Plain(static_cast<float>(transfer.waves - rint(transfer.waves)))
  {}

  __device__ __forceinline__ Complex
  operator()(int y) const
  {
    // The intrinsics keep the compiler from fusing what must be rounded.
    const int   bin = SignedBin(y, m_Transfer.height);
    const auto  size = static_cast<float>(bin);
    const float whole = __fmul_rn(size, size);
    const float taken = __fmul_rn(m_Step.high, whole);
    const float takenLow =
      fmaf(m_Step.high, fmaf(size, size, -whole), fmaf(m_Step.low, whole, fmaf(m_Step.high, whole, -taken)));
    const Pair difference = Sum(m_Rest.high, -taken);
    const Pair square = Sum(difference.high, difference.low + (m_Rest.low - takenLow));

    const float magnitude = fmaxf(fabsf(square.high), 1e-30f);
    const float inverse = rsqrtf(magnitude);
    const float root = __fmul_rn(magnitude, inverse);
    const float rootLow = (fmaf(-root, root, magnitude) + square.low) * (0.5f * inverse);
    const float passed = m_Transfer.Passed(m_Bin, bin);
    if (square.high < 0)
    {
      return PhaseFactorOfFraction(-m_Plain) *
             (passed * Decay(static_cast<float>(2 * Pi) * fabsf(m_Waves.high) * root));
    }
    const float waves = __fmul_rn(m_Waves.high, root);
    const float low = fmaf(m_Waves.low, root, fmaf(m_Waves.high, rootLow, fmaf(m_Waves.high, root, -waves)));
    const float turns = (waves - rintf(waves) - m_Plain) + low;
    return PhaseFactorOfFraction(turns - rintf(turns)) * passed;
  }

private:
  struct Pair
  {
    __device__ __forceinline__
    Pair(float first, float second)
      : high(first)
      , low(second)
    {}

    __device__ __forceinline__ explicit Pair(double value)
      : high(static_cast<float>(value))
      , low(static_cast<float>(value - high))
    {}

    float high;
    float low;
  };

  /** Knuth's, which is exact. */
  __device__ __forceinline__ static Pair
  Sum(float a, float b)
  {
    const float sum = __fadd_rn(a, b);
    const float ofB = __fsub_rn(sum, a);
    return { sum, __fadd_rn(__fsub_rn(a, __fsub_rn(sum, ofB)), __fsub_rn(b, ofB)) };
  }

  const AngularTransfer & m_Transfer;
  int                     m_Bin;
  Pair                    m_Rest; ///< 1 - sx^2
  Pair                    m_Step; ///< sy^2 of one bin
  Pair                    m_Waves;
  float                   m_Plain; ///< the turns of a wave along the axis
};
} // namespace itk::optics::cuda

#endif
