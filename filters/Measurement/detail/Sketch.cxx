// SPDX-License-Identifier: Apache-2.0
#include "Measurement/detail/Sketch.h"

#include "Core/detail/Complex.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <map>
#include <utility>

namespace itk::optics
{
namespace
{
std::uint8_t
ByteOf(double share)
{
  return static_cast<std::uint8_t>(std::lround(255 * std::clamp(share, 0.0, 1.0)));
}

Sketch::Colour
ShadeOf(double share, Sketch::Shades shades)
{
  if (std::isnan(share))
  {
    return {};
  }
  if (shades == Sketch::Shades::Grey)
  {
    return { ByteOf(share), ByteOf(share), ByteOf(share) };
  }
  const double red = std::clamp(2 * share - 1, 0.0, 1.0);
  const double blue = std::clamp(1 - 2 * share, 0.0, 1.0);
  return { ByteOf(1 - 0.3 * red - 0.9 * blue), ByteOf(1 - 0.9 * red - 0.7 * blue), ByteOf(1 - 0.9 * red - 0.3 * blue) };
}

/** Five rows of three dots, as the octal digits from the top. */
int
GlyphOf(char letter)
{
  static const std::map<char, int> glyphs{ { '0', 075557 }, { '1', 026227 }, { '2', 071747 }, { '3', 071717 },
                                           { '4', 055711 }, { '5', 074717 }, { '6', 074757 }, { '7', 071122 },
                                           { '8', 075757 }, { '9', 075717 }, { '-', 000700 }, { '+', 002720 },
                                           { '.', 000002 }, { 'H', 055755 }, { 'z', 007247 } };
  return glyphs.count(letter) > 0 ? glyphs.at(letter) : 0;
}
} // namespace

Sketch::Sketch(const float * values, int width, int height, std::array<float, 2> range, Shades shades)
{
  constexpr int legibleSide = 1280;
  m_Zoom = std::max(1, legibleSide / std::max(width, height));
  m_Width = width * m_Zoom;
  m_Height = height * m_Zoom;
  m_Pixels.reserve(static_cast<std::size_t>(m_Width) * m_Height);
  const double span = range[1] > range[0] ? range[1] - range[0] : 1;
  for (int y = 0; y < m_Height; ++y)
  {
    const float * row = values + static_cast<std::ptrdiff_t>(y / m_Zoom) * width;
    for (int x = 0; x < width; ++x)
    {
      m_Pixels.insert(m_Pixels.end(), m_Zoom, ShadeOf((row[x] - range[0]) / span, shades));
    }
  }
}

Sketch::Colour
Sketch::ColourOf(int number)
{
  const double hue = number * 0.6180339887;
  const auto   part = [hue](double third) { return ByteOf(0.65 + 0.6 * std::cos(2 * Pi * (hue - third / 3))); };
  return { part(0), part(1), part(2) };
}

void
Sketch::Tint(long x, long y, Colour colour, double share)
{
  for (std::size_t part = 0; Holds(x, y) && part < colour.size(); ++part)
  {
    std::uint8_t & byte = m_Pixels[y * m_Width + x][part];
    byte = ByteOf((byte + share * (colour[part] - byte)) / 255);
  }
}

void
Sketch::Line(Place from, Place to, Colour colour)
{
  const double length = m_Zoom * std::hypot(to[0] - from[0], to[1] - from[1]);
  const int    steps = length < m_Width + m_Height ? static_cast<int>(length) + 1 : m_Width + m_Height;
  for (int step = 0; step <= steps; ++step)
  {
    const auto along = [&](int axis) {
      return std::lround(Enlarged(from[axis] + (to[axis] - from[axis]) * step / steps));
    };
    Set(along(0), along(1), colour);
  }
}

void
Sketch::Ellipse(Place centre, std::array<double, 2> semiAxes, double angle, Colour colour)
{
  constexpr int chords = 72;
  const auto    corner = [&](int number) {
    const double turn = 2 * Pi * number / chords;
    const auto   offset =
      std::polar(1.0, angle) * std::complex(semiAxes[0] * std::cos(turn), semiAxes[1] * std::sin(turn));
    return Place{ centre[0] + offset.real(), centre[1] + offset.imag() };
  };
  for (int chord = 0; chord < chords; ++chord)
  {
    Line(corner(chord), corner(chord + 1), colour);
  }
}

void
Sketch::Outline(const float * labels)
{
  const auto labelAt = [&](long x, long y) {
    return Holds(x, y) ? labels[y / m_Zoom * (m_Width / m_Zoom) + x / m_Zoom] : 0.f;
  };
  for (int y = 0; y < m_Height; ++y)
  {
    for (int x = 0; x < m_Width; ++x)
    {
      const float label = labelAt(x, y);
      if (label != 0 && (labelAt(x - 1, y) != label || labelAt(x + 1, y) != label || labelAt(x, y - 1) != label ||
                         labelAt(x, y + 1) != label))
      {
        Set(x, y, ColourOf(static_cast<int>(label)));
      }
    }
  }
}

void
Sketch::Write(Place centre, const std::string & text, Colour colour)
{
  // Each letter has a dark margin of one dot, so that it shows on any ground.
  constexpr long dot = 2;
  const long     columns = 4 * static_cast<long>(text.size()) + 1;
  const long     left = std::lround(Enlarged(centre[0])) - dot * columns / 2;
  const long     top = std::lround(Enlarged(centre[1])) - dot * 7 / 2;
  for (long y = 0; y < 7 * dot; ++y)
  {
    for (long x = 0; x < columns * dot; ++x)
    {
      const long row = y / dot;
      const long column = x / dot % 4;
      const bool isInk =
        row >= 1 && row <= 5 && column > 0 && (GlyphOf(text[x / dot / 4]) >> (3 * (5 - row) + 3 - column) & 1) != 0;
      Set(left + x, top + y, isInk ? colour : Colour{});
    }
  }
}

void
Sketch::DrawTracks(const std::vector<Trail> & trails, std::size_t frame, double numberAbove)
{
  constexpr std::size_t longestTrail = 12;
  std::map<int, Place>  later;
  for (auto trail = trails.rbegin(); trail != trails.rend(); ++trail)
  {
    if (trail->frame == frame || (later.count(trail->track) > 0 && trail->frame + longestTrail >= frame))
    {
      Place & next = later.try_emplace(trail->track, trail->place).first->second;
      Line(trail->place, std::exchange(next, trail->place), ColourOf(trail->track));
    }
  }
  for (auto trail = trails.rbegin(); trail != trails.rend() && trail->frame == frame; ++trail)
  {
    Write({ trail->place[0], trail->place[1] - numberAbove / m_Zoom },
          std::to_string(trail->track),
          ColourOf(trail->track));
  }
}

void
Sketch::Append(const Sketch & other)
{
  constexpr int gap = 8;
  Sketch        both;
  const int     start = IsEmpty() ? 0 : m_Width + gap;
  both.m_Width = start + other.m_Width;
  both.m_Height = std::max(m_Height, other.m_Height);
  both.m_Pixels.resize(static_cast<std::size_t>(both.m_Width) * both.m_Height);
  for (const auto & [part, left] : { std::pair<const Sketch *, int>{ this, 0 }, { &other, start } })
  {
    for (std::ptrdiff_t y = 0; y < part->m_Height; ++y)
    {
      std::copy_n(&part->m_Pixels[y * part->m_Width], part->m_Width, &both.m_Pixels[y * both.m_Width + left]);
    }
  }
  *this = std::move(both);
}

void
Sketch::WritePlanes(std::uint8_t * planes) const
{
  for (std::size_t part = 0; part < 3; ++part)
  {
    planes = std::transform(m_Pixels.begin(), m_Pixels.end(), planes, [part](Colour colour) { return colour[part]; });
  }
}
} // namespace itk::optics
