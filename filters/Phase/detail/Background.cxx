// SPDX-License-Identifier: Apache-2.0
#include "Phase/detail/Background.h"

#include "Core/detail/Error.h"
#include "Phase/detail/PolynomialFit.h"

#include <numeric>

namespace itk::optics
{
const std::vector<Sample> &
BackgroundSampler::Run(const DataManager & data,
                       PhaseKernels &      kernels,
                       const Lattice &     lattice,
                       const Plane &       phase,
                       const Light &       light,
                       int                 reach)
{
  // Most of the image may be masked, so it looks ever closer until it has enough.
  constexpr int         enough = 1024;
  constexpr int         mostLooks = 1 << 21;
  std::vector<Sample> & valid = m_Valid;
  for (int looks = 4 * enough;; looks *= 4)
  {
    const int count = std::min(looks, lattice.Count());
    if (count > m_Capacity || m_Samples.GetDevice() != data.device)
    {
      m_Capacity = 0;
      m_Samples.Resize(data.device, count * sizeof(Sample));
      m_Capacity = count;
    }
    auto * samples = static_cast<Sample *>(m_Samples.Write());
    kernels.Run({ { count, 1, 1 } }, TakeSamples{ phase, light, lattice, count, reach, samples });
    valid.resize(count);
    data.Fetch(samples, valid.data(), count);
    double sum = 0;
    int    counted = 0;
    for (const Sample & sample : valid)
    {
      sum += IsValid(sample.value) ? sample.intensity : 0;
      counted += IsValid(sample.value) ? 1 : 0;
    }
    m_Faint = static_cast<float>(0.1 * sum / std::max(counted, 1));
    const auto isLost = [faint = m_Faint](const Sample & sample) {
      return !IsValid(sample.value) || sample.intensity < faint;
    };
    valid.erase(std::remove_if(valid.begin(), valid.end(), isLost), valid.end());
    if (valid.size() >= enough || count == lattice.Count() || count >= mostLooks)
    {
      return valid;
    }
  }
}

BackgroundFitter::Findings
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

  const Plane                 selected = OptionalPlane(mask, data.device);
  const std::vector<Sample> & valid = m_Sampler.Run(data, kernels, lattice, input, {}, TakeSamples::Reach(lattice));
  const bool                  searches = findsBackground && !mask;
  const Background            found =
    searches ? FindBackground(m_Layers.Of(lattice, valid, order, TakeSamples::Reach(lattice)), { order, order })
             : Background{};
  const double reach = found.score > 0 ? 2.5 * found.residual : INFINITY;
  kernels.Run(columns, SumColumnMoments{ input, selected, found.AsPolynomial(lattice), reach, moments });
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
  const Plane output = data.output.On(data.device);
  kernels.Run(lattice, SubtractPolynomial{ input, fit.Solve(), output.Row<float>(0) });
  if (searches)
  {
    return { fit.Count(), found.share, found.residual, found.isSure };
  }
  // To the sampler, the mask is the light.
  const std::vector<Sample> & left = m_Sampler.Run(data, kernels, lattice, output, { selected, {} }, 1);
  const double                squares = std::accumulate(
    left.begin(), left.end(), 0.0, [](double sum, const Sample & sample) { return sum + sample.value * sample.value; });
  return { fit.Count(),
           static_cast<double>(fit.Count()) / lattice.Count(),
           std::sqrt(squares / std::max<double>(static_cast<double>(left.size()), 1)),
           true };
}
} // namespace itk::optics
