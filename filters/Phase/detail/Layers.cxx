// SPDX-License-Identifier: Apache-2.0
#include "Phase/detail/Layers.h"

#include "Core/detail/Quantile.h"

#include <cstring>
#include <numeric>
#include <utility>

namespace itk::optics
{
using namespace sampled;

namespace
{
/** Of finite numbers, whose sizes sort as their bits do. */
ITK_OPTICS_VECTORIZED float
GreatestSize(const PerSample & numbers)
{
  std::int32_t greatest = 0;
  for (const float number : numbers)
  {
    std::int32_t bits = 0;
    std::memcpy(&bits, &number, sizeof(bits));
    greatest = std::max(greatest, bits & INT32_MAX);
  }
  float size = 0;
  std::memcpy(&size, &greatest, sizeof(size));
  return size;
}

/** Tukey's weight. */
float
Biweight(float distance)
{
  const float inside = std::max(1 - distance * distance, 0.f);
  return inside * inside;
}
} // namespace

void
Layers::Place(const Lattice & lattice, int order)
{
  const std::size_t count = m_Samples->numbers.size();
  m_Order = -1; // until all is done
  m_Lattice = lattice;
  m_Terms = TermsByDegree(lattice, order);
  m_Placed = { m_Samples->taken, m_Samples->numbers };
  m_Edges.resize(count);
  m_Radii.resize(count);
  m_Basis.assign(m_Terms.size(), PerSample(count, 1));
  std::array<PerSample, 3> along{ PerSample(count), PerSample(count), PerSample(count) };
  const Polynomial         shape{ lattice, 0, {} };
  for (std::size_t i = 0; i < count; ++i)
  {

    const auto position =
      PixelAt(lattice, TakeSamples::PlaceOf(m_Samples->numbers[i], m_Samples->taken, lattice)).position;
    const auto       at = [&](int axis) { return static_cast<float>(shape.Coordinate(axis, position[axis])); };
    const std::array point{ at(0), at(1), at(2) };
    std::tie(along[0][i], along[1][i], along[2][i]) = std::tuple(point[0], point[1], point[2]);
    m_Edges[i] = std::max({ std::abs(point[0]), std::abs(point[1]), std::abs(point[2]) });
    m_Radii[i] = std::inner_product(point.begin(), point.end(), point.begin(), 0.f);
  }
  for (std::size_t j = 0; j < m_Terms.size(); ++j)
  {
    for (int axis = 0; axis < 3; ++axis)
    {
      for (int power = 0; power < m_Terms[j][axis]; ++power)
      {
        Assign(m_Basis[j], [&](std::size_t i) { return m_Basis[j][i] * along[axis][i]; });
      }
    }
  }
  m_OfAll = NormalMatrix(m_Terms.size(), m_Basis[0]);
  m_Order = order;
}

const Layers &
Layers::Of(const Lattice & lattice, const PhaseSamples & samples, int order, int reach)
{
  m_Reach = reach;
  m_Samples = &samples;
  if (order != m_Order || lattice.size != m_Lattice.size || samples.taken != m_Placed.first ||
      samples.numbers != m_Placed.second)
  {
    Place(lattice, order);
  }
  m_Rounding = 1e-6 * std::max(GreatestSize(samples.values), 1e-6f);
  m_Bend.reset();
  return *this;
}

Background
Layers::Plain(int order) const
{
  Background plain{ Numbers(m_Terms.size()), order };
  Fit(plain, PerSample(m_Samples->values.size(), 1));
  plain.residual = Deviation(plain, PerSample(m_Samples->values.size(), 1));
  plain.share = 1;
  return plain;
}

bool
Layers::HasEnoughFor(int order) const
{
  return m_Samples->values.size() >= 12 * TermsUpTo(order);
}

Background
Layers::Follow(const Background & earlier, bool isDrift, bool trims) const
{
  PerSample within = earlier.members;
  within.resize(m_Samples->taken);
  if (!m_Samples->AreAll())
  {
    const std::vector<int> & numbers = m_Samples->numbers;
    within.erase(
      std::transform(numbers.begin(), numbers.end(), within.begin(), [&](int number) { return within[number]; }),
      within.end());
  }
  Background start = earlier;
  if (trims)
  {
    Descend(start, within, { 0.95, 0.9 });
    start.residual = earlier.residual;
    return Settled(start, isDrift);
  }
  const Matrix normal = NormalMatrix(TermsUpTo(start.order), within);
  Fit(start, normal, within, Heights(start));
  return Settled(start, isDrift, {}, &normal);
}

std::size_t
Layers::TermsUpTo(int order) const
{
  return std::count_if(
    m_Terms.begin(), m_Terms.end(), [=](const Powers & term) { return term[0] + term[1] + term[2] <= order; });
}

PerSample
Layers::Values(const Numbers & coefficients) const
{
  PerSample values(m_Samples->values.size(), static_cast<float>(coefficients[0]));
  for (std::size_t j = 1; j < coefficients.size(); ++j)
  {
    if (const auto factor = static_cast<float>(coefficients[j]); factor != 0)
    {
      Assign(values, [&, factor](std::size_t i) { return values[i] + factor * m_Basis[j][i]; });
    }
  }
  return values;
}

PerSample
Layers::Heights(const Background & layer) const
{
  PerSample heights = Values(layer.coefficients);
  Assign(heights, [&, side = static_cast<float>(layer.side)](std::size_t i) {
    return side * (m_Samples->values[i] - heights[i]);
  });
  return heights;
}

double
Layers::Deviation(const Background & layer, const PerSample & weights) const
{
  const PerSample heights = Heights(layer);
  const double    sum = SumOf(heights.size(), [&](std::size_t i) { return heights[i] * heights[i] * weights[i]; });
  return std::max(std::sqrt(sum / (Sum(weights) + 1e-9)), m_Rounding);
}

Layers::Matrix
Layers::NormalMatrix(std::size_t terms, const PerSample & weights) const
{
  Matrix rows(terms, Numbers(terms + 1));
  for (std::size_t j = 0; j < terms; ++j)
  {
    for (std::size_t k = 0; k <= j; ++k)
    {
      rows[j][k] = rows[k][j] = k == 0 ? Dot(weights, m_Basis[j]) : Dot(weights, m_Basis[j], m_Basis[k]);
    }
  }
  return rows;
}

void
Layers::Fit(Background & layer, Matrix normal, const PerSample & weights, PerSample heights) const
{
  Assign(heights, [&](std::size_t i) { return weights[i] * heights[i]; });
  for (std::size_t j = 0; j < normal.size(); ++j)
  {
    normal[j].back() = Dot(heights, m_Basis[j]);
  }
  const Numbers change = SolveNormalEquations(std::move(normal), LeastPivot);
  for (std::size_t j = 0; j < change.size(); ++j)
  {
    layer.coefficients[j] += layer.side * change[j];
  }
}

void
Layers::Fit(Background & layer, const PerSample & weights) const
{
  Fit(layer, NormalMatrix(TermsUpTo(layer.order), weights), weights, Heights(layer));
}

void
Layers::Descend(Background & layer, const PerSample & within, const PerSample & shares) const
{
  PerSample weights = within;
  Fit(layer, weights);
  for (const double share : shares)
  {
    const PerSample heights = Heights(layer);
    PerSample       own(heights.size());
    std::size_t     count = 0;
    for (std::size_t i = 0; i < heights.size(); ++i)
    {
      own[count] = heights[i];
      count += within[i] > 0 ? 1 : 0;
    }
    own.resize(count);
    const float floor = Quantile(own, 0.01);
    const float ceiling = Quantile(own, share);
    for (std::size_t i = 0; i < heights.size(); ++i)
    {
      weights[i] = heights[i] >= floor && heights[i] <= ceiling ? within[i] : 0;
    }
    Fit(layer, NormalMatrix(TermsUpTo(layer.order), weights), weights, heights);
  }
  layer.residual = Deviation(layer, weights);
}

std::vector<Background>
Layers::Starts(int order, const Numbers & shape, double side, bool fromLowest) const
{
  const auto outermost = [](PerSample distances, double share) {
    const float least = Quantile(distances, 1 - share);
    std::transform(
      distances.begin(), distances.end(), distances.begin(), [=](float own) { return own >= least ? 1.f : 0.f; });
    return distances;
  };
  const PerSample         all(m_Samples->values.size(), 1);
  std::vector<Background> starts;
  const Background        empty{ shape, order, side };
  Descend(starts.emplace_back(empty), all, { 0.7, 0.5, 0.4, 0.3, 0.3 });
  Descend(starts.emplace_back(empty), all, { 0.7, 0.5, 0.3, 0.3, 0.2, 0.14, 0.1, 0.07, 0.07, 0.07 });
  if (fromLowest)
  {
    Descend(starts.emplace_back(empty), all, { 0.06, 0.06, 0.05, 0.04, 0.04 });
  }
  Descend(starts.emplace_back(empty), outermost(m_Edges, 0.28), { 0.8, 0.6, 0.5, 0.5, 0.5 });
  Descend(starts.emplace_back(empty), outermost(m_Radii, 0.12), { 0.8, 0.6, 0.5, 0.5, 0.5 });
  return starts;
}

PerSample
Layers::Rises(const Background & layer) const
{
  PerSample rises(m_Samples->values.size(), -INFINITY);
  for (std::size_t axis = 0; axis < 2; ++axis)
  {
    // The polynomial's own change from a sample to its neighbour.
    Numbers derivative(m_Terms.size());
    for (std::size_t j = 0; j < m_Terms.size(); ++j)
    {
      Powers lower = m_Terms[j];
      if (lower[axis]-- > 0)
      {
        derivative[std::find(m_Terms.begin(), m_Terms.end(), lower) - m_Terms.begin()] =
          layer.coefficients[j] * m_Terms[j][axis] * 2 * m_Reach / m_Lattice.size[axis];
      }
    }
    const PerSample steps = Values(derivative);
    Assign(rises, [&, side = static_cast<float>(layer.side)](std::size_t i) {
      // In this order, a neighbour that is NaN is passed over.
      const float ofFirst = std::max(rises[i], side * (m_Samples->around[2 * axis][i] + steps[i]));
      return std::max(ofFirst, side * (m_Samples->around[2 * axis + 1][i] - steps[i]));
    });
  }
  return rises;
}

Background
Layers::Settled(Background layer, bool isDrift, const Numbers & shape, const Matrix * normal) const
{
  constexpr int mostRounds = 20;
  PerSample     heights = Heights(layer);
  PerSample     weights(heights.size());
  bool          moves = true;
  for (int round = 0; round < mostRounds && moves; ++round)
  {
    const auto      reach = static_cast<float>(4.5 * layer.residual);
    const PerSample rises = Rises(layer);
    Assign(weights, [&, near = 1 / reach, beside = 0.9f / reach](std::size_t i) {
      return Biweight(heights[i] * near) * Biweight(std::max(heights[i] + rises[i], 0.f) * beside);
    });
    Fit(layer, normal ? *normal : NormalMatrix(TermsUpTo(layer.order), weights), weights, heights);
    const PerSample before = std::exchange(heights, Heights(layer));
    Assign(weights, [&, reach](std::size_t i) { return std::abs(heights[i] + reach / 2) < reach / 2 ? 1.f : 0.f; });
    const double width = std::max(-std::sqrt(Pi / 2) * Dot(weights, heights) / (Sum(weights) + 1e-9), m_Rounding);
    const double still = (normal ? 0.04 : 0.01) * width; // from frame to frame, noise alone changes it by a few percent
    moves = std::abs(width - std::exchange(layer.residual, width)) > still ||
            SumOf(heights.size(), [&, most = static_cast<float>(2 * still)](std::size_t i) {
              return std::abs(heights[i] - before[i]) > most ? 1.f : 0.f;
            }) > 0;
  }
  Judge(layer, heights, isDrift, shape);
  return layer;
}

} // namespace itk::optics
