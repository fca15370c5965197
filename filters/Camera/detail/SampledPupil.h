// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsSampledPupil_h
#define itkOpticsSampledPupil_h

#include "Camera/detail/PupilTransfer.h"

namespace itk::optics
{
constexpr int MostPupilSamples = 3072;

/** The values of a PolarOtf for some bands, by two transforms of the sampled pupil. */
std::vector<Complex>
AutocorrelatePupil(const Host & host, const PupilPlan & plan, int first, int count);
} // namespace itk::optics

#endif
