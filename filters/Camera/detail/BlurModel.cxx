// SPDX-License-Identifier: Apache-2.0
#include "Camera/detail/BlurModel.h"

#include "Core/detail/Checks.h"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace itk::optics
{
namespace
{
using Kind = BlurModel::Kind;

/** Zero outside the nodes, of which there must be room for an interpolant's more. */
Interpolant
Linear(double position, int nodes)
{
  constexpr double slack = 1e-6;
  if (position < -slack || position > nodes - 1 + slack)
  {
    return {};
  }
  const auto share = static_cast<float>(position - static_cast<int>(position));
  return { { 1 - share, share }, static_cast<int>(position) };
}

ITK_OPTICS_VECTORIZED void
AddScaled(Complex * __restrict sums, const Complex * __restrict values, float weight, int count)
{
  for (int i = 0; i < count; ++i)
  {
    sums[i] = sums[i] + values[i] * weight;
  }
}

ITK_OPTICS_VECTORIZED void
AddScaled(Complex * __restrict sums, const Complex * __restrict values, Complex weight, int count)
{
  for (int i = 0; i < count; ++i)
  {
    sums[i] = sums[i] + values[i] * weight;
  }
}
} // namespace

Interpolant
Interpolant::Lagrange(double position)
{
  // Each weight is the product of the distances to the nodes before it and to those after it, over a constant.
  constexpr std::array<double, Nodes> divisors{ -5040, 720, -240, 144, -144, 240, -720, 5040 };
  Interpolant                         interpolant{ {}, static_cast<int>(std::floor(position)) - Nodes / 2 + 1 };
  const double                        offset = position - interpolant.first;
  std::array<double, Nodes>           before{ 1 };
  for (int i = 1; i < Nodes; ++i)
  {
    before[i] = before[i - 1] * (offset - (i - 1));
  }
  double after = 1;
  for (int i = Nodes - 1; i >= 0; after *= offset - i, --i)
  {
    interpolant.weights[i] = static_cast<float>(before[i] * after / divisors[i]);
  }
  return interpolant;
}

void
BlurModel::SetFormulas(const std::array<double, 2> & sigmas, double diameter)
{
  gaussian = sigmas;
  pillbox = diameter;
  for (const double size : { sigmas[0], sigmas[1], diameter })
  {
    RequireWithin("the size of the blur", size, 0, 1e6);
  }
  if ((sigmas[0] > 0) != (sigmas[1] > 0))
  {
    throw Error("a Gaussian needs a size along both axes");
  }
  if (kind == Kind::Otf && HasFormula())
  {
    throw Error("an OTF takes no Gaussian or pillbox beside it; give the PSF in its place");
  }
}

std::array<double, 2>
BlurModel::Reach() const
{
  std::array<double, 2> reach{};
  for (int axis = 0; axis < 2; ++axis)
  {
    const double steps = std::max(std::abs(centre[axis]), std::abs(sides[axis] - 1 - centre[axis])) + 0.5;
    reach[axis] = 5 * gaussian[axis] + pillbox / 2 + (kind == Kind::Otf ? 0.5 / spacing[axis] : steps * spacing[axis]);
  }
  return reach;
}

bool
BlurModel::operator==(const BlurModel & other) const
{
  const auto all = [](const BlurModel & model) {
    return std::tie(model.gaussian,
                    model.pillbox,
                    model.kind,
                    model.samples,
                    model.sides,
                    model.spacing,
                    model.centre,
                    model.blends,
                    model.stamp);
  };
  return all(*this) == all(other);
}

TransferTable::TransferTable(const BlurModel &             model,
                             const std::array<int, 2> &    length,
                             const std::array<double, 2> & pitch)
  : m_Model(model)
  , m_Axes{ MakeAxis(0, length[0], pitch[0]), MakeAxis(1, length[1], pitch[1]) }
{}

TransferTable::Axis
TransferTable::MakeAxis(int axis, int length, double pitch) const
{
  const double bin = 1 / (length * pitch);
  const int    last = length / 2;
  const int    first = axis == 0 ? 0 : -last;
  Axis         made;
  if (m_Model.kind == Kind::Otf)
  {
    made.nodes = m_Model.sides[axis] + Interpolant::Nodes;
    for (int k = first; k <= last; ++k)
    {
      made.interpolants.push_back(Linear(m_Model.centre[axis] + k * bin / m_Model.spacing[axis], m_Model.sides[axis]));
    }
    return made;
  }
  // If the transform's own frequencies are the fewer, they are the nodes.
  const double highest = m_Model.kind == Kind::Psf ? (0.5 + 1e-7) / m_Model.spacing[axis] : HUGE_VAL;
  const int    kept = static_cast<int>(std::min<double>(last, highest / bin));
  made.step = std::max(1 / (16 * m_Model.Reach()[axis]), bin);
  const int reach = static_cast<int>(kept * bin / made.step) + 1 + Interpolant::Nodes / 2;
  const int zero = axis == 0 ? Interpolant::Nodes / 2 : reach;
  made.firstFrequency = -zero * made.step;
  made.nodes = zero + reach + 1;
  for (int k = first; k <= last; ++k)
  {
    made.interpolants.push_back(std::abs(k) <= kept ? Interpolant::Lagrange(zero + k * bin / made.step)
                                                    : Interpolant{});
  }
  return made;
}

std::vector<Complex>
TransferTable::NodesOfPsf(const Host & host, const Blend & blend) const
{
  const int            width = m_Model.sides[0];
  const int            height = m_Model.sides[1];
  const std::ptrdiff_t area = std::ptrdiff_t{ width } * height;
  const float *        first = static_cast<const float *>(m_Model.samples) + blend.first * area;
  const float *        second = static_cast<const float *>(m_Model.samples) + blend.Second() * area;
  const auto           firstShare = static_cast<float>((1 - blend.share) / std::accumulate(first, first + area, 0.0));
  const auto           secondShare = static_cast<float>(blend.share / std::accumulate(second, second + area, 0.0));
  const auto           wave = [&](int axis, int node, int sample) {
    const double frequency = m_Axes[axis].firstFrequency + node * m_Axes[axis].step;
    return PhaseFactor(-frequency * (sample - m_Model.centre[axis]) * m_Model.spacing[axis]);
  };

  const int            count = Nodes();
  const std::ptrdiff_t stride = count;
  std::vector<Complex> waves(height * stride);
  for (std::ptrdiff_t i = 0; i < height * stride; ++i)
  {
    waves[i] = wave(1, static_cast<int>(i % stride), static_cast<int>(i / stride));
  }
  std::vector<Complex> columns(width * stride);
  host.parallelFor(width, [&](int x, int) {
    for (std::ptrdiff_t y = 0; y < height; ++y)
    {
      AddScaled(&columns[x * stride],
                &waves[y * stride],
                firstShare * first[y * width + x] + secondShare * second[y * width + x],
                count);
    }
  });
  std::vector<Complex> nodes(m_Axes[0].nodes * stride);
  host.parallelFor(m_Axes[0].nodes, [&](int node, int) {
    for (int x = 0; x < width; ++x)
    {
      AddScaled(&nodes[node * stride], &columns[x * stride], wave(0, node, x), count);
    }
  });
  return nodes;
}

std::vector<Complex>
TransferTable::NodesOfOtf(const Blend & blend) const
{
  const std::ptrdiff_t width = m_Model.sides[0];
  const std::ptrdiff_t area = width * m_Model.sides[1];
  const auto *         samples = static_cast<const Complex *>(m_Model.samples);
  std::vector<Complex> nodes(static_cast<std::size_t>(m_Axes[0].nodes) * Nodes());
  for (std::ptrdiff_t at = 0; at < area; ++at)
  {
    nodes[at % width * Nodes() + at / width] =
      samples[blend.first * area + at] * (1 - blend.share) + samples[blend.Second() * area + at] * blend.share;
  }
  return nodes;
}

void
TransferTable::ApplyFormulas(const Host & host, std::vector<Complex> & nodes) const
{
  host.parallelFor(m_Axes[0].nodes, [&](int i, int) {
    const double fx = Pi * (m_Axes[0].firstFrequency + i * m_Axes[0].step);
    for (int j = 0; j < Nodes(); ++j)
    {
      const double fy = Pi * (m_Axes[1].firstFrequency + j * m_Axes[1].step);
      const double ofDisc = m_Model.pillbox * std::hypot(fx, fy);
      const double ofBell = std::pow(fx * m_Model.gaussian[0], 2) + std::pow(fy * m_Model.gaussian[1], 2);
      Complex &    node = nodes[static_cast<std::size_t>(i) * Nodes() + j];
      node = node * static_cast<float>((ofDisc > 1e-9 ? 2 * j1(ofDisc) / ofDisc : 1) * std::exp(-2 * ofBell));
    }
  });
}

std::vector<Complex>
TransferTable::Values(const Host & host, int firstBand, int count) const
{
  std::vector<Complex> values(count * ValuesPerBand());
  const std::ptrdiff_t stride = Nodes();
  for (int band = 0; band < count; ++band)
  {
    const Blend          blend = m_Model.blends.empty() ? Blend{} : m_Model.blends[firstBand + band];
    std::vector<Complex> nodes(static_cast<std::size_t>(m_Axes[0].nodes) * Nodes(), { 1, 0 });
    if (m_Model.kind != Kind::None)
    {
      nodes = m_Model.kind == Kind::Otf ? NodesOfOtf(blend) : NodesOfPsf(host, blend);
    }
    if (m_Model.HasFormula())
    {
      ApplyFormulas(host, nodes);
    }
    host.parallelFor(static_cast<int>(m_Axes[0].interpolants.size()), [&](int kx, int) {
      const Interpolant & interpolant = m_Axes[0].interpolants[kx];
      for (int i = 0; i < Interpolant::Nodes; ++i)
      {
        AddScaled(&values[band * ValuesPerBand() + kx * stride],
                  &nodes[(interpolant.first + i) * stride],
                  interpolant.weights[i],
                  Nodes());
      }
    });
  }
  return values;
}
} // namespace itk::optics
