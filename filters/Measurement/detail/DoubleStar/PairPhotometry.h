// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsPairPhotometry_h
#define itkOpticsPairPhotometry_h

#include "Measurement/detail/DoubleStar/StarSpectra.h"

namespace itk::optics::doublestar
{
/** How much of the speckles' power the cutouts keep: of each star, and of the two together. */
struct KeptPower
{
  double primary{ 1 };
  double companion{ 1 };
  double both{ 1 };
  Point  slope; ///< of the logarithm of `both`, with the offset

  /** The flux ratio r, at most 1, for which V = 2 r both / (primary + r^2 companion). */
  double
  RatioOf(double visibility) const;

  double
  MagnitudesOf(double visibility) const
  {
    return 2.5 * std::log10(1 / RatioOf(visibility));
  }
};

/** For a companion of about that flux ratio, in cutouts of that side. */
KeptPower
KeptPowerOf(const StarFrames & frames, const SeeingDisc & disc, int side, Point offset, double ratio);
} // namespace itk::optics::doublestar

#endif
