// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsFringePicture_h
#define itkOpticsFringePicture_h

#include "Measurement/detail/DoubleStar/PairMeasurement.h"
#include "Measurement/detail/Sketch.h"

namespace itk::optics::doublestar
{
/** The power spectrum, its fit, and the middle of the autocorrelation with a ring round the companion. All three are
 * turned as the frames are shown. */
Sketch
FringePicture(const PairMeasurement & measured, double cutoff, bool isBottomUp);
} // namespace itk::optics::doublestar

#endif
