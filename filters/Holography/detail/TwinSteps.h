// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsTwinSteps_h
#define itkOpticsTwinSteps_h

#include "Core/detail/Lattice.h"
#include "Core/detail/Plane.h"

/** The two halves of an iteration of twin-image removal. They run over a window that may be larger than the frame. */
namespace itk::optics
{
/** Lays out the frame's amplitude, with -1 where nothing was measured, and takes it as the first field. */
struct StartFromFrame
{
  Plane              frame;
  std::array<int, 2> corner; ///< of the frame in the window
  const Complex *    mean;   ///< of the frame
  float *            measured;
  Complex *          field;
  Complex *          previous;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & pixel) const
  {
    const int   x = pixel.position[0] - corner[0];
    const int   y = pixel.position[1] - corner[1];
    const bool  isSeen = x >= 0 && y >= 0 && x < frame.width && y < frame.height;
    const float amplitude = isSeen ? sqrtf(fmaxf(frame.Read(x, y).re / mean->re, 0.f)) : 1.f;
    measured[pixel.at] = isSeen ? amplitude : -1.f;
    field[pixel.at] = previous[pixel.at] = { amplitude, 0.f };
  }
};

/** The amplitude of the illumination, from the totals of ConstrainObject. */
ITK_OPTICS_POINTWISE float
IlluminationOf(const Totals & totals)
{
  return static_cast<float>(totals[1]) / static_cast<float>(totals[0]);
}

/** In the object's plane: divides by the illumination, and applies what is known of the transmittance. Its totals hold
 * the next estimate of the illumination, which is the amplitude that most pixels have. */
struct ConstrainObject : Summing
{
  enum class Rule : std::uint8_t
  {
    None,
    Absorbing,
    NonNegativePhase
  };

  /** Pixels further from the illumination than this fraction of it hardly count for its estimate. */
  static constexpr float Reach = 0.1f;

  /** What lies beside the frame is barely measured, and would grow without bound unless it faded like this. */
  static constexpr float KeptBesideFrame = 0.9f;

  Complex *          field;
  const Totals *     illumination; ///< the last totals
  Rule               rule;
  float              shrinkage;
  Plane              support; ///< UInt8, of the frame's size; it may lack its pixels
  std::array<int, 2> corner;  ///< of the frame in the window

  ITK_OPTICS_POINTWISE Terms
  operator()(const Pixel & pixel) const
  {
    const float   level = IlluminationOf(*illumination);
    const Complex value = field[pixel.at] * (1 / level);
    const float   amplitude = sqrtf(Intensity(value));
    const Complex constrained = rule == Rule::Absorbing ? Absorbing(value, amplitude) : Retarding(value, amplitude);
    const Complex allowed = rule == Rule::None ? value : constrained;
    const float   kept = Kept(pixel);
    field[pixel.at] = { 1 + (allowed.re - 1) * kept, allowed.im * kept };

    const float off = (amplitude - 1) / Reach;
    const float weight = 1 / ((1 + off * off) * (1 + off * off));
    return { weight, weight * amplitude * level };
  }

  /** The part of a pixel's difference from the empty field that its place allows. */
  ITK_OPTICS_POINTWISE float
  Kept(const Pixel & pixel) const
  {
    const auto x = static_cast<unsigned int>(pixel.position[0] - corner[0]);
    const auto y = static_cast<unsigned int>(pixel.position[1] - corner[1]);
    const bool isInFrame =
      x < static_cast<unsigned int>(support.width) && y < static_cast<unsigned int>(support.height);
    if (support.data)
    {
      return isInFrame && support.Row<std::uint8_t>(static_cast<int>(y))[x] != 0 ? 1.f : 0.f;
    }
    return isInFrame ? 1.f : KeptBesideFrame;
  }

  /** What seems to give light is the twin's, and is taken as empty. The phase shrinks towards zero. */
  ITK_OPTICS_POINTWISE Complex
  Absorbing(const Complex & value, float amplitude) const
  {
    const float rest = fabsf(value.im) - shrinkage;
    const float im = copysignf(rest > 0 ? rest : 0.f, value.im);
    return { amplitude > 1 ? 1.f : value.re, amplitude > 1 ? 0.f : im };
  }

  /** No gain and no negative phase. What is left shrinks towards the empty field. */
  ITK_OPTICS_POINTWISE Complex
  Retarding(const Complex & value, float amplitude) const
  {
    const float   gain = 1 / (amplitude > 1 ? amplitude : 1.f);
    const Complex wave{ (value.im < 0 ? amplitude : value.re) * gain - 1, (value.im < 0 ? 0.f : value.im) * gain };
    const float   kept = 1 - shrinkage / (sqrtf(Intensity(wave)) + 1e-12f);
    return wave * (kept > 0 ? kept : 0.f) + Complex{ 1.f, 0.f };
  }
};

/** In the sensor's plane: gives the field the measured amplitude, and goes on past it in the direction of the change.
 */
struct ImposeFrame
{
  const float *  measured;
  const Totals * illumination; ///< that the object was divided by
  float          momentum;
  Complex *      field;
  Complex *      previous;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & pixel) const
  {
    const float   level = IlluminationOf(*illumination);
    const float   amplitude = measured[pixel.at];
    const Complex value = field[pixel.at];
    const Complex next = value * (amplitude < 0 ? level : amplitude / (sqrtf(Intensity(value)) + 1e-12f));
    field[pixel.at] = next + (next - previous[pixel.at]) * momentum;
    previous[pixel.at] = next;
  }
};

/** Cuts the transmittance out of the window. It runs over the frame. */
struct TakeTransmittance
{
  Plane          object;
  const Totals * illumination;
  Complex *      output;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & pixel) const
  {
    const float gain = 1 / IlluminationOf(*illumination);
    output[pixel.at] = object.Row<Complex>(pixel.position[1])[pixel.position[0]] * gain;
  }
};
} // namespace itk::optics

#endif
