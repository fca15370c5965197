// SPDX-License-Identifier: Apache-2.0
#include "Rendering/ControlPanel.h"

namespace itk::optics::view
{
namespace
{
constexpr int    RowHeight = 44;
constexpr int    LeastColumnWidth = 240;
constexpr double Inset = 16;
constexpr double KnobRadius = 7;
} // namespace

ControlPanel::ControlPanel(std::vector<Control> controls)
  : m_Controls(std::move(controls))
  , m_Tracks(*m_Renderer, { 0.38, 0.40, 0.44 })
  , m_Knobs(*m_Renderer, { 0.45, 0.72, 1 })
{
  m_Renderer->SetBackground(0.14, 0.15, 0.17);
  m_Renderer->InteractiveOff();
  for (std::size_t i = 0; i < m_Controls.size(); ++i)
  {
    m_Labels.emplace_back(*m_Renderer, Label::Anchor::BottomLeft, false);
  }
}

int
ControlPanel::Arrange(int width)
{
  const int count = static_cast<int>(m_Controls.size());
  const int rows = (count - 1) / std::max(1, width / LeastColumnWidth) + 1;
  const int columns = (count - 1) / rows + 1;
  m_Places.clear();
  std::vector<Boxes::Box> knobs;
  for (int i = 0; i < count; ++i)
  {
    const int    row = i / columns;
    const double left = static_cast<double>(width) * (i % columns) / columns + Inset;
    const double right = static_cast<double>(width) * (i % columns + 1) / columns - Inset;
    const double y = (rows - 1 - row) * RowHeight + Inset;
    const double x = left + std::clamp(m_Controls[i].position(), 0.0, 1.0) * (right - left);
    m_Places.push_back({ left, y - 2, right, y + 2 });
    knobs.push_back({ x - KnobRadius / 2, y - KnobRadius, x + KnobRadius / 2, y + KnobRadius });
    m_Labels[i].Set(m_Controls[i].name + ": " + m_Controls[i].text(), left, y + KnobRadius + 2, right - left + Inset);
  }
  m_Tracks.Set(m_Places);
  m_Knobs.Set(knobs);
  return rows * RowHeight + 4;
}

bool
ControlPanel::Press(const std::string & key, int steps)
{
  bool isTaken = false;
  for (const Control & control : m_Controls)
  {
    if (key == control.lowerKey || key == control.higherKey)
    {
      control.step(key == control.higherKey ? steps : -steps);
      isTaken = true;
    }
  }
  return isTaken;
}

bool
ControlPanel::Grab(int x, int y)
{
  const auto place = std::find_if(m_Places.begin(), m_Places.end(), [&](const Boxes::Box & box) {
    return x >= box[0] - KnobRadius && x <= box[2] + KnobRadius && y >= box[1] - KnobRadius && y <= box[3] + KnobRadius;
  });
  m_Held = place == m_Places.end() ? -1 : static_cast<int>(place - m_Places.begin());
  return Drag(x);
}

bool
ControlPanel::Drag(int x)
{
  if (m_Held >= 0)
  {
    const Boxes::Box & track = m_Places[m_Held];
    m_Controls[m_Held].moveTo(std::clamp((x - track[0]) / (track[2] - track[0]), 0.0, 1.0));
  }
  return m_Held >= 0;
}
} // namespace itk::optics::view
