// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsHologramPitch_h
#define itkOpticsHologramPitch_h

#include "Core/detail/SeriesHeader.h"
#include "itkOpticsFindings.h"

namespace itk::optics
{
/** Gives a hologram's header the pitch in the object's space, from the sensor's: `given`, or else the one that it
 * states. Throws a UsageError if that is needed, and is missing or no sensor's. */
void
ResolveHologramPitch(SeriesHeader &            header,
                     const Vector<double, 2> & given,
                     double                    magnification,
                     bool                      needsPitch,
                     OpticsFindings &          findings);
} // namespace itk::optics

#endif
