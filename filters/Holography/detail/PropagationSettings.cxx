// SPDX-License-Identifier: Apache-2.0
#include "Holography/detail/PropagationSettings.h"

#include "Core/detail/Error.h"

#include <algorithm>
#include <cmath>
#include <iomanip>

namespace itk::optics
{
namespace
{
constexpr std::size_t LongestAxis = 1 << 20;

void
RequireWithin(const char * name, double value, double least, double most, const char * unit)
{
  if (std::isnan(value))
  {
    throw Error(Text("the ", name, " is not set"));
  }
  if (value < least || value > most)
  {
    throw Error(
      Text("a ", name, " of ", value, unit, " is not plausible: it must lie between ", least, " and ", most, unit));
  }
}

/** The least length from `least` on that has no prime factor above 7. */
int
SmoothLength(int least)
{
  for (int length = least;; ++length)
  {
    int rest = length;
    for (const int factor : { 2, 3, 5, 7 })
    {
      while (rest % factor == 0)
      {
        rest /= factor;
      }
    }
    if (rest == 1)
    {
      return length;
    }
  }
}
} // namespace

void
LightPath::Validate() const
{
  // From electrons to terahertz waves.
  RequireWithin("wavelength", wavelength, 1e-9, 10, " mm");
  RequireWithin("refractive index", refractiveIndex, 0.5, 5, "");
  RequireWithin("distance", distance, -1e6, 1e6, " mm");
}

HologramAxis
HologramAxis::Checked(char name, std::size_t size, double pitch, long apertureStart, std::size_t apertureSize)
{
  RequireWithin("pixel pitch", pitch, 1e-9, 100, " mm");
  if (size > LongestAxis)
  {
    throw Error(Text("the hologram has ", size, " pixels along ", name, "; the most is ", LongestAxis));
  }
  if (apertureSize == 0)
  {
    apertureStart = 0;
    apertureSize = size;
  }
  if (apertureStart < 0 || apertureSize > size || static_cast<std::size_t>(apertureStart) > size - apertureSize)
  {
    throw Error(Text("the aperture leaves the hologram: along ",
                     name,
                     " it takes ",
                     apertureSize,
                     " pixels from pixel ",
                     apertureStart,
                     ", of ",
                     size));
  }
  return { static_cast<int>(size), pitch, static_cast<int>(apertureStart), static_cast<int>(apertureSize) };
}

void
PropagationSettings::Validate() const
{
  light.Validate();
  RequireWithin("padding", padding, 0, 8, "");
  RequireWithin("bandwidth", bandwidth, 1e-6, 0.5, " cycles a pixel");
  RequireWithin("source distance", sourceDistance, 0, 1e9, " mm");
  if (sourceDistance > 0 && -light.distance >= sourceDistance)
  {
    throw Error(Text("a distance of ",
                     -light.distance,
                     " mm lies at or beyond the point source, which is ",
                     sourceDistance,
                     " mm from the sensor"));
  }
  if (method == Method::Direct && std::abs(light.distance) < light.WavelengthInMedium())
  {
    throw Error(
      "the direct method has no result at zero distance, where its output pitch is zero; use the angular spectrum");
  }
}

PropagationSettings
PropagationSettings::AsPlaneWave() const
{
  // The theorem leaves the lateral scale free. With this one the angular spectrum also has the spherical aberration of
  // the true fringes, near the axis, and a propagation back undoes one forward.
  const double        m = Magnification();
  const double        scaleSquared = m >= 1 ? 3 * m * (m - 1) + 1 : m * (m - 3) + 3;
  PropagationSettings plane = *this;
  plane.sourceDistance = 0;
  plane.light.distance *= m / scaleSquared;
  for (HologramAxis & axis : plane.axes)
  {
    axis.pitch /= std::sqrt(scaleSquared);
  }
  return plane;
}

int
PropagationSettings::Length(int axis) const
{
  const int size = axes[axis].size;
  return padding > 0 ? SmoothLength(size + 2 * static_cast<int>(std::ceil(padding * size))) : size;
}

double
PropagationSettings::OutputPitch(int axis) const
{
  const double pitch = axes[axis].pitch;
  return method == Method::Direct ? light.WavelengthInMedium() * std::abs(light.distance) / (Length(axis) * pitch)
                                  : pitch / Magnification();
}

std::array<double, 2>
PropagationSettings::ValidDistances() const
{
  const double wavelength = light.WavelengthInMedium();
  double       least = 0;
  double       most = std::numeric_limits<double>::infinity();
  for (int axis = 0; axis < 2; ++axis)
  {
    const double pitch = axes[axis].pitch;
    if (method == Method::Direct)
    {
      least = std::max(least, axes[axis].size * pitch * pitch / wavelength);
    }
    else if (!bandLimit && axes[axis].size > 1)
    {
      // The steepest sampled wave may move sideways by half the window. A pitch near the wavelength samples grazing
      // waves, which would leave no valid distance at all, so the angular spectrum is judged up to 45 degrees.
      const double sine = wavelength * bandwidth / pitch;
      const double bounded = std::min(sine, std::sqrt(0.5));
      const double slope = method == Method::Convolution ? sine : bounded / std::sqrt(1 - bounded * bounded);
      most = std::min(most, Length(axis) * pitch / (2 * slope));
    }
  }
  if (sourceDistance == 0)
  {
    return { least, most };
  }
  // The bounds hold for the distance times the magnification.
  const double curvature = (light.distance > 0 ? -1 : 1) / sourceDistance;
  return { 1 / std::max(1 / least + curvature, 0.0), 1 / std::max(1 / most + curvature, 0.0) };
}

std::string
PropagationSettings::SamplingWarning() const
{
  const auto [least, most] = ValidDistances();
  if (std::abs(light.distance) < least)
  {
    return Text(std::setprecision(4),
                "the direct method is undersampled at this distance: it is valid from ",
                least,
                " mm outwards; use the angular spectrum");
  }
  if (std::abs(light.distance) > most)
  {
    return Text(std::setprecision(4),
                "the ",
                method,
                " method is undersampled at this distance: it is valid from 0 to ",
                most,
                " mm; use padding, the band limit or the direct method");
  }
  return {};
}
} // namespace itk::optics
