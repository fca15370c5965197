// SPDX-License-Identifier: Apache-2.0
#include "Measurement/detail/DoubleStar/SkyAxes.h"

#include "Core/detail/FitsCards.h"

namespace itk::optics::doublestar
{
namespace
{
using Cards = std::vector<std::string>;
using Row = std::array<double, 2>;

constexpr double Degree = Pi / 180;

/** Whether a header has any element of a matrix. */
bool
HasMatrix(const Cards & cards, const std::string & name)
{
  const std::array elements{ "1_1", "1_2", "2_1", "2_2" };
  return std::any_of(
    elements.begin(), elements.end(), [&](const char * element) { return NumberOfCard(cards, name + element); });
}

/** A world axis's change for a step along x and along y, in its own unit (Greisen and Calabretta 2002). */
Row
RowOf(const Cards & cards, int axis)
{
  const auto number = [&](const auto &... keyword) { return NumberOfCard(cards, Text(keyword...)); };
  const auto step = [&](int which) { return number("CDELT", which).value_or(0); };
  if (HasMatrix(cards, "CD") && !(HasMatrix(cards, "PC") && number("CDELT", axis)))
  {
    return { number("CD", axis, "_1").value_or(0), number("CD", axis, "_2").value_or(0) };
  }
  if (HasMatrix(cards, "PC"))
  {
    const double scale = number("CDELT", axis).value_or(1);
    return { scale * number("PC", axis, "_1").value_or(axis == 1 ? 1 : 0),
             scale * number("PC", axis, "_2").value_or(axis == 2 ? 1 : 0) };
  }
  const Point turn = std::polar(1.0, Degree * number("CROTA2").value_or(number("CROTA1").value_or(0)));
  return axis == 1 ? Row{ step(1) * turn.real(), -step(2) * turn.imag() }
                   : Row{ step(1) * turn.imag(), step(2) * turn.real() };
}

/** In radians; zero for a unit that is no angle. */
double
UnitOf(const Cards & cards, int axis)
{
  std::string name = TextOfCard(cards, Text("CUNIT", axis));
  std::transform(name.begin(), name.end(), name.begin(), [](unsigned char letter) { return std::tolower(letter); });
  for (const auto & [start, unit] : { std::pair{ "deg", Degree },
                                      { "arcmin", Degree / 60 },
                                      { "arcsec", Degree / 3600 },
                                      { "mas", Degree / 3.6e6 },
                                      { "rad", 1.0 } })
  {
    if (name.empty() || name.rfind(start, 0) == 0)
    {
      return unit;
    }
  }
  return 0;
}
} // namespace

SkyAxes
SkyAxes::Shown(double north, bool isMirrored, bool isBottomUp)
{
  const auto onSky = [&](Point shown) {
    const Point turned = shown * std::polar(1.0, -north);
    return isMirrored ? std::conj(turned) : turned;
  };
  return { onSky({ 0, -1 }), onSky(isBottomUp ? 1 : -1) };
}

std::optional<SkyAxes>
SkyAxes::OfHeader(const SeriesHeader & header)
{
  const Cards & cards = header.fitsCards;
  const auto    is = [&](int axis, const char * type) {
    return TextOfCard(cards, Text("CTYPE", axis)).rfind(type, 0) == 0;
  };
  const int east = is(1, "RA") ? 1 : 2;
  const int north = 3 - east;
  if (!is(east, "RA") || !is(north, "DEC"))
  {
    return {};
  }
  const auto along = [&](int axis) {
    return Point(UnitOf(cards, north) * RowOf(cards, north)[axis], UnitOf(cards, east) * RowOf(cards, east)[axis]);
  };
  const SkyAxes axes{ along(0), along(1) };
  // A step of a degree is the standard's default, and no camera's.
  if (const bool isCameras = axes.Scale() > 0 && axes.Scale() < Degree / 10; !isCameras)
  {
    return {};
  }
  // Meridians converge, so north turns between the reference pixel and the middle of a small frame far from it.
  const auto fromReference = [&](int axis) {
    const double middle = static_cast<double>(header.size[axis - 1] + 1) / 2;
    return middle - NumberOfCard(cards, Text("CRPIX", axis)).value_or(middle);
  };
  const Point  place = axes({ fromReference(1), fromReference(2) });
  const double declination = UnitOf(cards, north) * NumberOfCard(cards, Text("CRVAL", north)).value_or(0);
  const double pole = Degree * (NumberOfCard(cards, "LONPOLE").value_or(180) - 180);
  const Point  toPole = std::polar(std::cos(declination), -pole) - place * std::sin(declination);
  const Point  turn = std::polar(1.0, -std::arg(toPole));
  return SkyAxes{ axes.x * turn, axes.y * turn };
}
} // namespace itk::optics::doublestar
