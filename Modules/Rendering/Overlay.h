// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsOverlay_h
#define itkOpticsOverlay_h

#include <vtkActor2D.h>
#include <vtkNew.h>
#include <vtkPoints.h>
#include <vtkRenderer.h>
#include <vtkTextActor.h>

#include <array>
#include <string>
#include <vector>

/** What is drawn over a scene, in the pixels of its viewport. */
namespace itk::optics::view
{
using Colour = std::array<double, 3>;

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
    TopLeft,
    TopRight
  };

  /** With `isBacked` it stays readable on any picture. */
  Label(vtkRenderer & renderer, Anchor anchor, bool isBacked);

  /** Empty text hides it. */
  void
  Set(const std::string & text, double x, double y);

private:
  vtkNew<vtkTextActor> m_Actor;
  std::string          m_Text;
};

/** A length in millimetres, in the unit that suits it. */
std::string
LengthText(double millimetres, int digits);
} // namespace itk::optics::view

#endif
