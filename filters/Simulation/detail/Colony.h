// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsColony_h
#define itkOpticsColony_h

#include <array>
#include <complex>
#include <random>
#include <vector>

namespace itk::optics
{
/** Cells on a dish that repeats along x and y. Lengths are in micrometres. */
class Colony
{
public:
  using Place = std::complex<double>;

  struct Member
  {
    int                  track{};
    int                  parent{};
    Place                place;
    Place                velocity;
    double               radius{};
    double               meanPath{};   ///< which it keeps as it grows
    double               lastRadius{}; ///< at which it divides
    double               doubling{};   ///< in seconds
    double               roundness{};  ///< the power of its profile: a half is an ellipsoid's
    std::array<Place, 3> lobes{};      ///< the second to fourth harmonic of its outline
    std::array<Place, 8> grain{};      ///< the waves of its texture, in radians a radius
    Place                nucleus;      ///< from the centre, in radii

    /** The integral of its path. */
    double
    Volume() const;

    /** How far a point is on the way from the centre to the outline. */
    double
    ShareOfRadius(Place offset) const;

    /** Its path there, but for a factor. */
    double
    Profile(Place offset, double share) const;
  };

  Colony(Place dish, double coverage, double radius, unsigned int seed);

  void
  Advance(double seconds);

  Place               size;
  std::vector<Member> members;

  static constexpr double UsualDoubling = 20 * 3600;

private:
  Member
  Born(Place place, double radius, int parent);

  /** Pushes those apart that lie too deep in each other. */
  void
  Settle(int rounds);

  Place
  Scatter(double deviation);

  double
  Between(double least, double most);

  double       m_Radius;
  int          m_Tracks{};
  std::mt19937 m_Random;
};
} // namespace itk::optics

#endif
