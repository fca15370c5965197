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

/** Under its name, or that of the standard's drafts. */
std::optional<double>
ElementOf(const Cards & cards, const char * matrix, int row, int column)
{
  const auto element = NumberOfCard(cards, Text(matrix, row, '_', column));
  return element ? element : NumberOfCard(cards, Text(matrix, "00", row, "00", column));
}

/** Whether a header has any element of a matrix. */
bool
HasMatrix(const Cards & cards, const char * name)
{
  return ElementOf(cards, name, 1, 1) || ElementOf(cards, name, 1, 2) || ElementOf(cards, name, 2, 1) ||
         ElementOf(cards, name, 2, 2);
}

/** A world axis's change for a step along x and along y, in its own unit (Greisen and Calabretta 2002). */
Row
RowOf(const Cards & cards, int axis, int north)
{
  const auto number = [&](const auto &... keyword) { return NumberOfCard(cards, Text(keyword...)); };
  const auto step = [&](int which) { return number("CDELT", which).value_or(0); };
  if (HasMatrix(cards, "CD") && !(HasMatrix(cards, "PC") && number("CDELT", axis)))
  {
    return { ElementOf(cards, "CD", axis, 1).value_or(0), ElementOf(cards, "CD", axis, 2).value_or(0) };
  }
  if (HasMatrix(cards, "PC"))
  {
    const double scale = number("CDELT", axis).value_or(1);
    return { scale * ElementOf(cards, "PC", axis, 1).value_or(axis == 1 ? 1 : 0),
             scale * ElementOf(cards, "PC", axis, 2).value_or(axis == 2 ? 1 : 0) };
  }
  const double angle = number("CROTA", north).value_or(number("CROTA", 3 - north).value_or(0));
  const Point  turn = std::polar(1.0, Degree * (north == 2 ? angle : -angle));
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
    return Point(UnitOf(cards, north) * RowOf(cards, north, north)[axis],
                 UnitOf(cards, east) * RowOf(cards, east, north)[axis]);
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
  // Where the latitude has such cards too, they are a distortion's.
  const auto alias =
    NumberOfCard(cards, Text("PV", north, "_1")) ? std::nullopt : NumberOfCard(cards, Text("PV", east, "_3"));
  const double pole = Degree * (alias.value_or(NumberOfCard(cards, "LONPOLE").value_or(180)) - 180);
  const Point  toPole = std::polar(std::cos(declination), -pole) - place * std::sin(declination);
  const Point  turn = std::polar(1.0, -std::arg(toPole));
  return SkyAxes{ axes.x * turn, axes.y * turn };
}
} // namespace itk::optics::doublestar
