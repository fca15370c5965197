// SPDX-License-Identifier: Apache-2.0
#include "Rendering/Legend.h"

#include <map>

namespace itk::optics::view
{
Legend::Legend(vtkRenderer & renderer)
  : m_Backing(renderer, { 0, 0, 0 }, 0.7)
  , m_Colours(renderer)
  , m_Lower(renderer, Label::Anchor::BottomLeft, false)
  , m_Upper(renderer, Label::Anchor::BottomRight, false)
{}

void
Legend::Show(vtkLookupTable & table, const std::string & unit)
{
  std::vector<std::uint8_t> colours;
  for (vtkIdType entry = 0; entry < table.GetNumberOfTableValues(); ++entry)
  {
    colours.insert(colours.end(), table.GetPointer(entry), table.GetPointer(entry) + 3);
  }
  m_Colours.Load(colours, static_cast<int>(table.GetNumberOfTableValues()));
  const auto [lower, upper] = std::array{ table.GetRange()[0], table.GetRange()[1] };
  const std::map<std::string, double> lengths{ { "nm", 1e-6 }, { "um", 1e-3 }, { "mm", 1 }, { "m", 1e3 } };
  const double                        millimetres = lengths.count(unit) > 0 ? lengths.at(unit) : 0;
  const auto [size, name] = millimetres > 0 ? UnitFor(millimetres * std::max(-lower, upper)) : std::pair(1.0, unit);
  const double factor = millimetres > 0 ? millimetres / size : 1;
  m_Texts = { ValueText(factor * lower), ValueText(factor * upper, name) };
  m_IsShown = true;
}

void
Legend::Arrange(double left, double bottom, double right)
{
  constexpr double inset = 8;
  m_Backing.Set(m_IsShown ? std::vector<Boxes::Box>{ { left, bottom, right, bottom + Height } }
                          : std::vector<Boxes::Box>());
  m_Colours.Place(m_IsShown ? Boxes::Box{ left + inset, bottom + 6, right - inset, bottom + 15 } : Boxes::Box{});
  m_Lower.Set(m_IsShown ? m_Texts[0] : "", left + inset, bottom + 18);
  m_Upper.Set(m_IsShown ? m_Texts[1] : "", right - inset, bottom + 18);
}
} // namespace itk::optics::view
