// SPDX-License-Identifier: Apache-2.0
#include "Rendering/Levels.h"

#include "Core/detail/Error.h"

#include <iomanip>
#include <utility>

namespace itk::optics::view
{
namespace
{
constexpr double LeastGamma = 0.05;
constexpr double MostGamma = 2;
} // namespace

Control
Levels::Threshold(int end, Control control)
{
  control.text = [this, end] { return fixed ? Text(std::setprecision(4), (*fixed)[end]) : "auto"; };
  control.position = [this, end] { return (fixed.value_or(m_Applied)[end] - m_Span[0]) / (m_Span[1] - m_Span[0]); };
  control.moveTo = [this, end](double position) {
    const double width = m_Span[1] - m_Span[0];
    const double value = m_Span[0] + position * width;
    Range        range = fixed.value_or(m_Applied);
    range[end] = end == 0 ? std::min(value, range[1] - width / 1000)
                          : std::max({ value, range[0] + width / 1000, m_Span[0] + width / 1000 });
    fixed = range;
  };
  return SteppedBy(0.02, std::move(control));
}

void
Levels::AddControls(std::vector<Control> & controls)
{

  Control control{ "gamma", "g", "G" };
  control.text = [this] { return Text(std::setprecision(3), gamma); };
  control.position = [this] { return gamma / MostGamma; };
  control.moveTo = [this](double position) {
    const double before = std::exchange(gamma, std::max(position * MostGamma, LeastGamma));
    for (int end = 0; end < 2 && followGamma && fixed; ++end)
    {
      for (double * value : { &(*fixed)[end], &m_Span[end] })
      {
        *value = std::pow(std::max(*value, 0.0), gamma / before);
      }
    }
  };
  controls.push_back(SteppedBy(0.025, std::move(control)));
  controls.push_back(Threshold(0, { "black", "b", "B" }));
  controls.push_back(Threshold(1, { "white", "w", "W" }));
}
} // namespace itk::optics::view
