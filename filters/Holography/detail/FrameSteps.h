// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsFrameSteps_h
#define itkOpticsFrameSteps_h

#include "Core/detail/Lattice.h"
#include "Core/detail/Plane.h"

/** The steps that turn camera frames into a hologram or a field, and a field into an output. Planes are dense, and of
 * the lattice's size, unless it says otherwise. */
namespace itk::optics
{
/** (frame - dark) / (background - dark), and 1 where the background is not lit. */
struct NormalizeFrame : Summing
{
  enum Term : std::uint8_t
  {
    Unlit
  };

  Plane         frame;
  const float * background; ///< optional
  const float * dark;       ///< optional
  float *       output;

  ITK_OPTICS_POINTWISE Terms
  operator()(const Pixel & pixel) const
  {
    const float offset = dark ? dark[pixel.at] : 0.f;
    const float light = background ? background[pixel.at] - offset : 1.f;
    output[pixel.at] = light > 0 ? (frame.Read(pixel.at, 0).re - offset) / light : 1.f;
    return { light > 0 ? 0.f : 1.f };
  }
};

/** One set of pixels from every frame, spread by the golden ratio, which no fringes share. It runs over (frame,
 * sample). */
struct SampleFrames
{
  Plane   frames; ///< a frame to each row
  float * samples;

  ITK_OPTICS_POINTWISE int
  PixelOf(int sample) const
  {
    const std::uint32_t fraction = static_cast<std::uint32_t>(sample) * 2654435769U;
    return static_cast<int>((std::uint64_t{ fraction } * frames.width) >> 32);
  }

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & sample) const
  {
    samples[sample.at] = frames.Read(PixelOf(sample.position[1]), sample.position[0]).re;
  }
};

struct CombineFrames
{
  Plane           frames; ///< a frame to each row
  const Complex * weights;
  Complex *       field;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & pixel) const
  {
    Complex sum{};
    for (int frame = 0; frame < frames.height; ++frame)
    {
      sum = sum + weights[frame] * frames.Read(pixel.at, frame).re;
    }
    field[pixel.at] = sum;
  }
};

/** The powers of the amplitude, times `scale`, of a plane that need not be dense. */
struct SumMoments : Summing
{
  enum Term : std::uint8_t
  {
    First,
    Second,
    Fourth
  };

  Plane field;
  float scale;

  ITK_OPTICS_POINTWISE Terms
  operator()(const Pixel & pixel) const
  {
    const float intensity = Intensity(field.Read(pixel.position[0], pixel.position[1]) * scale);
    return { sqrtf(intensity), intensity, intensity * intensity };
  }
};

/** Writes a field, or to a real plane its amplitude. */
ITK_OPTICS_POINTWISE void
StoreValue(const Plane & target, int at, const Complex & value)
{
  if (target.type == PixelType::Complex64)
  {
    target.Row<Complex>(0)[at] = value;
  }
  else
  {
    target.Row<float>(0)[at] = sqrtf(Intensity(value));
  }
}

struct StoreField
{
  const Complex * field;
  Plane           target;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & pixel) const
  {
    StoreValue(target, pixel.at, field[pixel.at]);
  }
};

/** From -pi to pi in 256 steps. NaN is black. */
struct MapPhaseToGrey
{
  const Complex * field;
  std::uint8_t *  picture;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & pixel) const
  {
    const float grey = atan2f(field[pixel.at].im, field[pixel.at].re) * static_cast<float>(128 / Pi) + 128;
    picture[pixel.at] = static_cast<std::uint8_t>(fminf(fmaxf(grey, 0.f), 255.f));
  }
};
} // namespace itk::optics

#endif
