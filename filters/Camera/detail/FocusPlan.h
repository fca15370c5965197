// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsFocusPlan_h
#define itkOpticsFocusPlan_h

#include "Camera/detail/Convolver.h"

namespace itk::optics
{
/** The defocus that blurs an object of that vergence as much as it is by a lens focused on its own distance. */
double
DefocusOf(const ThinLens & focused, double vergence);

/** Pads an exposed shot for a pupil and a further blur, and returns the pupil of each layer. `vergences` are those of
 * the scene, rising; without any it is in focus. */
LayeredPupil
PlanFocus(const CameraSettings &     settings,
          Shot &                     shot,
          const ThinLens &           focused,
          const LensPupil &          pupil,
          const BlurModel &          further,
          const std::vector<float> & vergences);
} // namespace itk::optics

#endif
