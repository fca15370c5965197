// SPDX-License-Identifier: Apache-2.0
#include "itkTelescopeWorkflowBase.h"

#include "Workflow/detail/CutoffSettings.h"

namespace itk
{
void
TelescopeWorkflowBase::CheckTelescope() const
{
  optics::RequireOneCutoff(optics::ApertureOf(*this));
  if (m_FriedParameter != 0 && (m_Diameter == 0 || m_SeeingRatio != 0))
  {
    throw optics::UsageError("`FriedParameter` needs `Diameter`, and excludes `SeeingRatio`");
  }
}
} // namespace itk
