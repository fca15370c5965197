// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsFringeModel_h
#define itkOpticsFringeModel_h

#include "Measurement/detail/DoubleStar/PowerSamples.h"
#include "vnl/vnl_vector.h"

namespace itk::optics::doublestar
{
/** The mean power spectrum of some stars: speckles x smear x (1 + sum of V cos(2 pi f . s)) + noise.
 *
 * The speckles' power is round, with a free profile, so no model of the seeing is needed. The smear draws each speckle
 * out along one direction, as dispersion, wind and shake do, with any shape from a Gaussian to a top hat. */
struct FringeModel
{
  /** The places of the parameters, after the knots. Each fringe has its visibility V, and the x and y of s. */
  enum Parameter : std::uint8_t
  {
    Noise = PowerSamples::Knots,
    RowNoise,
    ColumnNoise,
    SmearAlongAxes,
    SmearAlongDiagonals,
    SmearShape,
    PixelFill,
    FirstFringe
  };
  static constexpr int MostFringes = 5; ///< the last is for a detection limit
  using Gradient = std::array<double, FirstFringe + 3 * MostFringes>;

  struct Power
  {
    double single; ///< of one star, without noise
    double stars;  ///< with the fringes
    double total;
  };

  /** A single round star that roughly fits. */
  explicit FringeModel(const PowerSamples & data);

  Power
  At(const PowerSamples & data, const PowerSamples::Sample & sample, Gradient & gradient) const;

  int
  Fringes() const
  {
    return static_cast<int>(values.size() - FirstFringe) / 3;
  }

  static int
  PlaceOf(int fringe)
  {
    return FirstFringe + 3 * fringe;
  }

  double
  Visibility(int fringe) const
  {
    return values[PlaceOf(fringe)];
  }

  Point
  Offset(int fringe) const
  {
    return { values[PlaceOf(fringe) + 1], values[PlaceOf(fringe) + 2] };
  }

  /** With one fringe more. */
  FringeModel
  With(double visibility, Point offset) const;

  /** The top hat that is as wide as the smear, from end to end, in pixels. */
  Point
  Smear(const Aperture & aperture) const;

  vnl_vector<double> values;
};
} // namespace itk::optics::doublestar

#endif
