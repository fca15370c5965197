// SPDX-License-Identifier: Apache-2.0
#include "Phase/detail/PhaseSurvey.h"

#include "Core/detail/Quantile.h"

namespace itk::optics
{
double
ShareOfResidues(const Plane & phase, int height)
{
  constexpr int count = 16384;
  const auto    at = [&](int x, int y) {
    const Complex value = phase.Read(x, y);
    return IsComplex(phase.type) ? std::atan2(value.im, value.re) : value.re;
  };
  std::vector<std::array<float, 4>> loops;
  float                             least = INFINITY;
  float                             most = -INFINITY;
  for (int i = 0; i < count && std::min(phase.width, height) > 1; ++i)
  {
    if (const auto [x, y] = SpreadPixel(i, count, phase.width - 1, phase.height - 1); (y + 1) % height > 0)
    {
      loops.push_back({ at(x, y), at(x + 1, y), at(x + 1, y + 1), at(x, y + 1) });
      least = std::fmin(least, loops.back()[0]);
      most = std::fmax(most, loops.back()[0]);
    }
  }
  const auto hasCharge = [period = most - least](const std::array<float, 4> & loop) {
    float cycles = 0;
    for (std::size_t corner = 0; corner < 4; ++corner)
    {
      cycles += std::rint((loop[(corner + 1) % 4] - loop[corner]) / period);
    }
    return std::abs(cycles) > 0.5f;
  };
  return static_cast<double>(std::count_if(loops.begin(), loops.end(), hasCharge)) / count;
}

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
