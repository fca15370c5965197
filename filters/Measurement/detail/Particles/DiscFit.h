// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsDiscFit_h
#define itkOpticsDiscFit_h

#include "Measurement/detail/Particles/DepthSweep.h"
#include "Measurement/detail/Particles/RingOptics.h"

namespace itk::optics
{
/** A disc that has been fitted to fringes. */
struct FittedDisc
{
  Particle                           disc;
  double                             energy{}; ///< the sum of the squares of its fringes, as far as the sensor has them
  double                             share{};  ///< that it explains of what its rings have in common
  double                             focus{};  ///< the depth at which its particle is seen
  std::array<RingOptics::Profile, 2> wave;     ///< the real and the imaginary part

  /** By how much it alone changes the intensity in a ring. */
  float
  ContrastAt(std::size_t ring) const
  {
    return ring < wave[0].size() ? wave[0][ring] * (2 + wave[0][ring]) + wave[1][ring] * wave[1][ring] : 0;
  }
};

/** Fits a disc to what no other explains, from where that comes to a focus. */
FittedDisc
FitNewDisc(const RingOptics & optics, const Fringes & residual, const Glint & glint);

/** Fits a disc again whose own fringes have been taken off `residual` too. */
FittedDisc
RefitDisc(const RingOptics & optics, const Fringes & residual, const FittedDisc & earlier);

/** Calls visit(pixel's index, dx, dy, distance from the axis in rings) for the pixels of some rows that lie within so
 * many rings, less the last. */
template <typename TVisit>
void
ForEachUnder(const Particle & disc, std::size_t rings, int width, std::array<int, 2> rows, const TVisit & visit)
{
  const double reach = (static_cast<double>(rings) - 1.01) / RingOptics::RingsToPixel;
  const int    end = static_cast<int>(std::min<double>(rows[1], std::floor(disc.y + reach) + 1));
  for (int y = static_cast<int>(std::max<double>(rows[0], std::ceil(disc.y - reach))); y < end; ++y)
  {
    const auto   dy = static_cast<float>(y - disc.y);
    const double half = std::sqrt(std::max(reach * reach - double{ dy } * dy, 0.0));
    const int    right = static_cast<int>(std::min<double>(width, std::floor(disc.x + half) + 1));
    const auto   centre = static_cast<float>(disc.x);
    for (int x = static_cast<int>(std::max(0.0, std::ceil(disc.x - half))); x < right; ++x)
    {
      const float dx = static_cast<float>(x) - centre;
      visit(static_cast<std::size_t>(y) * width + x, dx, dy, RingOptics::RingsToPixel * std::sqrt(dx * dx + dy * dy));
    }
  }
}

/** Linear between the rings. */
inline float
ValueAt(const RingOptics::Profile & profile, float rings)
{
  const auto inner = static_cast<int>(rings);
  return profile[inner] + (rings - static_cast<float>(inner)) * (profile[inner + 1] - profile[inner]);
}
} // namespace itk::optics

#endif
