// SPDX-License-Identifier: Apache-2.0
#include "itkLensWorkflowBase.h"

namespace itk
{
void
LensWorkflowBase::AddSweep(const std::string & setting, const ValuesType & values)
{
  SweepsType sweeps = m_Sweeps;
  const auto same =
    std::find_if(sweeps.begin(), sweeps.end(), [&](const auto & sweep) { return sweep.first == setting; });
  (same == sweeps.end() ? sweeps.emplace_back(setting, values) : *same).second = values;
  this->SetParameter(m_Sweeps, sweeps);
}

void
LensWorkflowBase::ClearSweeps()
{
  this->SetParameter(m_Sweeps, {});
}
} // namespace itk
