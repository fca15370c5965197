// SPDX-License-Identifier: Apache-2.0
#include "Rendering/Overlay.h"

#include "Core/detail/Error.h"

#include <vtkCellArray.h>
#include <vtkFloatArray.h>
#include <vtkPointData.h>
#include <vtkPolyDataMapper2D.h>
#include <vtkProperty2D.h>
#include <vtkTextProperty.h>
#include <vtkTextRenderer.h>
#include <vtkTexture.h>
#include <vtk_utf8.h>

#include <iomanip>
#include <utility>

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

double
WidthOf(const std::string & text, vtkTextActor & actor)
{
  constexpr int      dpi = 72;
  std::array<int, 4> box{};
  vtkTextRenderer::GetInstance()->GetBoundingBox(actor.GetTextProperty(), text, box.data(), dpi);
  return box[1] - box[0];
}

vtkSmartPointer<vtkPolyData>
QuadsOf(const std::vector<Boxes::Box> & boxes)
{
  const vtkNew<vtkPoints>    points;
  const vtkNew<vtkCellArray> quads;
  for (const auto & [left, bottom, right, top] : boxes)
  {
    quads->InsertNextCell({ points->InsertNextPoint(left, bottom, 0),
                            points->InsertNextPoint(right, bottom, 0),
                            points->InsertNextPoint(right, top, 0),
                            points->InsertNextPoint(left, top, 0) });
  }
  auto shapes = vtkSmartPointer<vtkPolyData>::New();
  shapes->SetPoints(points);
  shapes->SetPolys(quads);
  return shapes;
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
  vtkPolyDataMapper2D::SafeDownCast(m_Actor->GetMapper())->SetInputData(QuadsOf(boxes));
  m_Actor->SetVisibility(!boxes.empty());
}

Label::Label(vtkRenderer & renderer, Anchor anchor, bool isBacked, const Colour & colour)
{
  // A file's name may hold the signs that would start a formula.
  vtkTextRenderer::GetInstance()->SetDefaultBackend(vtkTextRenderer::FreeType);
  vtkTextProperty * style = m_Actor->GetTextProperty();
  style->SetFontSize(15);
  style->SetColor(colour[0], colour[1], colour[2]);
  style->SetBackgroundColor(0, 0, 0);
  style->SetBackgroundOpacity(isBacked ? 0.88 : 0);
  style->SetJustification(anchor == Anchor::TopRight || anchor == Anchor::BottomRight ? VTK_TEXT_RIGHT : VTK_TEXT_LEFT);
  style->SetVerticalJustification(anchor == Anchor::BottomLeft || anchor == Anchor::BottomRight ? VTK_TEXT_BOTTOM
                                                                                                : VTK_TEXT_TOP);
  m_Actor->VisibilityOff();
  renderer.AddViewProp(m_Actor);
}

void
Label::Set(const std::string & text, double x, double y, double mostWidth)
{
  m_Actor->SetPosition(std::round(x), std::round(y));
  if (text == m_Text && (mostWidth == m_MostWidth || (m_Width <= mostWidth && !m_IsCut)))
  {
    return;
  }
  m_Text = text;
  m_MostWidth = mostWidth;
  std::string shown = AsUtf8(text);
  for (std::size_t kept = text.size(); (m_Width = WidthOf(shown, *m_Actor)) > mostWidth && kept > 0;)
  {
    kept = std::min(kept - 1, static_cast<std::size_t>(static_cast<double>(kept) * std::max(mostWidth, 0.0) / m_Width));
    shown = AsUtf8(text.substr(0, kept / 2) + "..." + text.substr(text.size() - (kept + 1) / 2));
  }
  m_IsCut = shown != AsUtf8(text);
  m_Actor->SetInput(shown.c_str());
  m_Actor->SetVisibility(!text.empty());
}

Thumbnail::Thumbnail(vtkRenderer & renderer)
{
  const vtkNew<vtkPolyDataMapper2D> mapper;
  const vtkNew<vtkTexture>          texture;
  texture->SetInputData(m_Pixels);
  texture->InterpolateOn();
  texture->SetWrap(vtkTexture::ClampToEdge);
  m_Actor->SetMapper(mapper);
  m_Actor->SetTexture(texture);
  m_Actor->VisibilityOff();
  Load({ 0, 0, 0 }, 1);
  renderer.AddViewProp(m_Actor);
}

void
Thumbnail::Load(const std::vector<std::uint8_t> & colours, int width)
{
  m_Pixels->SetDimensions(width, static_cast<int>(colours.size() / 3) / width, 1);
  m_Pixels->AllocateScalars(VTK_UNSIGNED_CHAR, 3);
  std::copy(colours.begin(), colours.end(), static_cast<std::uint8_t *>(m_Pixels->GetScalarPointer()));
  m_Pixels->Modified();
}

double
Thumbnail::Aspect() const
{
  return static_cast<double>(m_Pixels->GetDimensions()[0]) / m_Pixels->GetDimensions()[1];
}

void
Thumbnail::Place(const Boxes::Box & box)
{
  if (std::exchange(m_Box, box) == box)
  {
    return;
  }
  const auto                  quad = QuadsOf({ box });
  const vtkNew<vtkFloatArray> corners;
  corners->SetNumberOfComponents(2);
  for (const float coordinate : { 0.f, 1.f, 1.f, 1.f, 1.f, 0.f, 0.f, 0.f })
  {
    corners->InsertNextValue(coordinate);
  }
  quad->GetPointData()->SetTCoords(corners);
  vtkPolyDataMapper2D::SafeDownCast(m_Actor->GetMapper())->SetInputData(quad);
  m_Actor->SetVisibility(box[2] > box[0]);
}

Curve::Curve(vtkRenderer & renderer, const Colour & colour)
{
  const vtkNew<vtkPolyDataMapper2D> mapper;
  mapper->SetInputData(m_Lines);
  m_Actor->SetMapper(mapper);
  m_Actor->GetProperty()->SetColor(colour[0], colour[1], colour[2]);
  renderer.AddViewProp(m_Actor);
}

void
Curve::Set(const std::vector<float> & values, const Boxes::Box & box)
{
  if (values == m_Values && box == m_Box)
  {
    return;
  }
  m_Values = values;
  m_Box = box;
  const vtkNew<vtkPoints>    points;
  const vtkNew<vtkCellArray> lines;
  for (std::size_t i = 0; i < values.size(); ++i)
  {
    const vtkIdType at = points->InsertNextPoint(box[0] + (box[2] - box[0]) * (static_cast<double>(i) + 0.5) /
                                                            static_cast<double>(values.size()),
                                                 box[1] + 2 + (box[3] - box[1] - 4) * std::fmax(values[i], 0),
                                                 0);
    if (i > 0 && std::isfinite(values[i - 1] + values[i]))
    {
      lines->InsertNextCell({ at - 1, at });
    }
  }
  m_Lines->SetPoints(points);
  m_Lines->SetLines(lines);
}

std::string
ValueText(double value, const std::string & unit)
{
  const bool isWhole = std::abs(value) >= 100 && std::abs(value) < 1e6;
  return Text(
    isWhole ? Text(std::lround(value)) : Text(std::setprecision(3), value + 0.0), unit.empty() ? "" : " ", unit);
}

std::pair<double, std::string>
UnitFor(double millimetres)
{
  const std::array<std::pair<double, const char *>, 4> units{
    { { 1e3, "m" }, { 1, "mm" }, { 1e-3, "\u00b5m" }, { 1e-6, "nm" } }
  };
  return *std::find_if(units.begin(), units.end() - 1, [&](const auto & unit) {
    return std::abs(millimetres) * (1 + 1e-9) >= unit.first;
  });
}

std::string
LengthText(double millimetres, int digits)
{
  const auto [size, name] = UnitFor(millimetres == 0 ? 1 : millimetres);
  return Text(std::setprecision(digits), millimetres / size + 0.0, ' ', name);
}
} // namespace itk::optics::view
