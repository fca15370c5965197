// SPDX-License-Identifier: Apache-2.0
#include "Camera/detail/LensPupil.h"

#include "Camera/detail/CameraSettings.h"
#include "Core/detail/Checks.h"

#include <algorithm>
#include <tuple>

namespace itk::optics
{
void
LensPupil::Validate(std::size_t bands) const
{
  constexpr double longest = 1e4;
  RequireSet("FNumber", fNumber);
  RequireWithin("Defocus", defocus, -longest, longest);
  RequireWithin("BladeAngle, in radians,", bladeAngle, -2 * Pi, 2 * Pi);
  RequireWithin("Obstruction", obstruction, 0, 0.95);
  for (const double shift : colour)
  {
    RequireWithin("LongitudinalColour", shift, -longest, longest);
  }
  if (colour.size() > 1 && colour.size() != bands)
  {
    throw Error(
      Text("LongitudinalColour has ", colour.size(), " values; it takes 1, or one for each of the ", bands, " bands"));
  }
  if (blades != 0 && (blades < 3 || blades > MostBlades))
  {
    throw Error(Text("an iris has 3 to ", MostBlades, " blades, or 0 for a round one; not ", blades));
  }
  if (obstruction > 0.95 * Apothem())
  {
    throw Error(Text("an obstruction of ", obstruction, " does not fit within an iris of ", blades, " blades"));
  }
}

bool
LensPupil::IsPerfect() const
{
  return defocus == 0 && obstruction == 0 && blades == 0 && wavefront.Order() == 0 &&
         std::all_of(colour.begin(), colour.end(), [](double shift) { return shift == 0; });
}

double
LensPupil::OpenShare() const
{
  return (blades > 0 ? blades * std::sin(2 * Pi / blades) / (2 * Pi) : 1) - obstruction * obstruction;
}

double
LensPupil::BladeNormal() const
{
  return blades > 0 ? Pi / 2 + bladeAngle + Pi / blades : 0;
}

double
LensPupil::Apothem() const
{
  return blades > 0 ? std::cos(Pi / blades) : 1;
}

std::vector<double>
LensPupil::FocalShifts(const std::vector<double> & wavelengths) const
{
  if (colour.size() > 1)
  {
    return colour;
  }
  // The focus of a single glass follows its index, which by Cauchy's formula is linear in the inverse square.
  const auto          cauchy = [](double wavelength) { return -1 / (wavelength * wavelength); };
  constexpr double    lineF = 486.1327 * Nanometre;
  constexpr double    lineD = 587.5618 * Nanometre;
  constexpr double    lineC = 656.2725 * Nanometre;
  std::vector<double> shifts(wavelengths.size());
  std::transform(wavelengths.begin(), wavelengths.end(), shifts.begin(), [&](double wavelength) {
    return colour.empty() ? 0 : colour[0] * (cauchy(wavelength) - cauchy(lineD)) / (cauchy(lineC) - cauchy(lineF));
  });
  return shifts;
}

double
LensPupil::Reach(const std::vector<double> & wavelengths) const
{
  double curvature = 0;
  for (const double shift : FocalShifts(wavelengths))
  {
    curvature = std::max(curvature, std::abs(Curvature(shift)));
  }
  return 2 * fNumber * (wavefront.GetSlopes().greatest + 2 * curvature);
}

bool
LensPupil::operator==(const LensPupil & other) const
{
  const auto all = [](const LensPupil & pupil) {
    return std::tie(
      pupil.fNumber, pupil.defocus, pupil.colour, pupil.wavefront, pupil.obstruction, pupil.blades, pupil.bladeAngle);
  };
  return all(*this) == all(other);
}
} // namespace itk::optics
