// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsSeeingDisc_h
#define itkOpticsSeeingDisc_h

#include "Measurement/detail/DoubleStar/StarFrames.h"

namespace itk::optics::doublestar
{
/** The long exposure of frames that are laid on each other's centre of light. */
struct SeeingDisc
{
  /** `reach` is the farthest offset from that centre to keep. */
  SeeingDisc(const StarFrames & frames, int reach);

  /** The brightest star's light at a distance from its middle. */
  double
  Profile(double radius) const
  {
    return m_Profile[std::min(static_cast<std::size_t>(std::lround(radius)), m_Profile.size() - 1)];
  }

  StarMap image; ///< smoothed, with the centre of light in its middle
  Point   peak;
  double  width{}; ///< at half the peak, in pixels

private:
  std::vector<double> m_Profile;
};

/** At most so many of the used frames, spread evenly. */
std::vector<StarFrames::Frame>
SomeOf(const StarFrames & frames, std::size_t most);
} // namespace itk::optics::doublestar

#endif
