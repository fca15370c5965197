// SPDX-License-Identifier: Apache-2.0
#include "Rendering/Pane.h"

#include "IO/Live/GrowingSeries.h"

#include <vtkPolyDataMapper.h>
#include <vtkProperty.h>

#include <filesystem>
#include <iomanip>

namespace itk::optics::view
{
namespace
{
constexpr double PaneEdge = 12;

/** The greatest of 1, 2, 5, 10, 20 and so on, down as well as up, that is not above `most`. */
double
RoundLengthBelow(double most)
{
  const double decade = std::pow(10, std::floor(std::log10(most)));
  if (most >= 5 * decade)
  {
    return 5 * decade;
  }
  return most >= 2 * decade ? 2 * decade : decade;
}
} // namespace

Pane::Pane(const std::string & path)
  : m_Name(std::filesystem::path(path).filename())
  , m_Caption(*m_Renderer, Label::Anchor::TopLeft, true)
  , m_BarBacking(*m_Renderer, { 0, 0, 0 }, 0.7)
  , m_Bar(*m_Renderer, { 1, 1, 1 })
  , m_BarLabel(*m_Renderer, Label::Anchor::BottomLeft, false)
{
  const vtkNew<vtkPolyDataMapper> mapper;
  mapper->SetInputConnection(m_Plane->GetOutputPort());
  m_Picture->SetMapper(mapper);
  m_Picture->GetProperty()->LightingOff();
  m_Picture->ForceOpaqueOn();
  m_Renderer->AddActor(m_Picture);
  m_Renderer->SetBackground(0.07, 0.075, 0.085);
}

void
Pane::ResetOwnCamera()
{
  m_OwnCamera->SetFocalPoint(0, 0, 0.02);
  m_OwnCamera->SetPosition(0.7, -1.7, 1.5);
  m_OwnCamera->SetViewUp(0, 0, 1);
  m_OwnCamera->ParallelProjectionOn();
  const int * size = m_Renderer->GetSize();
  const auto [top, bottom] = Margins();
  const double pixels =
    std::max(std::min((size[1] - top - bottom) / 0.95, size[0] / 1.36), 16.0); // to the scene's unit
  m_OwnCamera->SetParallelScale(size[1] / pixels / 2);
  m_OwnCamera->SetWindowCenter(0, (top - bottom) / std::max(size[1], 1));
}

void
Pane::Place(const ImageBase<3> & grid, bool hasPitch, double magnification)
{
  std::array<double, 2> sides{};
  for (unsigned int axis = 0; axis < 2; ++axis)
  {
    sides[axis] = static_cast<double>(grid.GetLargestPossibleRegion().GetSize(axis)) *
                  (hasPitch ? grid.GetSpacing()[axis] / magnification : 1);
  }
  m_HasPitch = hasPitch;
  m_UnitLength = std::max(sides[0], sides[1]);
  m_Extent = { sides[0] / m_UnitLength, sides[1] / m_UnitLength };
  // Row 0 is at the top.
  const auto [x, y] = std::array{ m_Extent[0] / 2, m_Extent[1] / 2 };
  m_Plane->SetOrigin(-x, y, 0);
  m_Plane->SetPoint1(x, y, 0);
  m_Plane->SetPoint2(-x, -y, 0);
}

void
Pane::Arrange(vtkCamera & flatCamera, double corner)
{
  constexpr double edge = PaneEdge;
  vtkCamera &      camera = IsFlat() ? flatCamera : *m_OwnCamera;
  m_Renderer->SetActiveCamera(&camera);
  camera.SetClippingRange(0.01, 20);
  const int * size = m_Renderer->GetSize();
  m_Caption.Set(m_Name + m_Detail, edge, size[1] - edge, size[0] - 2 * edge - corner);

  // Both cameras project in parallel, so one bar holds for the whole viewport.
  const double perPixel = 2 * camera.GetParallelScale() * m_UnitLength / std::max(size[1], 1);
  const double length = RoundLengthBelow(perPixel * std::clamp(size[0] / 4, 20, 200));
  const double right = 2 * edge + std::round(length / perPixel);
  m_BarBacking.Set({ { edge, edge, std::max(right, 9 * edge) + edge, edge + 42 } });
  m_Bar.Set({ { 2 * edge, edge + 8, right, edge + 13 } });
  m_BarLabel.Set(m_HasPitch ? LengthText(length, 3) : Text(length, " pixels"), 2 * edge, edge + 18);
  const double legendWidth = StacksBars() ? size[0] - 2 * edge : std::clamp(0.42 * size[0], 150.0, 236.0);
  m_Legend.Arrange(
    size[0] - edge - std::round(legendWidth), edge + (StacksBars() ? Legend::Height + 2 : 0), size[0] - edge);
}

bool
Pane::StacksBars() const
{
  return m_Legend.IsShown() && m_Renderer->GetSize()[0] < 320;
}

std::array<double, 2>
Pane::Margins() const
{
  return { PaneEdge + 22 * m_TextRows, PaneEdge + Legend::Height * (StacksBars() ? 2 : 1) + 4 };
}

std::string
Pane::FreeName(const std::string & kind, const std::string & ending) const
{
  const std::string stem = m_Name.rfind("camera:", 0) == 0 ? "camera" : std::filesystem::path(m_Name).stem().string();
  std::string       path;
  for (int number = 1;
       path.empty() || std::filesystem::exists(path) || std::filesystem::exists(io::GrowingSeries::TimesOf(path));
       ++number)
  {
    path = Text(stem, '-', kind, '-', std::setfill('0'), std::setw(3), number, ending);
  }
  return path;
}
} // namespace itk::optics::view
