// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsEmbryoCircleSearch_h
#define itkOpticsEmbryoCircleSearch_h

#include "Measurement/detail/Embryo/Ellipsoid.h"

namespace itk::optics::embryo
{
/** A matched filter for the outlines of spheres, of every whole radius and at every pixel. */
class CircleSearch
{
public:
  CircleSearch(int leastRadius, int greatestRadius, double bulk);

  /** Those that would explain most of the outlines, the best first. They lie within `bounds`, or nearly. */
  std::vector<Ellipsoid>
  Find(const Patch & outlines, const Ellipsoid & bounds, double greatestRadius, std::size_t count) const;

private:
  /** The outlines of a sphere of unit step, as their mean on each ring. */
  struct Profile
  {
    int                radius{};
    std::vector<float> means;
    double             energy{};
  };

  std::vector<std::vector<std::array<int, 2>>> m_Rings; ///< the pixels at each rounded distance
  std::vector<Profile>                         m_Profiles;
};
} // namespace itk::optics::embryo

#endif
