// SPDX-License-Identifier: Apache-2.0
#include "Simulation/detail/TestObjects.h"

#include <algorithm>
#include <array>

namespace itk::optics
{
namespace
{
struct Disc
{
  double x;
  double y;
  double radius;

  /** Below 1 inside. */
  double
  Reach(double atX, double atY) const
  {
    return std::hypot(atX - x, atY - y) / radius;
  }
};

/** Three bars and their two gaps fill a square of five bar widths from (0, 0). */
bool
OnBars(double across, double along)
{
  return across >= 0 && across < 5 && along >= 0 && along < 5 && static_cast<int>(across) % 2 == 0;
}
} // namespace

double
BarTarget(double x, double y)
{
  double left = -0.3;
  double bar = 0.012;
  for (int group = 0; group < 7; ++group, left += 5 * bar + 0.055, bar *= 0.78)
  {
    const double across = (x - left) / bar;
    const Disc   disc{ left + 2.5 * bar, 0.19, 1.2 * bar };
    if (OnBars(across, (y + 0.19) / bar + 2.5) || OnBars(y / bar + 2.5, across) || disc.Reach(x, y) < 1)
    {
      return 0;
    }
  }
  return 1;
}

double
Cells(double x, double y)
{
  constexpr std::array<Disc, 5> cells{
    { { 0, 0, 0.02 }, { -0.21, 0.13, 0.016 }, { 0.18, -0.2, 0.013 }, { 0.24, 0.17, 0.01 }, { -0.15, -0.23, 0.008 } }
  };
  for (const Disc & cell : cells)
  {
    if (const double reach = cell.Reach(x, y); reach < 1)
    {
      return cell.radius / cells[0].radius * std::sqrt(1 - reach * reach);
    }
  }
  return 0;
}

double
Die(double x, double y)
{
  // Each face is spanned by two of the edges that meet at the nearest corner.
  constexpr double                               edge = 0.15;
  constexpr std::array<std::array<double, 2>, 3> edges{ { { -0.866, -0.5 }, { 0.866, -0.5 }, { 0, 1 } } };
  constexpr std::array<unsigned int, 3>          pips{ 0b101'010'101, 0b100'010'001, 0b101'101'101 };
  constexpr std::array<double, 3>                brightness{ 1, 0.55, 0.78 };
  const double                                   u = (x - 0.29) / edge;
  const double                                   v = (y + 0.29) / edge;
  for (std::size_t face = 0; face < 3; ++face)
  {
    const auto & a = edges[face];
    const auto & b = edges[(face + 1) % 3];
    const double area = a[0] * b[1] - a[1] * b[0];
    const double s = (u * b[1] - v * b[0]) / area;
    const double t = (a[0] * v - a[1] * u) / area;
    if (s < 0 || s > 1 || t < 0 || t > 1)
    {
      continue;
    }
    for (int row = 0; row < 3; ++row)
    {
      for (int column = 0; column < 3; ++column)
      {
        if ((pips[face] >> (3 * row + column) & 1) != 0 &&
            Disc{ 0.24 + 0.26 * column, 0.24 + 0.26 * row, 0.1 }.Reach(s, t) < 1)
        {
          return 0.05;
        }
      }
    }
    return brightness[face];
  }
  return 0;
}

double
Embryo(double x, double y)
{
  // A sphere's chord, with its rim rounded off so that the pixels can follow it.
  const auto chord = [&](double centreX, double centreY, double radius) {
    const double inside = 1 - (std::pow(x - centreX, 2) + std::pow(y - centreY, 2)) / (radius * radius);
    return inside > 0 ? 2 * radius * inside * inside / std::pow(inside * inside + 0.02, 0.75) : 0;
  };
  double thickness = 0.5 * (chord(0, 0, 1) - chord(0, 0, 0.88));
  for (int cell = 0; cell < 8; ++cell)
  {
    const double angle = 0.4 + cell * 0.83;
    const double distance = cell % 2 == 0 ? 0.47 : 0.4;
    thickness += chord(distance * std::cos(angle), distance * std::sin(angle), 0.34 + 0.02 * (cell % 3));
  }
  return thickness * (1 + 0.02 * std::sin(31 * x + 7 * y) * std::sin(27 * y - 9 * x));
}

double
SunspotShade(double distance)
{
  const auto beyond = [&](double radius) { return (1 + std::tanh(10 * (distance - radius))) / 2; };
  return 0.2 + 0.55 * beyond(1.25) + 0.25 * beyond(2.5);
}

double
Granulation(double x, double y)
{
  // Each square of a grid holds the centre of one granule, and lanes run where two centres are equally near.
  const auto scatter = [](double column, double row, int which) {
    const double wild = 9631.7 * std::sin(23.47 * column + 57.13 * row + 5.3 * which);
    return wild - std::floor(wild);
  };
  const double                             u = x + 0.07 * std::sin(5.1 * y + 2.3 * x);
  const double                             v = y + 0.07 * std::sin(4.7 * x - 1.9 * y);
  std::array<std::pair<double, double>, 9> granules{}; // distance and brightness
  double                                   points = 0;
  for (int i = 0; i < 9; ++i)
  {
    const auto   place = std::div(i, 3);
    const double column = std::floor(u) + place.rem - 1;
    const double row = std::floor(v) + place.quot - 1;
    const auto   distance = [&](int which) {
      return std::hypot(column + 0.1 + 0.8 * scatter(column, row, which) - u,
                        row + 0.1 + 0.8 * scatter(column, row, which + 1) - v);
    };
    granules[i] = { distance(0), 0.14 + 0.12 * scatter(column, row, 2) };
    points += scatter(column, row, 3) < 0.3 ? std::exp(-200 * distance(4) * distance(4)) : 0;
  }
  std::sort(granules.begin(), granules.end());
  const double inside = std::tanh(std::pow(5 * (granules[1].first - granules[0].first), 1.5));
  return 0.85 + granules[0].second * inside + 0.4 * points * (1 - inside);
}
} // namespace itk::optics
