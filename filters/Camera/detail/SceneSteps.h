// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsSceneSteps_h
#define itkOpticsSceneSteps_h

#include "Core/detail/Lattice.h"
#include "Core/detail/Plane.h"

/** The steps that all camera models share. Their lattices are (x, y, band) unless they say otherwise. */
namespace itk::optics
{
ITK_OPTICS_POINTWISE int
Clamped(int value, int least, int most)
{
  const int raised = value < least ? least : value;
  return raised > most ? most : raised;
}

/** Some bands of a scene, as the irradiance that a perfect lens would make of them. */
struct SceneBands
{
  const float *        pixels;
  int                  width;
  int                  height;
  int                  count;
  const float *        gains;       ///< of each band
  std::array<float, 2> slope;       ///< the tangent of the field angle per pixel; zero for no fall-off
  const float *        fills;       ///< of each band, outside the scene; null for zero
  bool                 repeatsEdge; ///< in place of the fills
  bool                 isShared{};  ///< the pixels of one band serve all

  ITK_OPTICS_POINTWISE const float *
  Row(int band, int y) const
  {
    return pixels + (static_cast<std::ptrdiff_t>(isShared ? 0 : band) * height + y) * width;
  }

  /** The fourth power of the field angle's cosine. */
  ITK_OPTICS_POINTWISE float
  FallOff(int x, int y) const
  {
    const float across = static_cast<float>(2 * x + 1 - width) * (0.5f * slope[0]);
    const float down = static_cast<float>(2 * y + 1 - height) * (0.5f * slope[1]);
    const float secantSquared = 1 + down * down + across * across;
#ifdef __CUDA_ARCH__
    return __fdividef(1.f, secantSquared * secantSquared);
#else
    return 1 / (secantSquared * secantSquared);
#endif
  }

  ITK_OPTICS_POINTWISE float
  Inside(int band, int x, int y) const
  {
    return Row(band, y)[x] * gains[band] * FallOff(x, y);
  }

  ITK_OPTICS_POINTWISE float
  Fill(int band) const
  {
    return fills ? fills[band] : 0.f;
  }

  /** Anywhere, outside the scene too. */
  ITK_OPTICS_POINTWISE float
  At(int band, int x, int y) const
  {
    const int nearX = Clamped(x, 0, width - 1);
    const int nearY = Clamped(y, 0, height - 1);
    return repeatsEdge || (x == nearX && y == nearY) ? Inside(band, nearX, nearY) : Fill(band);
  }
};

struct ToFloat
{
  Plane   from;
  float * to;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & pixel) const
  {
    to[pixel.at] = from.Read(pixel.position[0], pixel.position[1]).re;
  }
};

struct Irradiate
{
  SceneBands scene;
  float *    irradiance;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & pixel) const
  {
    irradiance[pixel.at] = scene.Inside(pixel.position[2], pixel.position[0], pixel.position[1]);
  }
};

/** The base of row steps that add in double: squares of photon counts overflow a float. */
struct WideSums
{
  using Sum = double;

  static ITK_OPTICS_POINTWISE Sum
  Merge(Sum a, Sum b)
  {
    return a + b;
  }
};

/** A row step over the rows of all bands. */
struct SumSceneRows : WideSums
{
  SceneBands scene;
  double *   sums;

  ITK_OPTICS_POINTWISE Sum
  Gather(int row, const Team & team) const
  {
    double sum = 0;
    for (int x = team.member; x < scene.width; x += team.size)
    {
      sum += scene.Inside(row / scene.height, x, row % scene.height);
    }
    return sum;
  }

  ITK_OPTICS_POINTWISE void
  Finish(int row, Sum sum) const
  {
    sums[row] = sum;
  }
};

/** Over bands: the mean from the sums of rows or, without them, the first pixel. */
struct FindFills
{
  SceneBands     scene;
  const double * rowSums;
  float *        fills;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & band) const
  {
    double sum = 0;
    for (int y = 0; rowSums && y < scene.height; ++y)
    {
      sum += rowSums[band.at * scene.height + y];
    }
    fills[band.at] = rowSums ? static_cast<float>(sum / scene.width / scene.height) : scene.Inside(band.at, 0, 0);
  }
};
} // namespace itk::optics

#endif
