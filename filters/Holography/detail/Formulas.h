// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsFormulas_h
#define itkOpticsFormulas_h

#include "Core/detail/Plane.h"

#include <cfloat>

/** The pointwise formulas of holography, for the CPU and the CUDA kernels alike. */
namespace itk::optics
{
/** The signed frequency of FFT bin `i`, in bins. */
ITK_OPTICS_POINTWISE int
SignedBin(int i, int length)
{
  return i < (length + 1) / 2 ? i : i - length;
}

/** scale exp(2 pi i (quadratic m^2 + linear m + constant)) along one axis, and zero where |m - middle| > limit. */
struct Chirp
{
  int    length{};
  bool   spectral{}; ///< m is the signed bin; otherwise it counts from the sample length / 2
  double quadratic{};
  double linear{};
  double constant{};
  double limit{ DBL_MAX };
  float  scale{ 1 };
  double middle{};

  ITK_OPTICS_POINTWISE Complex
  operator()(int i) const
  {
    const double m = spectral ? SignedBin(i, length) : i - length / 2;
    return PhaseFactor((quadratic * m + linear) * m + constant) * (fabs(m - middle) <= limit ? scale : 0.f);
  }

  bool
  operator==(const Chirp & other) const
  {
    return length == other.length && spectral == other.spectral && quadratic == other.quadratic &&
           linear == other.linear && constant == other.constant && limit == other.limit && scale == other.scale &&
           middle == other.middle;
  }
};

/** The transfer function of free space, exp(2 pi i waves (sqrt(1 - sx^2 - sy^2) - 1)), with s = wavelength x frequency.
 * Evanescent waves decay in both directions, since undoing their decay would amplify noise without bound. */
struct AngularTransfer
{
  int    width{};
  int    height{};
  double stepX{}; ///< sx of one bin
  double stepY{};
  double waves{};  ///< the distance in wavelengths
  int    limitX{}; ///< the highest bin that passes
  int    limitY{};
  float  scale{};
  bool   evanescent{}; ///< whether any bin is

  ITK_OPTICS_POINTWISE float
  Passed(int binX, int binY) const
  {
    const float passX = (binX < 0 ? -binX : binX) <= limitX ? scale : 0.f;
    return (binY < 0 ? -binY : binY) <= limitY ? passX : 0.f;
  }

  template <bool VEvanescent>
  ITK_OPTICS_POINTWISE Complex
  At(int x, int y) const
  {
    const int    binX = SignedBin(x, width);
    const int    binY = SignedBin(y, height);
    const double sx = stepX * binX;
    const double sy = stepY * binY;
    const double square = 1 - sx * sx - sy * sy;
    const double root = sqrt(fabs(square));
    const float  pass = Passed(binX, binY);
    if constexpr (VEvanescent)
    {
      const double real = square < 0 ? 0 : root;
      return PhaseFactor(waves * (real - 1)) * (pass * Decay(static_cast<float>(2 * Pi * fabs(waves) * (root - real))));
    }
    else
    {
      return PhaseFactor(waves * (root - 1)) * pass;
    }
  }
};

/** The intensities at the two ranks that automatic thresholds use. */
struct IntensityRange
{
  float low;
  float high;
};

/** Eqs. 7-9 of the paper, scaled to 8 bits. */
struct DisplayMap
{
  float gamma{ 0.5f };
  float lower{ NAN }; ///< NaN is automatic
  float upper{ NAN };
  float scale{}; ///< set by Resolved

  ITK_OPTICS_POINTWISE float
  Brightness(float intensity) const
  {
    if (gamma == 0.5f)
    {
      return sqrtf(intensity);
    }
#ifdef __CUDA_ARCH__
    return gamma == 1.f ? intensity : __powf(intensity, gamma);
#else
    return gamma == 1.f ? intensity : powf(intensity, gamma);
#endif
  }

  /** The map with the automatic thresholds filled in, ready to use. */
  ITK_OPTICS_POINTWISE DisplayMap
  Resolved(const IntensityRange & range) const
  {
    DisplayMap map = *this;
    if (std::isnan(upper))
    {
      // Always above the lower one, so that the pair can be set again. fmaxf passes over NaN.
      map.upper = fmaxf(Brightness(range.high), fmaxf(1.001f * lower, 1e-30f));
    }
    if (std::isnan(lower))
    {
      // The bound keeps a uniform field from showing its rounding noise at full contrast.
      map.lower = fminf(Brightness(range.low), 0.999f * map.upper);
    }
    map.scale = 255.f / fmaxf(map.upper - map.lower, 1e-36f);
    return map;
  }

  /** NaN is black. */
  ITK_OPTICS_POINTWISE std::uint8_t
                       Grey(float brightness) const
  {
    const float grey = (brightness - lower) * scale + 0.5f;
#ifdef __CUDA_ARCH__
    return static_cast<std::uint8_t>(fminf(fmaxf(grey, 0.f), 255.f));
#else
    // Saturating, in the form that x86 has vector instructions for.
    const float positive = grey > 0.f ? grey : 0.f;
    return static_cast<std::uint8_t>(static_cast<int>(positive < 255.f ? positive : 255.f));
#endif
  }

  ITK_OPTICS_POINTWISE std::uint8_t
                       operator()(const Complex & value) const
  {
    return Grey(Brightness(Intensity(value)));
  }
};

/** The pixels from which automatic thresholds are taken: all of a small image, and a low-discrepancy set of a large
 * one, which no fringe pattern can lock on to as it would on to a grid. */
struct RangeSample
{
  static constexpr int MostPixels = 1 << 16;

  Plane field;

  ITK_OPTICS_POINTWISE bool
  IsWhole() const
  {
    return static_cast<std::int64_t>(field.width) * field.height <= MostPixels;
  }

  ITK_OPTICS_POINTWISE int
  Count() const
  {
    return IsWhole() ? field.width * field.height : MostPixels;
  }

  /** How many values lie below the low rank, and as many above the high one: 0.1 %. */
  ITK_OPTICS_POINTWISE int
  Tail() const
  {
    return Count() / 1000;
  }

  /** The intensity of sample `i`. NaN counts as zero. */
  ITK_OPTICS_POINTWISE float
  operator()(int i) const
  {
    // Steps of 2^32 over the plastic number and over its square.
    const std::uint32_t u = static_cast<std::uint32_t>(i) * 3242174889U;
    const std::uint32_t v = static_cast<std::uint32_t>(i) * 2447445413U;
    const int           x = IsWhole() ? i % field.width : static_cast<int>(std::uint64_t{ u } * field.width >> 32);
    const int           y = IsWhole() ? i / field.width : static_cast<int>(std::uint64_t{ v } * field.height >> 32);
    const float         intensity = Intensity(field.Row<Complex>(y)[x]);
    return intensity > 0.f ? intensity : 0.f;
  }
};

/** Eq. 5 of the paper: `window` placed at (left, top) on zeros, times a linear phase. */
struct TiltedWindow
{
  Plane  window;
  int    left{};
  int    top{};
  double turnsPerColumn{};
  double turnsPerRow{};
  double turnsAtCorner{};

  ITK_OPTICS_POINTWISE Complex
  operator()(int x, int y) const
  {
    const int column = x - left;
    const int row = y - top;
    if (column < 0 || row < 0 || column >= window.width || row >= window.height)
    {
      return { 0.f, 0.f };
    }
    return window.Read(column, row) * PhaseFactor(turnsAtCorner + turnsPerColumn * column + turnsPerRow * row);
  }
};
} // namespace itk::optics

#endif
