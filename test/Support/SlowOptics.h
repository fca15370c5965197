// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsSlowOptics_h
#define itkOpticsSlowOptics_h

#include "Support/Scenes.h"

#include <complex>

/** The paper's algorithms, written plainly and in double precision. The image's spacing is the pitch. */
namespace itk::optics::test
{
using OtfFormula = std::function<std::complex<double>(double fx, double fy, int band)>;

/** Algorithms 1 and 2, on an image that is padded already. */
Values
SlowConvolution(const Bands & image, const OtfFormula & otf);

/** Hopkins's integral: the OTF of a round pupil with so many waves of defocus at its rim, at a shear from 0 to 2. */
double
DefocusedOtf(double waves, double shear);

/** Algorithm 3, for a lens of MakeLens. The result has `margin` more pixels on each side. */
Values
SlowRayTrace(const Bands & image, const RayTraceLens & lens, CameraEnums::Rotation rotation, int margin = 0);
} // namespace itk::optics::test

#endif
