// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsSweepSteps_h
#define itkOpticsSweepSteps_h

#include "Core/detail/Lattice.h"

namespace itk::optics
{
/** The greatest intensity that a pixel has had in a sweep, and the plane in which it had it. */
struct Brightest
{
  float intensity;
  float plane;
};

struct KeepBrightest
{
  const Complex * field;
  float           plane; ///< from 0
  Brightest *     brightest;

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & pixel) const
  {
    const Brightest before = brightest[pixel.at];
    const float     intensity = Intensity(field[pixel.at]);
    const bool      replaces = plane == 0 || intensity > before.intensity;
    brightest[pixel.at] = { replaces ? intensity : before.intensity, replaces ? plane : before.plane };
  }
};
} // namespace itk::optics

#endif
