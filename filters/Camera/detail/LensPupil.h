// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsLensPupil_h
#define itkOpticsLensPupil_h

#include "Camera/detail/ZernikeWavefront.h"

namespace itk::optics
{
/** The opening of a lens, and the errors of the wave that leaves it. Lengths are in millimetres. Places in it are in
 * units of its radius, along the image's axes. */
struct LensPupil
{
  static constexpr unsigned int MostBlades = 32;

  double              fNumber{};
  double              defocus{}; ///< how far the sensor stands behind the focus
  std::vector<double> colour;    ///< the focal shift from the F to the C line, or that of each band
  ZernikeWavefront    wavefront;
  double              obstruction{};
  unsigned int        blades{};
  double              bladeAngle{};

  /** Throws an Error that names what is wrong. */
  void
  Validate(std::size_t bands) const;

  bool
  IsPerfect() const;

  /** The share of the round pupil that lets light through. */
  double
  OpenShare() const;

  /** The angle, from x towards y, at which the first blade lies nearest the axis. */
  double
  BladeNormal() const;

  /** How far from the axis that is. */
  double
  Apothem() const;

  /** How far each band's focus lies behind the nominal one. */
  std::vector<double>
  FocalShifts(const std::vector<double> & wavelengths) const;

  /** The coefficient of the squared radius in the wavefront of a band with that focal shift. */
  double
  Curvature(double focalShift) const
  {
    return (focalShift - defocus) / (8 * fNumber * fNumber);
  }

  /** How far from the chief ray any ray meets the sensor. */
  double
  Reach(const std::vector<double> & wavelengths) const;

  bool
  operator==(const LensPupil & other) const;
};
} // namespace itk::optics

#endif
