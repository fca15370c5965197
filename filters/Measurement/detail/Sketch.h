// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsSketch_h
#define itkOpticsSketch_h

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace itk::optics
{
/** Where a track was in one frame, in pixels. */
struct Trail
{
  std::size_t           frame;
  int                   track;
  std::array<double, 2> place;
};

/** An image in colour, with findings drawn on it. Places are in the pixels of the image that it was made of, which it
 * enlarges if that is small. */
class Sketch
{
public:
  using Colour = std::array<std::uint8_t, 3>;
  using Place = std::array<double, 2>;

  static constexpr Colour White{ 255, 255, 255 };

  enum class Shades : std::uint8_t
  {
    Grey,
    BlueToRed
  };

  Sketch() = default;

  Sketch(int width, int height, Colour ground)
    : m_Width(width)
    , m_Height(height)
    , m_Pixels(static_cast<std::size_t>(width) * height, ground)
  {}

  /** Shows the values from `range[0]` to `range[1]`. NaN is black. */
  Sketch(const float * values, int width, int height, std::array<float, 2> range, Shades shades = Shades::Grey);

  /** A bright one that differs from those of the numbers beside it. */
  static Colour
  ColourOf(int number);

  /** These two take one of the sketch's own pixels, and pass over one outside it. */
  void
  Set(long x, long y, Colour colour)
  {
    if (Holds(x, y))
    {
      m_Pixels[y * m_Width + x] = colour;
    }
  }

  void
  Tint(long x, long y, Colour colour, double share);

  void
  Line(Place from, Place to, Colour colour);

  /** `angle` turns the first semi-axis from x towards y. */
  void
  Ellipse(Place centre, std::array<double, 2> semiAxes, double angle, Colour colour);

  /** Draws round each region of a label other than zero, in the colour of that number. */
  void
  Outline(const float * labels);

  /** Centres a text of digits, signs, points, blanks and "Hz" there. */
  void
  Write(Place centre, const std::string & text, Colour colour);

  /** Draws the last steps and the number of each track that is seen in `frame`. The trails are in the order of their
   * frames.
   */
  void
  DrawTracks(const std::vector<Trail> & trails, std::size_t frame, double numberAbove = 0);

  /** Puts another sketch to the right of this one. Draw on each before. */
  void
  Append(const Sketch & other);

  bool
  IsEmpty() const
  {
    return m_Pixels.empty();
  }

  int
  Width() const
  {
    return m_Width;
  }

  int
  Height() const
  {
    return m_Height;
  }

  /** Red, green and blue, one after the other. */
  void
  WritePlanes(std::uint8_t * planes) const;

private:
  bool
  Holds(long x, long y) const
  {
    return x >= 0 && y >= 0 && x < m_Width && y < m_Height;
  }

  double
  Enlarged(double place) const
  {
    return (place + 0.5) * m_Zoom - 0.5;
  }

  int                 m_Width{};
  int                 m_Height{};
  int                 m_Zoom{ 1 };
  std::vector<Colour> m_Pixels;
};
} // namespace itk::optics

#endif
