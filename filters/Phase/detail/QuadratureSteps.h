// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsQuadratureSteps_h
#define itkOpticsQuadratureSteps_h

#include "Phase/detail/AffineMap.h"
#include "Phase/detail/WrappedPhase.h"

/** The steps from camera frames to a complex field. */
namespace itk::optics
{
/** Where a camera is read for one output pixel, along one axis. */
struct Taps
{
  int   base; ///< the sample at or before the position
  float fraction;
  int   side;

  ITK_OPTICS_POINTWISE
  Taps(double position, int samples)
    : base(static_cast<int>(floor(position + 1e-6))) // a rounding error is no reason to interpolate
    , fraction(position - base > 1e-6 ? static_cast<float>(position - base) : 0.f)
    , side(samples)
  {}

  /** Interpolates read(sample): by Keys' cubic, or linearly where the cubic would reach a masked sample. */
  template <typename TRead>
  ITK_OPTICS_POINTWISE float
  Interpolate(bool cubic, const TRead & read) const
  {
    const auto sample = [&](int offset) {
      const int index = base + offset > 0 ? base + offset : 0;
      return read(index < side ? index : side - 1);
    };
    const float b = sample(0);
    if (fraction == 0)
    {
      return b;
    }
    const float c = sample(1);
    const float linear = b + fraction * (c - b);
    if (!cubic || base < 1 || base + 2 >= side)
    {
      return linear;
    }
    const float bend = (1 - fraction) * (sample(-1) - 2 * b + c) + fraction * (b - 2 * c + sample(2));
    return IsValid(bend) ? linear - 0.5f * fraction * (1 - fraction) * bend : linear;
  }
};

/** One slice of a camera, read through its affine map. */
struct CameraView
{
  const float * pixels;
  AffineMap     map;

  /** NaN where the camera does not see. Its pixels reach half a pitch beyond their centres. */
  ITK_OPTICS_POINTWISE float
  Read(const Lattice & lattice, const Pixel & pixel, bool cubic) const
  {
    const int    width = lattice.size[0];
    const int    height = lattice.size[1];
    const double x = map[0] * pixel.position[0] + map[1] * pixel.position[1] + map[2];
    const double y = map[3] * pixel.position[0] + map[4] * pixel.position[1] + map[5];
    if (x < -0.5 || x > width - 0.5 || y < -0.5 || y > height - 0.5)
    {
      return Masked;
    }
    const Taps alongX(x, width);
    return Taps(y, height).Interpolate(cubic, [&](int row) {
      const int start = (pixel.position[2] * height + row) * width;
      return alongX.Interpolate(cubic, [&](int column) { return pixels[start + column]; });
    });
  }
};

struct AlignCamera
{
  Lattice    lattice;
  CameraView camera;
  bool       cubic;
  float      fill;
  float *    aligned;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & pixel) const
  {
    const float value = camera.Read(lattice, pixel, cubic);
    aligned[pixel.at] = IsValid(value) ? value : fill;
  }
};

/** What the calibration frames say of one camera pixel: its fringe is (mixed - level) x gain. */
struct alignas(8) Response
{
  float level;
  float gain; ///< NaN if the pixel is masked
};

/** Every frame holds the dark level, so M - S - R is short of it once. A missing frame counts as none of its light. */
struct Calibrate
{
  Plane      signal;
  Plane      reference;
  Plane      dark;
  float      saturation;
  Response * response;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & pixel) const
  {
    const float d = dark.data ? dark.Read(pixel.at, 0).re : 0.f;
    const float s = signal.data ? signal.Read(pixel.at, 0).re : d;
    const float r = reference.data ? reference.Read(pixel.at, 0).re : d;
    const float power = reference.data ? r - d : 1.f;
    const bool  usable = power > 0 && r < saturation && s < saturation && d < saturation;
    response[pixel.at] = { s + (r - d), usable ? 1 / sqrtf(power) : Masked };
  }
};

/** On the camera's own pixels, so that its fixed pattern is gone before anything is interpolated. */
struct ExtractFringe
{
  Plane            mixed;
  const Response * response;
  float *          fringe;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & pixel) const
  {
    const Response pixelResponse = response[pixel.at];
    fringe[pixel.at] = (mixed.Read(pixel.at, 0).re - pixelResponse.level) * pixelResponse.gain;
  }
};

/** Aligns the four fringes and sums them with the factors (-i)^n / 4. */
struct SumQuadratures
{
  Lattice                             lattice;
  std::array<CameraView, CameraCount> fringes;
  bool                                cubic;
  Complex *                           field;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & pixel) const
  {
    const auto    read = [&](int camera) { return fringes[camera].Read(lattice, pixel, cubic); };
    const Complex sum{ (read(0) - read(2)) / 4, (read(3) - read(1)) / 4 };
    field[pixel.at] = IsValid(sum.re) && IsValid(sum.im) ? sum : Complex{ Masked, Masked };
  }
};
} // namespace itk::optics

#endif
