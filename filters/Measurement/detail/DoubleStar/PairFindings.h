// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsPairFindings_h
#define itkOpticsPairFindings_h

#include "Measurement/detail/DoubleStar/PairMeasurement.h"
#include "Measurement/detail/DoubleStar/SkyAxes.h"
#include "itkOpticsFindings.h"

namespace itk::optics::doublestar
{
/** How the frames lie on the sky, as far as that is known. */
struct Orientation
{
  SkyAxes shown;    ///< with up for north and left for east, in pixels
  SkyAxes sky;      ///< in radians, or NaN without a scale
  SkyAxes bearings; ///< in any unit, or NaN without a north
};

/** In degrees from 0 to 360. */
double
BearingOf(Point direction);

/** Sets the keys of a measurement in the sky's units, and warns of what is doubtful in it. */
void
NotePair(const PairMeasurement & measured,
         const StarFrames &      frames,
         const Orientation &     orientation,
         OpticsFindings &        findings);

/** Sets those of the frames, and warns of any that were left out. */
void
NoteFrames(const StarFrames & frames, OpticsFindings & findings);
} // namespace itk::optics::doublestar

#endif
