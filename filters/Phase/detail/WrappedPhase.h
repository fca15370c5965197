// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsWrappedPhase_h
#define itkOpticsWrappedPhase_h

#include "Core/detail/Lattice.h"
#include "Core/detail/Plane.h"

#include <limits>

/** The steps that read a wrapped phase and look at it. Phase is held in turns, so that wrapping is exact, and a masked
 * pixel is NaN, which makes every comparison across it false. */
namespace itk::optics
{
constexpr float Masked = std::numeric_limits<float>::quiet_NaN();
constexpr float RadiansPerTurn = static_cast<float>(2 * Pi);

ITK_OPTICS_POINTWISE bool
IsValid(float value)
{
  return fabsf(value) <= std::numeric_limits<float>::max();
}

/** To -1/2..1/2. Halves stay as they are, so a step back is always minus the step forth. */
ITK_OPTICS_POINTWISE float
Wrap(float turns)
{
  return turns - rintf(turns);
}

/** The charge of the loop from a site along one axis, then the other, and back: -1, 0 or 1, or NaN if it is masked. */
template <int VAxes>
ITK_OPTICS_POINTWISE float
Charge(const float * phase, const Site<VAxes> & site, int first, int second)
{
  const float a = phase[site.at];
  const float b = phase[site.next[first]];
  const float c = phase[site.next[first] + (site.next[second] - site.at)];
  const float d = phase[site.next[second]];
  return rintf(a - b) + rintf(b - c) + rintf(c - d) + rintf(d - a);
}

/** How many of the loops that start at a site have a charge. */
template <int VAxes>
ITK_OPTICS_POINTWISE float
Residues(const float * phase, const Site<VAxes> & site)
{
  const auto charged = [&](int first, int second) { return fabsf(Charge(phase, site, first, second)) > 0 ? 1.f : 0.f; };
  if constexpr (VAxes == 3)
  {
    return charged(0, 1) + charged(0, 2) + charged(1, 2);
  }
  return charged(0, 1);
}

/** Reads the input, the mask and the weights, whatever their pixel types. */
struct LoadPhase : Maximizing
{
  enum Term : std::uint8_t
  {
    Reach, ///< how far from `middle` the input goes, in turns
    GreatestWeight,
    HasBadWeight,
    InverseOfLeastWeight ///< of those that are not zero
  };

  Plane   input;
  Plane   mask;    ///< optional
  Plane   weights; ///< optional
  double  zero;
  double  middle; ///< of the allowed values, in turns
  double  turnsPerUnit;
  float * phase;
  float * weight; ///< optional

  ITK_OPTICS_POINTWISE Terms
  operator()(const Pixel & pixel) const
  {
    const Complex value = input.Read(pixel.at, 0);
    const float   given = weights.data ? weights.Read(pixel.at, 0).re : 1.f;
    bool          valid = IsValid(value.re) && IsValid(value.im) && !std::isnan(given);
    valid = valid && (!mask.data || fabsf(mask.Read(pixel.at, 0).re) > 0);
    double turns = (value.re - zero) * turnsPerUnit;
    if (IsComplex(input.type))
    {
      valid = valid && (value.re != 0 || value.im != 0);
      turns = TurnsOf(value);
    }
    phase[pixel.at] = valid ? static_cast<float>(turns - rint(turns)) : Masked;
    if (weight)
    {
      weight[pixel.at] = valid ? given : 0.f;
    }
    if (!valid)
    {
      return {};
    }
    return { static_cast<float>(fabs(turns - middle)),
             given,
             given < 0 || !IsValid(given) ? 1.f : 0.f,
             given > 0 ? 1 / given : 0.f };
  }
};

/** Writes each loop's charge, or in a volume the number of charged loops, and counts them. */
struct MapResidues : Summing
{
  const float * phase;
  float *       map;

  template <int VAxes>
  ITK_OPTICS_POINTWISE Terms
  operator()(const Site<VAxes> & site) const
  {
    const float count = Residues(phase, site);
    map[site.at] = VAxes == 2 && count > 0 ? Charge(phase, site, 0, 1) : count;
    return { count };
  }
};

/** 1 / (1 + v / 0.1)^2, with v the variance of the wrapped differences round a pixel, in square radians and summed over
 * the axes. */
struct WeighByQuality
{
  Lattice       lattice;
  const float * phase;
  float *       weight;
  const float * factor; ///< optional; may be `weight`

  template <int VAxes>
  ITK_OPTICS_POINTWISE void
  operator()(const Site<VAxes> & site) const
  {
    float variance = 0;
    int   stride = 1;
    for (int axis = 0; axis < VAxes; stride *= lattice.size[axis++])
    {
      variance += Variance(site, axis, stride);
    }
    const float root = 1 / (1 + variance * (RadiansPerTurn * RadiansPerTurn / 0.1f));
    weight[site.at] = IsValid(phase[site.at]) ? root * root * (factor ? factor[site.at] : 1.f) : 0.f;
  }

  /** Of the forward differences along `axis` at the 3 x 3 (x 3) pixels round `pixel`. */
  ITK_OPTICS_POINTWISE float
  Variance(const Pixel & pixel, int axis, int stride) const
  {
    const auto first = [&](int i) { return pixel.position[i] > 0 ? pixel.position[i] - 1 : 0; };
    const auto end = [&](int i) {
      const int side = lattice.size[i] - (i == axis ? 1 : 0);
      return pixel.position[i] + 2 < side ? pixel.position[i] + 2 : side;
    };
    float count = 0;
    float sum = 0;
    float squares = 0;
    for (int z = first(2); z < end(2); ++z)
    {
      for (int y = first(1); y < end(1); ++y)
      {
        const int row = (z * lattice.size[1] + y) * lattice.size[0];
        for (int at = row + first(0); at < row + end(0); ++at)
        {
          if (const float step = Wrap(phase[at + stride] - phase[at]); IsValid(step))
          {
            count += 1;
            sum += step;
            squares += step * step;
          }
        }
      }
    }
    return count > 0 ? fmaxf(squares - sum * sum / count, 0.f) / count : 0.f;
  }
};

template <typename TPixel>
struct Scale
{
  const TPixel * source;
  double         factor;
  float *        target;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & pixel) const
  {
    target[pixel.at] = static_cast<float>(static_cast<float>(source[pixel.at]) * factor);
  }
};

/** The same for the pixels that cameras do not have. It does not vectorise. */
struct ScaleAny
{
  Plane   source;
  double  factor;
  float * target;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & pixel) const
  {
    target[pixel.at] = static_cast<float>(source.Read(pixel.at, 0).re * factor);
  }
};

/** Writes the values of a real image, or a quantity of a field, with `fill` in place of NaN. */
struct TakeQuantity : Summing
{
  enum Term : std::uint8_t
  {
    Masked,
    Sum
  };

  enum class Kind : std::uint8_t
  {
    Value,
    Amplitude,
    Intensity,
    Phase
  };

  Plane source; ///< float or complex
  Kind  kind;
  float fill;
  Plane target; ///< optional; complex for the values of a field

  ITK_OPTICS_POINTWISE Terms
  operator()(const Pixel & pixel) const
  {
    const Complex value =
      IsComplex(source.type) ? source.Row<Complex>(0)[pixel.at] : Complex{ source.Row<float>(0)[pixel.at], 0 };
    const bool isMasked = std::isnan(value.re);
    // In double, the squares neither overflow nor need the care that makes hypot slow.
    const double square = double{ value.re } * value.re + double{ value.im } * value.im;
    float        result = kind == Kind::Phase ? atan2f(value.im, value.re) : value.re;
    result = kind == Kind::Intensity ? static_cast<float>(square) : result;
    result = kind == Kind::Amplitude ? static_cast<float>(sqrt(square)) : result;
    result = isMasked ? fill : result;
    if (target.data && IsComplex(target.type))
    {
      target.Row<Complex>(0)[pixel.at] = { result, isMasked ? 0 : value.im };
    }
    else if (target.data)
    {
      target.Row<float>(0)[pixel.at] = result;
    }
    return { isMasked ? 1.f : 0.f, result };
  }
};

struct Fill
{
  float * target;
  float   value;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & pixel) const
  {
    target[pixel.at] = value;
  }
};
} // namespace itk::optics

#endif
