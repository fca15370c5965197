// SPDX-License-Identifier: Apache-2.0
#include "Rendering/Pane.h"

#include <vtkPolyDataMapper.h>
#include <vtkProperty.h>

#include <filesystem>

namespace itk::optics::view
{
namespace
{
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
Pane::ResetOwnCamera(double aspect)
{
  m_OwnCamera->SetFocalPoint(0, 0, 0.02);
  m_OwnCamera->SetPosition(0.7, -1.7, 1.5);
  m_OwnCamera->SetViewUp(0, 0, 1);
  m_OwnCamera->ParallelProjectionOn();
  m_OwnCamera->SetParallelScale(std::max(0.55, 0.68 / aspect));
}

void
Pane::Place(const ImageBase<3> & grid, bool hasPitch)
{
  std::array<double, 2> sides{};
  for (unsigned int axis = 0; axis < 2; ++axis)
  {
    sides[axis] =
      static_cast<double>(grid.GetLargestPossibleRegion().GetSize(axis)) * (hasPitch ? grid.GetSpacing()[axis] : 1);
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
Pane::Arrange(vtkCamera & flatCamera)
{
  constexpr double edge = 12;
  vtkCamera &      camera = IsFlat() ? flatCamera : *m_OwnCamera;
  m_Renderer->SetActiveCamera(&camera);
  camera.SetClippingRange(0.01, 20);
  const int * size = m_Renderer->GetSize();
  m_Caption.Set(m_Name + m_Detail, edge, size[1] - edge);

  // Both cameras project in parallel, so one bar holds for the whole viewport.
  const double perPixel = 2 * camera.GetParallelScale() * m_UnitLength / std::max(size[1], 1);
  const double length = RoundLengthBelow(perPixel * std::clamp(size[0] / 4, 20, 200));
  const double right = 2 * edge + std::round(length / perPixel);
  m_BarBacking.Set({ { edge, edge, std::max(right, 9 * edge) + edge, edge + 42 } });
  m_Bar.Set({ { 2 * edge, edge + 8, right, edge + 13 } });
  m_BarLabel.Set(m_HasPitch ? LengthText(length, 3) : Text(length, " pixels"), 2 * edge, edge + 18);
}
} // namespace itk::optics::view
