// SPDX-License-Identifier: Apache-2.0
#include "Phase/detail/Background.h"

#include "Core/detail/Error.h"
#include "Phase/detail/PolynomialFit.h"

#include <numeric>

namespace itk::optics
{
void
BackgroundSampler::KeepValid(int count)
{
  using sampled::SumOf;
  const auto          row = [&](int which) { return &m_Rows[static_cast<std::size_t>(which) * count]; };
  const float * const value = row(TakeSamples::Value);
  const float * const light = row(TakeSamples::Brightness);
  const double        valid = SumOf(count, [=](std::size_t i) { return IsValid(value[i]) ? 1.f : 0.f; });
  const double        mean = SumOf(count, [=, share = static_cast<float>(1 / std::max(valid, 1.0))](std::size_t i) {
    const float part = light[i] * share;
    return IsValid(value[i]) ? part : 0.f;
  });
  const float         faint = m_Faint = static_cast<float>(0.1 * mean);
  const bool          keepsAll =
    valid == count && SumOf(count, [=](std::size_t i) { return light[i] < faint ? 1.f : 0.f; }) == 0;
  std::vector<int> & numbers = m_Valid.numbers;
  if (!keepsAll || !m_Valid.AreAll() || m_Valid.taken != count)
  {
    m_Valid.taken = count;
    numbers.resize(count);
    std::iota(numbers.begin(), numbers.end(), 0);
    numbers.erase(
      std::remove_if(numbers.begin(), numbers.end(), [=](int i) { return !IsValid(value[i]) || light[i] < faint; }),
      numbers.end());
  }
  const auto keep = [&](const float * from, sampled::PerSample & to) {
    to.resize(numbers.size());
    keepsAll ? std::copy_n(from, count, to.begin())
             : std::transform(numbers.begin(), numbers.end(), to.begin(), [=](int i) { return from[i]; });
  };
  keep(value, m_Valid.values);
  for (int side = 0; side < 4; ++side)
  {
    keep(row(TakeSamples::Around + side), m_Valid.around[side]);
  }
}

const PhaseSamples &
BackgroundSampler::Run(const DataManager & data,
                       PhaseKernels &      kernels,
                       const Lattice &     lattice,
                       const Plane &       phase,
                       const Light &       light,
                       int                 reach)
{
  // Most of the image may be masked, so it looks ever closer until it has enough.
  constexpr int enough = 1024;
  constexpr int mostLooks = 1 << 21;

  for (int looks = 4 * enough;; looks *= 4)
  {
    const int count = std::min(looks, lattice.Count());
    if (count > m_Capacity || m_Samples.GetDevice() != data.device)
    {
      m_Capacity = 0;
      m_Samples.Resize(data.device, sizeof(float) * TakeSamples::RowCount * count);
      m_Capacity = count;
    }
    auto * samples = static_cast<float *>(m_Samples.Write());
    kernels.Run({ { count, 1, 1 } }, TakeSamples{ phase, light, lattice, count, reach, samples });
    m_Rows.resize(std::size_t{ TakeSamples::RowCount } * count);
    data.Fetch(samples, m_Rows.data(), TakeSamples::RowCount * count);
    KeepValid(count);
    if (m_Valid.values.size() >= enough || count == lattice.Count() || count >= mostLooks)
    {
      return m_Valid;
    }
  }
}

Background
BackgroundFitter::FindInAnyUnit(const Lattice & lattice, PhaseSamples samples, int order)
{
  // Layers are judged in radians, in which any length in millimetres would pass for flat.
  const auto [least, most] = std::minmax_element(samples.values.begin(), samples.values.end());
  const float span = samples.values.empty() ? 0 : *most - *least;
  const float stretch = span > 1e-30f ? std::max(static_cast<float>(Pi) / span, 1.f) : 1;
  const auto  scale = [](auto & values, auto factor) {
    std::for_each(values.begin(), values.end(), [=](auto & value) { value *= factor; });
  };
  scale(samples.values, stretch);
  std::for_each(samples.around.begin(), samples.around.end(), [&](auto & steps) { scale(steps, stretch); });
  Background found =
    FindBackground(m_Layers.Of(lattice, samples, order, TakeSamples::Reach(lattice)), { order, order });
  scale(found.coefficients, 1.0 / stretch);
  found.residual /= stretch;
  return found;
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

  const Plane          selected = OptionalPlane(mask, data.device);
  const PhaseSamples & valid = m_Sampler.Run(data, kernels, lattice, input, {}, TakeSamples::Reach(lattice));
  const bool           searches = findsBackground && !mask;
  const Background     found = searches ? FindInAnyUnit(lattice, valid, order) : Background{};
  const double         reach = found.score > 0 ? 2.5 * found.residual : INFINITY;
  kernels.Run(columns, SumColumnMoments{ input, selected, found.AsPolynomial(lattice), reach, moments });
  kernels.Run(groups, GatherMoments{ moments, columns, { lattice, order, {} }, gathered });
  std::vector<ColumnMoments> sums(groups.Count() / GatherMoments::Numbers);
  data.Fetch(reinterpret_cast<const ColumnMoments *>(gathered), sums.data(), static_cast<int>(sums.size()));
  PolynomialFit fit(lattice, order);
  for (int i = 0; i < static_cast<int>(sums.size()); ++i)
  {
    fit.AddPowers(i % powers, i / powers / GatherMoments::Groups, sums[i]);
  }
  if (fit.Count() == 0 && !valid.values.empty())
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
  const sampled::PerSample & left = m_Sampler.Run(data, kernels, lattice, output, { selected, {} }, 1).values;
  const double               squares = sampled::Dot(left, left);
  return { fit.Count(),
           static_cast<double>(fit.Count()) / lattice.Count(),
           std::sqrt(squares / std::max<double>(static_cast<double>(left.size()), 1)),
           true };
}
} // namespace itk::optics
