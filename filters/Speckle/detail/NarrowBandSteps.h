// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsNarrowBandSteps_h
#define itkOpticsNarrowBandSteps_h

#include "Speckle/detail/Tiles.h"

/** Speckle deconvolution (C. U. Keller and O. von der Luehe, A&A 261, 321, 1992). A narrow band N and a broad band B
 * that are exposed together have the same point-spread functions, so the narrow band's object is the broad band's times
 * <N B*> / <|B|^2>. */
namespace itk::optics
{
/** Over bins and tiles: adds a chunk to the sums of N B*. Zero frequency gets the sum of N. */
struct SumCrossPower
{
  HalfPlane       plane;
  Chunk           chunk;
  const Complex * narrow;
  const Complex * broad;
  Moments *       sums;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & item) const
  {
    const int bin = item.position[0];
    Complex   sum = chunk.first > 0 ? sums[item.at].aligned : Complex{};
    for (int square = item.position[1] * chunk.count; square < (item.position[1] + 1) * chunk.count; ++square)
    {
      sum =
        sum + plane.Nth(narrow, square)[bin] * (bin > 0 ? Conjugate(plane.Nth(broad, square)[bin]) : Complex{ 1, 0 });
    }
    sums[item.at] = { sum, 0, 0 };
  }
};

/** Over bins and tiles: divides those sums by the broad band's modulus, which leaves their noise white, and gives them
 * the phases that were restored. */
struct ProjectCrossPower
{
  int             frames;
  const Moments * broad;
  const Complex * restored;
  Moments *       sums;
  Complex *       narrow;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & item) const
  {
    const float share = 1 / static_cast<float>(frames);
    Complex &   sum = sums[item.at].aligned;
    if (item.position[0] > 0)
    {
      sum = sum * (1 / sqrtf(broad[item.at].power * share + 1e-30f));
    }
    narrow[item.at] = sum * restored[item.at] * (share / sqrtf(Intensity(restored[item.at]) + 1e-30f));
  }
};
} // namespace itk::optics

#endif
