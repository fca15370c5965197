// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsOverlay_h
#define itkOpticsOverlay_h

#include <vtkActor2D.h>
#include <vtkImageData.h>
#include <vtkNew.h>
#include <vtkPoints.h>
#include <vtkPolyData.h>
#include <vtkRenderer.h>
#include <vtkTextActor.h>
#include <vtkTexturedActor2D.h>

#include <array>
#include <cmath>
#include <string>
#include <vector>

/** What is drawn over a scene, in the pixels of its viewport. */
namespace itk::optics::view
{
using Colour = std::array<double, 3>;

constexpr Colour ProfileColour{ 1, 0.55, 0.2 };

/** Filled rectangles of one colour. */
class Boxes
{
public:
  /** Left, bottom, right and top. */
  using Box = std::array<double, 4>;

  Boxes(vtkRenderer & renderer, const Colour & colour, double opacity = 1);

  void
  Set(const std::vector<Box> & boxes);

private:
  vtkNew<vtkActor2D> m_Actor;
  std::vector<Box>   m_Boxes;
};

/** Plain text, which is rasterised again only when it changes. */
class Label
{
public:
  enum class Anchor : std::uint8_t
  {
    BottomLeft,
    BottomRight,
    TopLeft,
    TopRight
  };

  /** With `isBacked` it stays readable on any picture. */
  Label(vtkRenderer & renderer, Anchor anchor, bool isBacked, const Colour & colour = { 0.95, 0.95, 0.95 });

  /** Empty text hides it. What is wider than `mostWidth` loses its middle. */
  void
  Set(const std::string & text, double x, double y, double mostWidth = INFINITY);

  double
  Width() const
  {
    return m_Width;
  }

private:
  vtkNew<vtkTextActor> m_Actor;
  std::string          m_Text;
  double               m_MostWidth{};
  double               m_Width{};
  bool                 m_IsCut{};
};

/** A small picture in a box. */
class Thumbnail
{
public:
  explicit Thumbnail(vtkRenderer & renderer);

  /** Red, green and blue in each pixel, from the top row on. */
  void
  Load(const std::vector<std::uint8_t> & colours, int width);

  /** Width over height. */
  double
  Aspect() const;

  /** An empty box hides it. */
  void
  Place(const Boxes::Box & box);

private:
  vtkNew<vtkTexturedActor2D> m_Actor;
  vtkNew<vtkImageData>       m_Pixels;
  Boxes::Box                 m_Box{};
};

/** A graph. */
class Curve
{
public:
  Curve(vtkRenderer & renderer, const Colour & colour);

  /** The values go from left to right, with 0 at the bottom and 1 at the top. NaN leaves a gap. */
  void
  Set(const std::vector<float> & values, const Boxes::Box & box);

private:
  vtkNew<vtkActor2D>  m_Actor;
  vtkNew<vtkPolyData> m_Lines;
  std::vector<float>  m_Values;
  Boxes::Box          m_Box{};
};

/** With three digits, or all those of a whole number. */
std::string
ValueText(double value, const std::string & unit = {});

/** The unit that suits a length: its millimetres, and its name. */
std::pair<double, std::string>
UnitFor(double millimetres);

/** A length in that unit. */
std::string
LengthText(double millimetres, int digits);
} // namespace itk::optics::view

#endif
