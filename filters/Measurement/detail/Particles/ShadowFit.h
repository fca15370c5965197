// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsShadowFit_h
#define itkOpticsShadowFit_h

#include "Measurement/detail/Particles/DiscFit.h"

namespace itk::optics
{
/** Fits depth, radius and contrast of a disc that casts a deep shadow, from a guess on the axis of `earlier`, whose
 * fringes have been taken off `residual`. The square of its wave is as large as the wave, so no linear fit finds it.
 * The result has the disc, its share and its focus. Its axis moves only if the guess was a poor one. */
FittedDisc
FitShadow(const RingOptics & optics, const Fringes & residual, const FittedDisc & earlier, const Particle & guess);
} // namespace itk::optics

#endif
