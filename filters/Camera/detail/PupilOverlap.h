// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsPupilOverlap_h
#define itkOpticsPupilOverlap_h

#include "Camera/detail/PolarOtf.h"

namespace itk::optics
{
/** A step over (radius, angle, band) that fills a PolarOtf: the integral of exp(-2 pi i (W(p + s/2) - W(p - s/2)) /
 * lambda) over what two copies of the pupil have in common when they are sheared by s.
 *
 * With u along the shear and v across it, the overlap is a stack of chords. Gauss's rule sums them over v = sin(alpha),
 * which smooths the rim. Along a chord the phase of a wavefront up to order 2 is linear, and has a closed integral; any
 * other takes Gauss's rule again. An obstruction is subtracted from the pupil, which makes three more such integrals.
 *
 * H. H. Hopkins, "The frequency response of a defocused optical system", Proc. R. Soc. A 231, 91, 1955. */
struct IntegrateOverlap
{
  static constexpr int HighestOrder = 8;
  static constexpr int Points = 8; ///< of Gauss's rule

  /** What a panel of that rule follows to 1e-5. */
  static constexpr float CyclesPerPanel = 1.7f;

  /** The least panels across chords whose ends have kinks, as at a polygon's corners. */
  static constexpr int KinkedPanels = 16;

  PolarOtf                                                          otf;
  const float *                                                     focalShifts; ///< of each band
  float                                                             defocus;
  int                                                               order;
  std::array<std::array<float, HighestOrder + 1>, HighestOrder + 1> terms; ///< of y^j x^i, as [j][i]
  float                                                             greatestSlope;
  float                                                             greatestBend;
  float                                                             obstruction;
  int                                                               blades;
  float                                                             apothem;
  Complex                                                           bladeNormal; ///< of the first
  float                                                             openArea;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & node) const
  {
    const int   band = node.position[2];
    const float waves = 1 / otf.wavelengths[band];
    const float length = fminf(otf.ShearOf(band, node.position[0]), 2.f);
    const float tilt = length * (focalShifts[band] - defocus) / (4 * otf.fNumber * otf.fNumber) * waves;
    const Shear shear{ otf.DirectionOf(node.position[1]),
                       length / 2,
                       waves,
                       tilt,
                       fabsf(tilt) + waves * fminf(2 * greatestSlope, length * greatestBend) };
    Complex     sum{};
    for (int part = 0; part < (obstruction > 0 ? 4 : 1); ++part)
    {
      const Complex overlap =
        part == 0 && blades > 0 && order <= 2 ? Trapezoids(shear) : Overlap(shear, part % 2 == 1, part >= 2);
      sum = part == 1 || part == 2 ? sum - overlap : sum + overlap;
    }
    otf.values[node.at] = node.position[0] == 0 ? Complex{ 1, 0 } : sum * (1 / openArea);
  }

private:
  using Lanes = std::array<float, Points>;

  struct Shear
  {
    Complex direction;
    float   half;
    float   waves;  ///< to a millimetre
    float   tilt;   ///< the cycles per unit of u that defocus gives
    float   cycles; ///< the most per unit, of all aberrations
  };

  /** One for each point of a panel. */
  struct Chords
  {
    Lanes v;
    Lanes start;
    Lanes end;
    Lanes weight;
  };

  /** From 0 to 1. */
  static ITK_OPTICS_POINTWISE Lanes
  GaussNodes()
  {
    return { 0.01985507f, 0.10166676f, 0.23723380f, 0.40828268f, 0.59171732f, 0.76276620f, 0.89833324f, 0.98014493f };
  }

  static ITK_OPTICS_POINTWISE Lanes
  GaussWeights()
  {
    return { 0.05061427f, 0.11119052f, 0.15685332f, 0.18134189f, 0.18134189f, 0.15685332f, 0.11119052f, 0.05061427f };
  }

  static ITK_OPTICS_POINTWISE Complex
  Phasor(float turns)
  {
    constexpr float rounder = 0x1.8p23f; // adding it leaves no bits below the point
    return PhaseFactorOfFraction(turns - ((turns + rounder) - rounder));
  }

  /** Of a phase that runs evenly from one value to another. */
  static ITK_OPTICS_POINTWISE Complex
  MeanPhasor(float first, float last)
  {
    const float half = 0.5f * fabsf(last - first) + 1e-12f;
    return Phasor(0.5f * (first + last)) * (Phasor(half).im / (static_cast<float>(2 * Pi) * half));
  }

  /** Longer than any pupil. */
  static ITK_OPTICS_POINTWISE Chords
  Uncut()
  {
    return { {}, { -4, -4, -4, -4, -4, -4, -4, -4 }, { 4, 4, 4, 4, 4, 4, 4, 4 }, {} };
  }

  /** Horner's rule, from the term x^VI y^VJ on. */
  template <int VOrder, int VJ = 0, int VI = 0>
  ITK_OPTICS_POINTWISE float
  Path(float x, float y) const
  {
    float sum = terms[VJ][VI];
    if constexpr (VI + VJ < VOrder)
    {
      sum += x * Path<VOrder, VJ, VI + 1>(x, y);
      if constexpr (VI == 0)
      {
        sum += y * Path<VOrder, VJ + 1, 0>(x, y);
      }
    }
    return sum;
  }

  template <int VOrder>
  ITK_OPTICS_POINTWISE float
  Turns(const Shear & shear, float u, float v) const
  {
    const Complex ahead = Complex{ u + shear.half, v } * shear.direction;
    const Complex behind = Complex{ u - shear.half, v } * shear.direction;
    return (Path<VOrder>(behind.re, behind.im) - Path<VOrder>(ahead.re, ahead.im)) * shear.waves - shear.tilt * u;
  }

  ITK_OPTICS_POINTWISE void
  AddLinear(const Shear & shear, const Chords & chords, Lanes & real, Lanes & imaginary) const
  {
    for (int i = 0; i < Points; ++i)
    {
      const Complex value =
        MeanPhasor(Turns<2>(shear, chords.start[i], chords.v[i]), Turns<2>(shear, chords.end[i], chords.v[i])) *
        chords.weight[i];
      real[i] += value.re;
      imaginary[i] += value.im;
    }
  }

  template <int VOrder>
  ITK_OPTICS_POINTWISE void
  AddCurved(const Shear & shear, const Chords & chords, Lanes & real, Lanes & imaginary) const
  {
    float longest = 0;
    for (int i = 0; i < Points; ++i)
    {
      longest = chords.end[i] - chords.start[i] > longest ? chords.end[i] - chords.start[i] : longest;
    }
    const int   panels = static_cast<int>(longest * shear.cycles / CyclesPerPanel + 1.3f);
    const float width = 1 / static_cast<float>(panels);
    for (int point = 0; point < (longest > 0 ? panels * Points : 0); ++point)
    {
      const int   panel = point / Points;
      const float along = (static_cast<float>(panel) + GaussNodes()[point % Points]) * width;
      const float weight = GaussWeights()[point % Points] * width;
      for (int i = 0; i < Points; ++i)
      {
        const float   u = chords.start[i] + along * (chords.end[i] - chords.start[i]);
        const Complex value = Phasor(Turns<VOrder>(shear, u, chords.v[i])) * (weight * chords.weight[i]);
        real[i] += value.re;
        imaginary[i] += value.im;
      }
    }
  }

  /** Shortens the chords to the obstruction or to the iris, whose centre is at u = `centre`. */
  ITK_OPTICS_POINTWISE void
  Cut(const Shear & shear, bool isObstruction, float centre, Chords & chords) const
  {
    const auto within = [&](int i, float start, float end) {
      chords.start[i] = start > chords.start[i] ? start : chords.start[i];
      chords.end[i] = end < chords.end[i] ? end : chords.end[i];
    };
    if (isObstruction || blades == 0)
    {
      const float radius = isObstruction ? obstruction : 1.f;
      for (int i = 0; i < Points; ++i)
      {
        const float half = sqrtf(fabsf((radius - chords.v[i]) * (radius + chords.v[i])));
        within(i, centre - half, centre + half);
      }
      return;
    }
    const Complex turn = PhaseFactorOfFraction(1 / static_cast<float>(blades));
    Complex       normal = bladeNormal * Conjugate(shear.direction);
    for (int blade = 0; blade < blades; ++blade, normal = normal * turn)
    {
      const float inverse = 1 / (fabsf(normal.re) > 1e-6f ? normal.re : 1e-6f);
      for (int i = 0; i < Points; ++i)
      {
        const float u = centre + (apothem - normal.im * chords.v[i]) * inverse;
        within(i, inverse < 0 ? u : -4.f, inverse < 0 ? 4.f : u);
      }
    }
  }

  /** The least v beyond `after` at which the iris has a corner, or 2; and the greatest of all. */
  ITK_OPTICS_POINTWISE std::array<float, 2>
                       CornersAfter(const Shear & shear, float after) const
  {
    const Complex        turn = PhaseFactorOfFraction(0.5f / static_cast<float>(blades));
    Complex              corner = bladeNormal * Conjugate(shear.direction) * turn;
    std::array<float, 2> found{ 2, 0 };
    for (int blade = 0; blade < blades; ++blade, corner = corner * (turn * turn))
    {
      found[0] = corner.im > after && corner.im < found[0] ? corner.im : found[0];
      found[1] = corner.im > found[1] ? corner.im : found[1];
    }
    return found;
  }

  /** Of two irises under a linear phase. From corner to corner the overlap is a trapezoid, whose integral is that along
   * its right side less that along its left, over the phase's slope. */
  ITK_OPTICS_POINTWISE Complex
  Trapezoids(const Shear & shear) const
  {
    // A lesser slope would leave that difference to rounding. Turning the phase this much about a chord's middle costs
    // under 1e-4.
    constexpr float leastSlope = 0.003f;
    const float     own = Turns<2>(shear, 0.5f, 0) - Turns<2>(shear, -0.5f, 0);
    const float     slope = fabsf(own) < leastSlope ? leastSlope : own;
    Complex         sum{};
    float           low = CornersAfter(shear, -2)[0];
    float           high = CornersAfter(shear, low + 1e-6f)[0];
    while (high < 2)
    {
      Chords chords = Uncut();
      for (int i = 0; i < Points; ++i)
      {
        chords.v[i] = low + (high - low) * (i == 0 ? 0.25f : 0.75f);
      }
      Cut(shear, false, -shear.half, chords);
      Cut(shear, false, shear.half, chords);
      const auto along = [](const Lanes & ends, float share) {
        return ends[0] + (ends[1] - ends[0]) * (2 * share - 0.5f);
      };
      const auto  length = [&](float share) { return along(chords.end, share) - along(chords.start, share); };
      const float first = length(0) < 0 ? length(0) / (length(0) - length(1)) : 0.f;
      const float last = length(1) < 0 ? length(0) / (length(0) - length(1)) : 1.f;
      if (length(0) > 0 || length(1) > 0)
      {
        const auto phase = [&](float share, float side) {
          const float middle = along(chords.start, share) + 0.5f * length(share);
          return Turns<2>(shear, middle, low + (high - low) * share) + side * slope * length(share);
        };
        const Complex sides =
          MeanPhasor(phase(first, 0.5f), phase(last, 0.5f)) - MeanPhasor(phase(first, -0.5f), phase(last, -0.5f));
        sum = sum + sides * ((last - first) * (high - low));
      }
      low = high;
      high = CornersAfter(shear, low + 1e-6f)[0];
    }
    return sum * Complex{ 0, -1 / (static_cast<float>(2 * Pi) * slope) };
  }

  /** Of the iris or its obstruction in the one copy, and either of them in the other. */
  ITK_OPTICS_POINTWISE Complex
  Overlap(const Shear & shear, bool isFirstObstruction, bool isSecondObstruction) const
  {
    const bool  isInner = isFirstObstruction || isSecondObstruction;
    const bool  isOfEqualDiscs = isInner ? isFirstObstruction == isSecondObstruction : blades == 0;
    const float radius = isInner ? obstruction : 1.f;
    const auto  span = isInner || blades == 0 ? std::array{ -radius, radius } : CornersAfter(shear, -2);
    const float middle = 0.5f * (span[1] + span[0]);
    const float reach = 0.5f * (span[1] - span[0]);
    const float sweep = isOfEqualDiscs ? 2 * acosf(fminf(shear.half / radius, 1.f)) : static_cast<float>(Pi);
    const int   least = isOfEqualDiscs ? 2 : KinkedPanels;
    const int   panels = least + static_cast<int>(sweep * reach * shear.cycles / CyclesPerPanel);
    const float width = sweep / static_cast<float>(panels);
    Lanes       real{};
    Lanes       imaginary{};
    for (int panel = 0; panel < panels; ++panel)
    {
      Chords chords = Uncut();
      for (int i = 0; i < Points; ++i)
      {
        const float   alpha = (static_cast<float>(panel) + GaussNodes()[i]) * width - 0.5f * sweep;
        const Complex rim = PhaseFactorOfHalfAngle(0.5f * alpha);
        chords.v[i] = middle + reach * rim.im;
        chords.weight[i] = GaussWeights()[i] * width * reach * rim.re;
      }
      Cut(shear, isFirstObstruction, -shear.half, chords);
      Cut(shear, isSecondObstruction, shear.half, chords);
      for (int i = 0; i < Points; ++i)
      {
        const bool isOpen = chords.end[i] > chords.start[i];
        chords.start[i] = isOpen ? chords.start[i] : 0.f;
        chords.end[i] = isOpen ? chords.end[i] : 0.f;
        chords.weight[i] *= chords.end[i] - chords.start[i];
      }
      if (order <= 2)
      {
        AddLinear(shear, chords, real, imaginary);
      }
      else
      {
        order <= 4 ? AddCurved<4>(shear, chords, real, imaginary)
                   : AddCurved<HighestOrder>(shear, chords, real, imaginary);
      }
    }
    Complex sum{};
    for (int i = 0; i < Points; ++i)
    {
      sum = sum + Complex{ real[i], imaginary[i] };
    }
    return sum;
  }
};
} // namespace itk::optics

#endif
