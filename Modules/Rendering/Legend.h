// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsLegend_h
#define itkOpticsLegend_h

#include "Rendering/Overlay.h"

#include <vtkLookupTable.h>

namespace itk::optics::view
{
/** A colour bar, with the values at its ends and their unit. */
class Legend
{
public:
  static constexpr double Height = 42;

  explicit Legend(vtkRenderer & renderer);

  void
  Show(vtkLookupTable & table, const std::string & unit);

  void
  Hide()
  {
    m_IsShown = false;
  }

  bool
  IsShown() const
  {
    return m_IsShown;
  }

  void
  Arrange(double left, double bottom, double right);

private:
  Boxes                      m_Backing;
  Thumbnail                  m_Colours;
  Label                      m_Lower;
  Label                      m_Upper;
  std::array<std::string, 2> m_Texts;
  bool                       m_IsShown{};
};
} // namespace itk::optics::view

#endif
