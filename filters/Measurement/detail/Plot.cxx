// SPDX-License-Identifier: Apache-2.0
#include "Measurement/detail/Plot.h"

#include "Core/detail/Error.h"
#include "Measurement/detail/Lettering.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace itk::optics
{
namespace
{
constexpr std::array<Sketch::Colour, 10> CurveColours{ { { 0, 100, 190 },
                                                         { 0, 150, 80 },
                                                         { 210, 40, 30 },
                                                         { 230, 150, 0 },
                                                         { 140, 70, 180 },
                                                         { 0, 170, 190 },
                                                         { 130, 80, 40 },
                                                         { 220, 100, 170 },
                                                         { 140, 150, 0 },
                                                         { 70, 70, 70 } } };

/** A smooth line of a little over two pixels. With `isDashed` it leaves gaps, counted from the length `drawn` on. */
void
Stroke(Sketch & sketch, Sketch::Place from, Sketch::Place to, Sketch::Colour colour, bool isDashed, double & drawn)
{
  const double dx = to[0] - from[0];
  const double dy = to[1] - from[1];
  const double length = std::max(std::hypot(dx, dy), 1e-9);
  for (long y = std::lround(std::min(from[1], to[1])) - 2; y <= std::lround(std::max(from[1], to[1])) + 2; ++y)
  {
    for (long x = std::lround(std::min(from[0], to[0])) - 2; x <= std::lround(std::max(from[0], to[0])) + 2; ++x)
    {
      const double right = static_cast<double>(x) - from[0];
      const double down = static_cast<double>(y) - from[1];
      const double along = std::clamp((right * dx + down * dy) / length, 0.0, length);
      const double cover = 1.5 - std::hypot(right - along * dx / length, down - along * dy / length);
      if (cover > 0 && (!isDashed || std::fmod(drawn + along, 18) < 10))
      {
        sketch.Tint(x, y, colour, std::min(cover, 1.0));
      }
    }
  }
  drawn += length;
}
} // namespace

double
RoundStep(double most)
{
  const double decade = std::pow(10, std::floor(std::log10(most * (1 + 1e-9))));
  const double ratio = most * (1 + 1e-9) / decade;
  return decade * (ratio >= 5 ? 5 : std::min(std::floor(ratio), 2.0));
}

Sketch
Plot::Draw() const
{
  constexpr int            left = 70;
  constexpr int            top = 50;
  constexpr int            width = 900;
  constexpr int            height = 560;
  constexpr Sketch::Colour ruling{ 220, 220, 220 };
  const Lettering          letters{ 2, { 40, 40, 40 } };
  const std::size_t        shown = std::min(pairs.size(), CurveColours.size());
  const std::string        rest = shown < pairs.size() ? Text("and ", pairs.size() - shown, " more") : "";
  int                      legend = letters.WidthOf(rest);
  double                   highest = 1;
  for (std::size_t pair = 0; pair < shown; ++pair)
  {
    legend = std::max(legend, letters.WidthOf(pairs[pair].name));
    for (const std::vector<double> & values : pairs[pair].values)
    {
      highest =
        std::accumulate(values.begin(), values.end(), highest, [](double a, double b) { return std::max(a, b); });
    }
  }
  const double last = axis.back() > 0 ? axis.back() : 1;
  const auto   placeOf = [&](double x, double y) {
    return Sketch::Place{ left + width * x / last, top + height * (1 - y / highest) };
  };

  Sketch sketch(left + width + 100 + legend, top + height + 70, Sketch::White);
  letters.Print(sketch, left, top - 36, title);
  letters.Print(sketch, left + (width - letters.WidthOf(axisName)) / 2, top + height + 40, axisName);
  const std::array steps{ RoundStep(last / 5), RoundStep(highest / 5) };
  for (int tick = 0; tick * steps[0] <= last * (1 + 1e-9); ++tick)
  {
    const double      x = tick * steps[0];
    const std::string label = Text(x);
    sketch.Line(placeOf(x, 0), placeOf(x, highest), tick == 0 ? letters.colour : ruling);
    letters.Print(sketch, static_cast<int>(placeOf(x, 0)[0]) - letters.WidthOf(label) / 2, top + height + 10, label);
  }
  for (int tick = 0; tick * steps[1] <= highest * (1 + 1e-9); ++tick)
  {
    const double      y = tick * steps[1];
    const std::string label = Text(y);
    sketch.Line(placeOf(0, y), placeOf(last, y), tick == 0 ? letters.colour : ruling);
    letters.Print(sketch, left - 8 - letters.WidthOf(label), static_cast<int>(placeOf(0, y)[1]) - 7, label);
  }

  constexpr int lineHeight = 30;
  for (std::size_t pair = 0; pair < shown; ++pair)
  {
    const int line = top + lineHeight * static_cast<int>(pair);
    double    drawn = 0;
    Stroke(
      sketch, { left + width + 30, line + 8.0 }, { left + width + 66, line + 8.0 }, CurveColours[pair], false, drawn);
    letters.Print(sketch, left + width + 80, line, pairs[pair].name);
    for (std::size_t which = 0; which < 2; ++which)
    {
      const std::vector<double> & values = pairs[pair].values[which];
      for (std::size_t at = 1; at < values.size(); ++at)
      {
        if (!std::isnan(values[at - 1] + values[at]))
        {
          Stroke(sketch,
                 placeOf(axis[at - 1], values[at - 1]),
                 placeOf(axis[at], values[at]),
                 CurveColours[pair],
                 which == 1,
                 drawn);
        }
      }
    }
  }
  letters.Print(sketch, left + width + 80, top + lineHeight * static_cast<int>(shown), rest);
  return sketch;
}
} // namespace itk::optics
