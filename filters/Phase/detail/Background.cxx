// SPDX-License-Identifier: Apache-2.0
#include "Phase/detail/Background.h"

#include "Core/detail/Error.h"
#include "Phase/detail/PolynomialFit.h"

namespace itk::optics
{
std::vector<Sample>
BackgroundFitter::SampleValidPixels(DataManager & data, PhaseKernels & kernels, const Lattice & lattice)
{
  // Most of the image may be masked, so it looks ever closer until it has enough.
  constexpr std::size_t wanted = 2048;
  constexpr int         mostLooks = 1 << 22;
  std::vector<Sample>   valid;
  for (int looks = 2 * wanted;; looks *= 8)
  {
    const int count = std::min(looks, lattice.Count());
    if (count > m_SampleCapacity || m_Samples.GetDevice() != data.device)
    {
      m_SampleCapacity = 0;
      m_Samples.Resize(data.device, count * sizeof(Sample));
      m_SampleCapacity = count;
    }
    auto * samples = static_cast<Sample *>(m_Samples.Write());
    kernels.Run({ { count, 1, 1 } }, TakeSamples{ data.input.On(data.device), lattice.Count(), count, samples });
    valid.resize(count);
    data.Fetch(samples, valid.data(), count);
    valid.erase(
      std::remove_if(valid.begin(), valid.end(), [](const Sample & sample) { return !IsValid(sample.value); }),
      valid.end());
    if (valid.size() >= wanted || count == lattice.Count() || count >= mostLooks)
    {
      return Thinned(valid, wanted);
    }
  }
}

std::size_t
BackgroundFitter::Run(DataManager & data, const Lattice & lattice, int order, InputPort * mask, bool findsBackground)
{
  PhaseKernels & kernels = m_Kernels.For(data.device, data.host);
  const Plane    input = data.input.On(data.device);
  const Lattice  columns{ { lattice.size[0], (lattice.size[1] - 1) / ColumnMoments::Rows + 1, lattice.size[2] } };
  const int      powers = 2 * order + 1;
  const Lattice  groups{
    { GatherMoments::Numbers, powers, GatherMoments::Groups * (lattice.size[2] > 1 ? powers : 1) }
  };
  m_Moments.Resize(data.device, columns.Count() * sizeof(ColumnMoments) + groups.Count() * sizeof(double));
  auto * moments = static_cast<ColumnMoments *>(m_Moments.Write());
  auto * gathered = reinterpret_cast<double *>(moments + columns.Count());

  const std::vector<Sample> valid = SampleValidPixels(data, kernels, lattice);
  const Consensus           consensus =
    findsBackground && !mask ? FindConsensus(lattice, order, valid) : Consensus{ { lattice, 0, {} }, INFINITY };

  kernels.Run(
    columns,
    SumColumnMoments{ input, OptionalPlane(mask, data.device), consensus.polynomial, consensus.reach, moments });
  kernels.Run(groups, GatherMoments{ moments, columns, { lattice, order, {} }, gathered });
  std::vector<ColumnMoments> sums(groups.Count() / GatherMoments::Numbers);
  data.Fetch(reinterpret_cast<const ColumnMoments *>(gathered), sums.data(), static_cast<int>(sums.size()));
  PolynomialFit fit(lattice, order);
  for (int i = 0; i < static_cast<int>(sums.size()); ++i)
  {
    fit.AddPowers(i % powers, i / powers / GatherMoments::Groups, sums[i]);
  }
  if (fit.Count() == 0 && !valid.empty())
  {
    throw Error("the background mask selects no valid pixel");
  }
  kernels.Run(lattice, SubtractPolynomial{ input, fit.Solve(), data.output.On(data.device).Row<float>(0) });
  return fit.Count();
}
} // namespace itk::optics
