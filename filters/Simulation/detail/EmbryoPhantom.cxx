// SPDX-License-Identifier: Apache-2.0
#include "Simulation/detail/EmbryoPhantom.h"

#include "Core/detail/Complex.h"

#include <algorithm>
#include <cmath>

namespace itk::optics
{
namespace
{
using EmbryoPoint = EmbryoPhantom::Point;

constexpr double CytoplasmStep = 0.025;
constexpr double MicroscopeBlur = 0.35;

double
Inner(const EmbryoPoint & a, const EmbryoPoint & b)
{
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/** a + factor b */
EmbryoPoint
Shifted(const EmbryoPoint & a, double factor, const EmbryoPoint & b)
{
  return { a[0] + factor * b[0], a[1] + factor * b[1], a[2] + factor * b[2] };
}

double
HalfChord(double radius, double x, double y)
{
  return std::sqrt(std::max(radius * radius - x * x - y * y, 0.0));
}

/** Calls visit(pixel, x, y) for four places in each pixel that lies within `reach` of a centre. */
template <typename TVisit>
void
VisitSubpixels(const PathMap & map, const EmbryoPoint & centre, double reach, const TVisit & visit)
{
  const std::array<double, 2> middle{ (map.width - 1) / 2.0, (map.height - 1) / 2.0 };
  const auto                  bound = [&](int axis, double side) {
    const double pixel = std::round(middle[axis] + (centre[axis] + side * reach) / map.pitch[axis]);
    return static_cast<int>(std::clamp(pixel, 0.0, 2 * middle[axis]));
  };
  for (int row = bound(1, -1), lastRow = bound(1, 1); row <= lastRow; ++row)
  {
    for (int column = bound(0, -1), lastColumn = bound(0, 1); column <= lastColumn; ++column)
    {
      for (const auto & [dx, dy] : { std::pair(-1, -3), std::pair(3, -1), std::pair(1, 3), std::pair(-3, 1) })
      {
        visit(static_cast<std::size_t>(row) * map.width + column,
              (column + dx / 8.0 - middle[0]) * map.pitch[0],
              (row + dy / 8.0 - middle[1]) * map.pitch[1]);
      }
    }
  }
}

void
BlurAlong(int axis, PathMap & map)
{
  const double        sigma = MicroscopeBlur / map.pitch[axis];
  const int           size = axis == 0 ? map.width : map.height;
  const int           reach = static_cast<int>(std::min<double>(std::ceil(3 * sigma), size));
  std::vector<double> weights;
  double              total = 0;
  for (int i = -reach; i <= reach; ++i)
  {
    total += weights.emplace_back(std::exp(-0.5 * i * i / (sigma * sigma)));
  }
  const std::vector<float> sharp = map.values;
  const std::ptrdiff_t     stride = axis == 0 ? 1 : map.width;
  for (std::ptrdiff_t pixel = 0; pixel < static_cast<std::ptrdiff_t>(sharp.size()); ++pixel)
  {
    const auto place = static_cast<int>(pixel / stride % size);
    double     sum = 0;
    for (int i = -reach; i <= reach; ++i)
    {
      sum += weights[i + reach] * sharp[pixel + stride * (std::clamp(place + i, 0, size - 1) - place)];
    }
    map.values[pixel] = static_cast<float>(sum / total);
  }
}
} // namespace

EmbryoPhantom::EmbryoPhantom(const Settings & settings)
  : m_Random(settings.seed * 101 + settings.cells)
{
  m_InnerRadius = Uniform(37, 42);
  m_OuterRadius = m_InnerRadius + Uniform(5, 8);
  m_ShellStep = Uniform(0.3, 0.6) * CytoplasmStep;
  Cleave(settings);
  Pack(settings.flattening);
  for (Cell & cell : m_Cells)
  {
    Shape(cell, settings);
  }
}

// The standard's distributions differ from library to library, and a seed should mean one embryo everywhere.
double
EmbryoPhantom::Uniform(double least, double greatest)
{
  return least + (greatest - least) * (static_cast<double>(m_Random()) + 0.5) / 0x1p32;
}

double
EmbryoPhantom::Normal()
{
  const double length = std::sqrt(-2 * std::log(Uniform(0, 1)));
  return length * std::cos(Uniform(0, 2 * Pi));
}

EmbryoPoint
EmbryoPhantom::Direction()
{
  const EmbryoPoint any{ Normal(), Normal(), Normal() };
  return Shifted({}, 1 / std::sqrt(Inner(any, any)), any);
}

void
EmbryoPhantom::Cleave(const Settings & settings)
{
  m_Cells.resize(1);
  m_Cells[0].radius = m_InnerRadius * std::cbrt(0.42 + 0.36 * settings.flattening);
  while (static_cast<int>(m_Cells.size()) < settings.cells)
  {
    // The oldest divides.
    const Cell mother = m_Cells.front();
    m_Cells.erase(m_Cells.begin());
    const double      share = Uniform(0.42, 0.58);
    const EmbryoPoint spindle = Direction();
    for (const double side : { -1, 1 })
    {
      Cell & daughter = m_Cells.emplace_back();
      daughter.radius = mother.radius * std::cbrt(0.5 + side * (share - 0.5));
      daughter.centre = Shifted(mother.centre, side * mother.radius / 2, spindle);
    }
  }
  if (settings.hasPolarBody)
  {
    Cell & body = m_Cells.emplace_back();
    body.radius = Uniform(4.5, 7);
    body.centre = Shifted({}, m_InnerRadius, Direction());
    body.isPolarBody = true;
  }
}

void
EmbryoPhantom::Pack(double flattening)
{
  for (int round = 0; round < 400; ++round)
  {
    for (Cell & cell : m_Cells)
    {
      for (const Cell & other : m_Cells)
      {
        const EmbryoPoint apart = Shifted(cell.centre, -1, other.centre);
        const double      distance = std::sqrt(Inner(apart, apart));
        const double      overlap = cell.radius + other.radius - distance;
        cell.centre = distance > 0 && overlap > 0 ? Shifted(cell.centre, 0.2 * overlap / distance, apart) : cell.centre;
      }
      const double room = m_InnerRadius - cell.radius * (1 - 0.2 * flattening);
      const double out = std::sqrt(Inner(cell.centre, cell.centre));
      cell.centre = out > room || cell.isPolarBody ? Shifted({}, room / out, cell.centre) : cell.centre;
    }
  }
}

void
EmbryoPhantom::Shape(Cell & cell, const Settings & settings)
{
  const EmbryoPoint a = Direction();
  EmbryoPoint       b = Direction();
  b = Shifted(b, -Inner(a, b), a);
  b = Shifted({}, 1 / std::sqrt(Inner(b, b)), b);
  const EmbryoPoint c{ a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0] };
  const double      squash = 1 - settings.flattening * Uniform(0.1, 0.4);
  const double      stretch = 1 + settings.flattening * Uniform(0, 0.15);
  cell.axes = { Shifted({}, 1 / (cell.radius * squash), a),
                Shifted({}, std::sqrt(squash) / (cell.radius * stretch), b),
                Shifted({}, std::sqrt(squash) * stretch / cell.radius, c) };
  double order = 3;
  for (EmbryoPoint & dent : cell.dents)
  {
    dent = { order, settings.flattening * Uniform(0, 0.12) / order, Uniform(0, 2 * Pi) };
    ++order;
  }
  cell.step = CytoplasmStep * Uniform(0.92, 1.08);
  if (!cell.isPolarBody)
  {
    const EmbryoPoint nucleus = Shifted(cell.centre, 0.15 * cell.radius, Direction());
    const double      radius = std::min(0.42 * cell.radius, 9.0);
    cell.inclusions.push_back({ nucleus, radius, -0.2 * cell.step });
    cell.inclusions.push_back({ Shifted(nucleus, 0.4 * radius, Direction()), 0.3 * radius, 0.6 * cell.step });
  }
  // Granules fill a quarter of the cell, so each differs by twice the scatter.
  for (double filled = 0; settings.texture > 0 && filled < 0.25;)
  {
    const double radius = Uniform(0.6, 2);
    const double out = cell.radius * std::cbrt(Uniform(0, 1));
    cell.inclusions.push_back(
      { Shifted(cell.centre, out, Direction()), radius, 2 * settings.texture * cell.step * Normal() });
    filled += std::pow(radius / cell.radius, 3);
  }
}

std::array<double, 2>
EmbryoPhantom::Span(const Cell & cell, double x, double y) const
{
  const EmbryoPoint offset{ x - cell.centre[0], y - cell.centre[1], 0 };
  const double      angle = std::atan2(offset[1], offset[0]);
  double            swell = 1;
  for (const auto & [order, height, phase] : cell.dents)
  {
    swell += height * std::cos(order * angle + phase) * Inner(offset, offset) / (cell.radius * cell.radius);
  }
  double a = 0;
  double b = 0;
  double c = -1;
  for (const EmbryoPoint & axis : cell.axes)
  {
    const double along = Inner(axis, offset) / swell;
    a += axis[2] * axis[2];
    b += axis[2] * along;
    c += along * along;
  }
  const double half = std::sqrt(std::max(b * b - a * c, 0.0)) / a;
  const double wall = HalfChord(m_InnerRadius, x, y);
  double       enters = std::max(cell.centre[2] - b / a - half, -wall);
  double       leaves = std::min(cell.centre[2] - b / a + half, wall);
  for (auto other = m_Cells.begin(); other != m_Cells.end() && enters < leaves; ++other)
  {
    // Two cells meet in the plane in which their spheres would.
    const EmbryoPoint apart = Shifted(other->centre, -1, cell.centre);
    const double      room =
      (Inner(apart, apart) + cell.radius * cell.radius - other->radius * other->radius) / 2 - Inner(apart, offset);
    if (&*other == &cell)
    {
      continue;
    }
    const double limit = cell.centre[2] + room / (apart[2] == 0 ? 1e-9 : apart[2]);
    enters = apart[2] < 0 ? std::max(enters, limit) : enters;
    leaves = apart[2] < 0 ? leaves : std::min(leaves, limit);
  }
  return { enters, std::max(enters, leaves) };
}

std::vector<EmbryoPhantom::Truth>
EmbryoPhantom::Project(PathMap & map) const
{
  map.values.assign(static_cast<std::size_t>(map.width) * map.height, 0);
  const auto add = [&](std::size_t pixel, double path) { map.values[pixel] += static_cast<float>(path / 4); };
  VisitSubpixels(map, {}, m_OuterRadius, [&](std::size_t pixel, double x, double y) {
    add(pixel, 2 * m_ShellStep * (HalfChord(m_OuterRadius, x, y) - HalfChord(m_InnerRadius, x, y)));
  });
  std::vector<Truth> truths;
  for (const Cell & cell : m_Cells)
  {
    EmbryoPoint moments{};
    VisitSubpixels(map, cell.centre, 1.6 * cell.radius, [&](std::size_t pixel, double x, double y) {
      const auto [enters, leaves] = Span(cell, x, y);
      add(pixel, cell.step * (leaves - enters));
      moments = Shifted(moments, leaves - enters, { x, y, 1 });
    });
    truths.push_back({ { moments[0] / moments[2] + (map.width - 1) * map.pitch[0] / 2,
                         moments[1] / moments[2] + (map.height - 1) * map.pitch[1] / 2 },
                       moments[2] * map.pitch[0] * map.pitch[1] / 4 });
    for (const Inclusion & inclusion : cell.inclusions)
    {
      const EmbryoPoint & at = inclusion.centre;
      VisitSubpixels(map, at, inclusion.radius, [&](std::size_t pixel, double x, double y) {
        if (const double half = HalfChord(inclusion.radius, x - at[0], y - at[1]); half > 0)
        {
          const auto [enters, leaves] = Span(cell, x, y);
          add(pixel, inclusion.step * std::max(std::min(leaves, at[2] + half) - std::max(enters, at[2] - half), 0.0));
        }
      });
    }
  }
  BlurAlong(0, map);
  BlurAlong(1, map);
  return truths;
}

void
EmbryoPhantom::AddNoise(std::vector<float> & values, double sigma)
{
  for (float & value : values)
  {
    value += static_cast<float>(sigma * Normal());
  }
}
} // namespace itk::optics
