// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsEmbryoEllipsoid_h
#define itkOpticsEmbryoEllipsoid_h

#include "Measurement/detail/Embryo/Patch.h"

#include <array>
#include <cstdint>

namespace itk::optics::embryo
{
/** An ellipsoid as it is seen along the beam: within an ellipse, its path is 2 step radius sqrt(1 - rho^2). That holds
 * however it is turned. Lengths and paths are in pixels. */
struct Ellipsoid
{
  static constexpr int Unknowns = 7;

  /** Their order in a change. Radius and blur change by their logarithms. */
  enum Unknown : std::uint8_t
  {
    X,
    Y,
    Radius,
    Stretch,
    Shear,
    Blur,
    Step
  };

  double x{};
  double y{};
  double radius{ 1 }; ///< of the circle of the same area
  double stretch{};   ///< along x
  double shear{};     ///< the stretch along the diagonal
  double blur{ 0.5 }; ///< the half-width of its rim, beyond what a pixel causes
  double step{};      ///< of the index, if it is as deep as it is wide

  /** Within what a grid of that width round the origin can show. */
  void
  Move(const double * change, int width);

  /** The longer semi-axis over the shorter. */
  double
  Elongation() const;

  /** The longer first. */
  std::array<double, 2>
  SemiAxes() const;

  /** Of the longer semi-axis, from x towards y. */
  double
  Angle() const;

  /** Half of the path through its middle. */
  double
  Height() const
  {
    return step * radius;
  }

  /** rho, which is 1 on the outline. */
  double
  Reach(double atX, double atY) const;

  /** On a grid with the same origin and `factor` times as many pixels to a length. */
  Ellipsoid
  Scaled(double factor) const;

  /** sqrt(1 - rho^2) with its rim blurred, and with room for Outlines. */
  Patch
  Dome() const;

  /** The derivatives of the path by each unknown, if it changes by `weight` for a change of the dome. With `isSolid`
   * the path grows with the height as it does with the dome; otherwise it is twice the height times the dome. */
  std::array<Patch, Unknowns>
  Slopes(const Patch & weight, bool isSolid) const;
};

/** How far apart two outlines are, at most. */
double
OutlineDistance(const Ellipsoid & a, const Ellipsoid & b);
} // namespace itk::optics::embryo

#endif
