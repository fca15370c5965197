// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsSkyAxes_h
#define itkOpticsSkyAxes_h

#include "Core/detail/SeriesHeader.h"
#include "Measurement/detail/DoubleStar/StarMap.h"

namespace itk::optics::doublestar
{
/** Where a step along a frame's x and y goes on the sky, as north + i east. So the argument is the position angle. */
struct SkyAxes
{
  Point x;
  Point y;

  Point
  operator()(Point offset) const
  {
    return offset.real() * x + offset.imag() * y;
  }

  /** The side of a square pixel of the same area. */
  double
  Scale() const
  {
    return std::sqrt(std::abs((std::conj(x) * y).imag()));
  }

  /** For pixels of unit size. `north` is counterclockwise from up, in the frame as it is shown. East is a quarter turn
   * further unless it is mirrored. */
  static SkyAxes
  Shown(double north, bool isMirrored, bool isBottomUp);

  /** In radians, at the middle of the frame, from a FITS header's equatorial world coordinates: CDi_j, or CDELTi with
   * PCi_j or CROTA2. Nothing if it has none. */
  static std::optional<SkyAxes>
  OfHeader(const SeriesHeader & header);
};
} // namespace itk::optics::doublestar

#endif
