// SPDX-License-Identifier: Apache-2.0
#include "Phase/detail/PhaseSurvey.h"

namespace itk::optics
{
PhaseKernels &
PhaseSurvey::Load(DataManager & data, const PhaseInput & input)
{
  Arena::LayOut(m_Memory, data.device, [&](Arena & arena) {
    m_Totals = arena.Take<Totals>(1);
    m_Phase = arena.Take<float>(input.lattice.Count());
  });
  PhaseKernels & kernels = m_Kernels.For(data.device, data.host);
  input.Load(data, kernels, m_Phase, nullptr, m_Totals);
  return kernels;
}

std::size_t
PhaseSurvey::WriteResidues(DataManager & data, const PhaseInput & input)
{
  PhaseKernels & kernels = Load(data, input);
  kernels.Reduce(input.lattice, MapResidues{ {}, m_Phase, data.output.On(data.device).Row<float>(0) }, m_Totals);
  Totals totals{};
  data.Fetch(m_Totals, &totals);
  return static_cast<std::size_t>(totals[0]);
}

void
PhaseSurvey::WriteQualityWeights(DataManager & data, const PhaseInput & input)
{
  PhaseKernels & kernels = Load(data, input);
  kernels.Run(input.lattice,
              WeighByQuality{ input.lattice, m_Phase, data.output.On(data.device).Row<float>(0), nullptr });
}
} // namespace itk::optics
