// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsPolarOtf_h
#define itkOpticsPolarOtf_h

#include "Camera/detail/SceneSteps.h"

namespace itk::optics
{
/** The OTFs of a pupil in some bands, as tables over radius and angle that cubics interpolate. An OTF has the tip of a
 * cone at zero frequency, which is smooth only in these coordinates. */
struct PolarOtf
{
  Complex *     values;      ///< [band][angle][radius]
  const float * wavelengths; ///< of each band
  float         fNumber;
  float         highest; ///< the frequency at which a table ends, unless the cut-off comes first
  int           radii;
  int           angles;  ///< the steps across a sector; zero for a real OTF that is the same all round
  int           sectors; ///< to a turn; each is the conjugate of the one before

  /** With one before the sector, and two from its end on. */
  ITK_OPTICS_POINTWISE int
  Rows() const
  {
    return angles > 0 ? angles + 3 : 1;
  }

  ITK_OPTICS_POINTWISE Complex *
  Band(int band) const
  {
    return values + static_cast<std::ptrdiff_t>(band) * Rows() * radii;
  }

  /** The nodes to a cycle per millimetre. */
  ITK_OPTICS_POINTWISE float
  Density(int band) const
  {
    const float period = wavelengths[band] * fNumber;
    return static_cast<float>(radii - 1) * (period * highest > 1 ? period : 1 / highest);
  }

  /** How far a node's frequency shears the pupil, in its radii. */
  ITK_OPTICS_POINTWISE float
  ShearOf(int band, int radius) const
  {
    return 2 * wavelengths[band] * fNumber * static_cast<float>(radius) / Density(band);
  }

  /** The direction of that shear. */
  ITK_OPTICS_POINTWISE Complex
  DirectionOf(int row) const
  {
    return PhaseFactor(angles > 0 ? (row - 1.0) / angles / sectors : 0.0);
  }

  /** Lagrange's weights of four nodes, at x from the first. */
  static ITK_OPTICS_POINTWISE std::array<float, 4>
                              Cubic(float x)
  {
    const float near = x * (x - 1);
    const float far = (x - 2) * (x - 3);
    return { far * (x - 1) * (-1.f / 6), far * x * 0.5f, near * (x - 3) * -0.5f, near * (x - 2) * (1.f / 6) };
  }

  /** Of a table without angles, at a frequency times the Density. Beyond the cut-off it is the last node, zero. */
  ITK_OPTICS_POINTWISE float
  Radial(const Complex * nodes, float place) const
  {
    const auto  last = static_cast<float>(radii - 1);
    const float within = place < last ? place : last;
    const int   first = Clamped(static_cast<int>(within) - 1, 0, radii - 4);
    const auto  weights = Cubic(within - static_cast<float>(first));
    return weights[0] * nodes[first].re + weights[1] * nodes[first + 1].re + weights[2] * nodes[first + 2].re +
           weights[3] * nodes[first + 3].re;
  }

  /** The four by four nodes round a frequency. */
  struct Stencil
  {
    int   first;
    float outward; ///< the frequency's place from that node
    float around;
    float sign; ///< of the imaginary part
  };

  /** In a table with angles. Vectorises. */
  ITK_OPTICS_POINTWISE Stencil
  StencilAt(float density, float fx, float fy) const
  {
    const auto  last = static_cast<float>(radii - 1);
    const float place = density * sqrtf(fx * fx + fy * fy);
    const float within = place < last ? place : last;
    const int   radius = Clamped(static_cast<int>(within) - 1, 0, radii - 4);
    const float turned = TurnsOf({ fx, fy }) * static_cast<float>(sectors);
    const int   sector = static_cast<int>(turned) - (turned < 0 ? 1 : 0);
    const float across = (turned - static_cast<float>(sector)) * static_cast<float>(angles);
    const int   row = Clamped(static_cast<int>(across), 0, angles - 1);
    return { row * radii + radius,
             within - static_cast<float>(radius),
             across - static_cast<float>(row - 1),
             (sector & 1) == 0 ? 1.f : -1.f };
  }

  ITK_OPTICS_POINTWISE Complex
  At(int band, float fx, float fy) const
  {
    if (angles == 0)
    {
      return { Radial(Band(band), Density(band) * sqrtf(fx * fx + fy * fy)), 0 };
    }
    const Stencil   stencil = StencilAt(Density(band), fx, fy);
    const auto      outward = Cubic(stencil.outward);
    const auto      around = Cubic(stencil.around);
    const Complex * nodes = Band(band) + stencil.first;
    Complex         sum{};
    ITK_OPTICS_UNROLL
    for (int i = 0; i < 4; ++i, nodes += radii)
    {
      sum = sum +
            (nodes[0] * outward[0] + nodes[1] * outward[1] + nodes[2] * outward[2] + nodes[3] * outward[3]) * around[i];
    }
    return { sum.re, sum.im * stencil.sign };
  }
};
} // namespace itk::optics

#endif
