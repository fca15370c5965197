// SPDX-License-Identifier: Apache-2.0
#include "itkTelescopeWorkflowBase.h"

#include "Core/detail/Error.h"

namespace itk
{
void
TelescopeWorkflowBase::CheckTelescope() const
{
  for (const auto & [name, value] :
       { std::pair{ "`Diameter`", m_Diameter }, { "`Wavelength`", m_Wavelength }, { "`PixelScale`", m_PixelScale } })
  {
    if (value == 0 && m_CutoffFrequency == 0)
    {
      throw optics::UsageError(
        optics::Text(name, " is missing; where the optics are unknown, give `CutoffFrequency` in cycles a pixel"));
    }
  }
  if (m_CutoffFrequency != 0 && m_Diameter != 0 && m_Wavelength != 0 && m_PixelScale != 0)
  {
    throw optics::UsageError(
      "`Diameter`, `Wavelength` and `PixelScale` say the cut-off already; leave out `CutoffFrequency`, or one of them");
  }
  if (m_FriedParameter != 0 && (m_Diameter == 0 || m_SeeingRatio != 0))
  {
    throw optics::UsageError("`FriedParameter` needs `Diameter`, and excludes `SeeingRatio`");
  }
}
} // namespace itk
