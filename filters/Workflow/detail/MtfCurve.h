// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsMtfCurve_h
#define itkOpticsMtfCurve_h

#include "Camera/detail/ImageQuality.h"

namespace itk::optics
{
/** One curve of an MtfWorkflow. What does not apply to it is NaN. */
struct MtfCurve
{
  std::size_t  design{};
  double       wavelength{ NAN };
  double       height{ NAN };
  double       pitch{ NAN }; ///< of the pixels
  ImageQuality quality;
};
} // namespace itk::optics

#endif
