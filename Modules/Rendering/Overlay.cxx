// SPDX-License-Identifier: Apache-2.0
#include "Rendering/Overlay.h"

#include "Core/detail/Error.h"

#include <vtkCellArray.h>
#include <vtkPolyData.h>
#include <vtkPolyDataMapper2D.h>
#include <vtkProperty2D.h>
#include <vtkTextProperty.h>
#include <vtkTextRenderer.h>
#include <vtk_utf8.h>

#include <cmath>
#include <iomanip>

namespace itk::optics::view
{
namespace
{
/** A file's name need not be UTF-8, and VTK throws if text is not. */
std::string
AsUtf8(const std::string & text)
{
  return utf8::replace_invalid(text, '?');
}
} // namespace

Boxes::Boxes(vtkRenderer & renderer, const Colour & colour, double opacity)
{
  const vtkNew<vtkPolyDataMapper2D> mapper;
  m_Actor->SetMapper(mapper);
  m_Actor->GetProperty()->SetColor(colour[0], colour[1], colour[2]);
  m_Actor->GetProperty()->SetOpacity(opacity);
  m_Actor->VisibilityOff();
  renderer.AddViewProp(m_Actor);
}

void
Boxes::Set(const std::vector<Box> & boxes)
{
  if (boxes == m_Boxes)
  {
    return;
  }
  m_Boxes = boxes;
  const vtkNew<vtkPoints>    points;
  const vtkNew<vtkCellArray> quads;
  for (const auto & [left, bottom, right, top] : boxes)
  {
    quads->InsertNextCell({ points->InsertNextPoint(left, bottom, 0),
                            points->InsertNextPoint(right, bottom, 0),
                            points->InsertNextPoint(right, top, 0),
                            points->InsertNextPoint(left, top, 0) });
  }
  const vtkNew<vtkPolyData> shapes;
  shapes->SetPoints(points);
  shapes->SetPolys(quads);
  vtkPolyDataMapper2D::SafeDownCast(m_Actor->GetMapper())->SetInputData(shapes);
  m_Actor->SetVisibility(!boxes.empty());
}

Label::Label(vtkRenderer & renderer, Anchor anchor, bool isBacked)
{
  // A file's name may hold the signs that would start a formula.
  vtkTextRenderer::GetInstance()->SetDefaultBackend(vtkTextRenderer::FreeType);
  vtkTextProperty * style = m_Actor->GetTextProperty();
  style->SetFontSize(15);
  style->SetColor(0.95, 0.95, 0.95);
  style->SetBackgroundColor(0, 0, 0);
  style->SetBackgroundOpacity(isBacked ? 0.7 : 0);
  style->SetJustification(anchor == Anchor::TopRight ? VTK_TEXT_RIGHT : VTK_TEXT_LEFT);
  style->SetVerticalJustification(anchor == Anchor::BottomLeft ? VTK_TEXT_BOTTOM : VTK_TEXT_TOP);
  m_Actor->VisibilityOff();
  renderer.AddViewProp(m_Actor);
}

void
Label::Set(const std::string & text, double x, double y)
{
  if (text != m_Text)
  {
    m_Text = text;
    m_Actor->SetInput(AsUtf8(text).c_str());
    m_Actor->SetVisibility(!text.empty());
  }
  m_Actor->SetPosition(std::round(x), std::round(y));
}

std::string
LengthText(double millimetres, int digits)
{
  const double                                         size = std::abs(millimetres) * (1 + 1e-9);
  const std::array<std::pair<double, const char *>, 4> units{
    { { 1e3, " m" }, { 1, " mm" }, { 1e-3, " \u00b5m" }, { 1e-6, " nm" } }
  };
  const auto * unit =
    std::find_if(units.begin(), units.end() - 1, [&](const auto & entry) { return size >= entry.first; });
  return size == 0 ? "0 mm" : Text(std::setprecision(digits), millimetres / unit->first, unit->second);
}
} // namespace itk::optics::view
