// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsLevels_h
#define itkOpticsLevels_h

#include "Rendering/Control.h"
#include "itkOpticsFindings.h"

#include <array>
#include <optional>
#include <vector>

namespace itk::optics::view
{
/** The gamma and the two thresholds of a picture, with their controls. */
class Levels
{
public:
  using Range = std::array<double, 2>;

  double               gamma{ 1 };
  std::optional<Range> fixed; ///< automatic without it

  /** Whether thresholds are values of intensity^gamma, and so move with gamma. */
  bool followGamma{};

  /** Tells the thresholds that are in use, and the ends of their sliders. */
  void
  Show(const Range & applied, const Range & span)
  {
    m_Applied = applied;
    m_Span = span;
  }

  const Range &
  Span() const
  {
    return m_Span;
  }

  const Range &
  Applied() const
  {
    return m_Applied;
  }

  void
  Describe(OpticsFindings & report, const std::string & prefix) const
  {
    report.Set(prefix + "gamma", gamma);
    report.Set(prefix + "thresholds", std::vector{ m_Applied[0], m_Applied[1] });
  }

  void
  AddControls(std::vector<Control> & controls);

private:
  Control
  Threshold(int end, Control control);

  Range m_Applied{ 0, 1 };
  Range m_Span{ 0, 1 };
};
} // namespace itk::optics::view

#endif
