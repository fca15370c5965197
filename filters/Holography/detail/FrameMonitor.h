// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsFrameMonitor_h
#define itkOpticsFrameMonitor_h

#include "Core/detail/Plane.h"

#include <vector>

/** What tells at a glance whether a camera's frame is fit for holography. All of it runs on the host. */
namespace itk::optics
{
/** Row by row from the top, with values from 0 to 1. */
struct Miniature
{
  int                width{};
  int                height{};
  std::vector<float> values;
};

struct Exposure
{
  Miniature miniature; ///< infinite where any of a block's pixels is saturated
  double    saturatedShare{};
};

/** A file need not say how many of its bits the camera has, so the full scale is the least of 8, 10, 12, 14 and 16 bits
 * that holds the frame, unless `fullScale` is less than the type's. Floats never saturate. */
Exposure
ExposureOf(const Plane & frame, double fullScale);

/** The logarithm of the power in the middle of a frame, from the noise to the peak. Zero frequency is at the centre. */
Miniature
SpectrumOf(const Plane & frame);
} // namespace itk::optics

#endif
