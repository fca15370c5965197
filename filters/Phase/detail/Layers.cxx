// SPDX-License-Identifier: Apache-2.0
#include "Phase/detail/Layers.h"

#include "Core/detail/Host.h"
#include "Core/detail/Quantile.h"

#include <numeric>
#include <utility>

namespace itk::optics
{
namespace
{
/** In radians. Coherent noise stays below it, and a layer of cells does not. Noisy frames get more. */
constexpr double RoughestBackground = 0.15;

constexpr double LeastShare = 0.04;

/** The curvature that may drift in under a crowded frame, in radians from the middle to the border. */
constexpr double MostDrift = 1.5;

/** The error that the polynomial may have under the objects, as a share of their mean height, if all
 * the background's residual were of the worst shape. The true error stays well below that. */
constexpr double MostError = 0.07;

/** Beyond this the polynomial is more guessed than fitted. It is 1 for a background that is spread evenly. */
constexpr double MostExtrapolation = 2.3;

/** In radians. A swell below it hides no cell, unless the frame is crowded. */
constexpr double HarmlessSwell = 0.09;

using Numbers = Layers::Numbers;

/** The sum of term(i) below `count`, in an order that vectorises. */
template <typename TTerm>
ITK_OPTICS_VECTORIZED double
SumOf(std::size_t count, TTerm term)
{
  constexpr std::size_t     lanes = 16;
  std::array<double, lanes> sums{};
  std::size_t               i = 0;
  for (; i + lanes <= count; i += lanes)
  {
    for (std::size_t lane = 0; lane < lanes; ++lane)
    {
      sums[lane] += term(i + lane);
    }
  }
  for (; i < count; ++i)
  {
    sums[0] += term(i);
  }
  return std::accumulate(sums.begin(), sums.end(), 0.0);
}

/** Gives each of the numbers value(i). */
template <typename TValue>
ITK_OPTICS_VECTORIZED void
Assign(Numbers & numbers, TValue value)
{
  double * const    to = numbers.data();
  const std::size_t count = numbers.size();
  ITK_OPTICS_INDEPENDENT
  for (std::size_t i = 0; i < count; ++i)
  {
    to[i] = value(i);
  }
}

double
Dot(const Numbers & a, const Numbers & b)
{
  return SumOf(a.size(), [first = a.data(), second = b.data()](std::size_t i) { return first[i] * second[i]; });
}

double
Sum(const Numbers & numbers)
{
  return SumOf(numbers.size(), [&](std::size_t i) { return numbers[i]; });
}

/** Tukey's weight. */
double
Biweight(double distance)
{
  const double inside = std::max(1 - distance * distance, 0.0);
  return inside * inside;
}
} // namespace

void
Layers::Place(const Lattice & lattice, const std::vector<Sample> & samples, int order)
{
  const std::size_t count = samples.size();
  m_Order = -1; // until all is done
  m_Lattice = lattice;
  m_Terms = TermsByDegree(lattice, order);
  m_Places.resize(count);
  m_Numbers.resize(count);
  m_Edges.resize(count);
  m_Radii.resize(count);
  m_Basis.assign(m_Terms.size(), Numbers(count, 1));
  std::array<Numbers, 3> along{ Numbers(count), Numbers(count), Numbers(count) };
  const Polynomial       shape{ lattice, 0, {} };
  for (std::size_t i = 0; i < count; ++i)
  {
    m_Places[i] = samples[i].at;
    m_Numbers[i] = samples[i].number;
    const auto       position = PixelAt(lattice, samples[i].at).position;
    const std::array point{ shape.Coordinate(0, position[0]),
                            shape.Coordinate(1, position[1]),
                            shape.Coordinate(2, position[2]) };
    std::tie(along[0][i], along[1][i], along[2][i]) = std::tuple(point[0], point[1], point[2]);
    m_Edges[i] = std::max({ std::abs(point[0]), std::abs(point[1]), std::abs(point[2]) });
    m_Radii[i] = std::inner_product(point.begin(), point.end(), point.begin(), 0.0);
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
Layers::Of(const Lattice & lattice, const std::vector<Sample> & samples, int order, int reach)
{
  m_Reach = reach;
  const auto isAt = [](const Sample & sample, int at) { return sample.at == at; };
  if (order != m_Order || lattice.size != m_Lattice.size ||
      !std::equal(samples.begin(), samples.end(), m_Places.begin(), m_Places.end(), isAt))
  {
    Place(lattice, samples, order);
  }
  m_Values.resize(samples.size());
  std::for_each(m_Around.begin(), m_Around.end(), [&](Numbers & side) { side.resize(samples.size()); });
  float greatest = 1e-6f;
  for (std::size_t i = 0; i < samples.size(); ++i)
  {
    m_Values[i] = samples[i].value;
    greatest = std::max(greatest, std::abs(samples[i].value));
    for (std::size_t side = 0; side < m_Around.size(); ++side)
    {
      m_Around[side][i] = samples[i].around[side] - samples[i].value;
    }
  }
  m_Rounding = 1e-6 * greatest;
  constexpr std::size_t enough = 512;
  Numbers               bends(std::min(samples.size(), enough));
  Assign(bends, [&](std::size_t i) {
    const std::size_t at = i * samples.size() / bends.size();
    return std::abs(m_Around[0][at] + m_Around[1][at] + m_Around[2][at] + m_Around[3][at]) / 4;
  });
  m_Bend = Median(std::move(bends));
  return *this;
}

Background
Layers::Plain(int order) const
{
  Background plain{ Numbers(m_Terms.size()), order };
  Fit(plain, Numbers(m_Values.size(), 1));
  plain.residual = Deviation(plain, Numbers(m_Values.size(), 1));
  plain.share = 1;
  return plain;
}

bool
Layers::HasEnoughFor(int order) const
{
  return m_Values.size() >= 12 * TermsUpTo(order);
}

Background
Layers::Follow(const Background & earlier, bool isDrift, bool trims) const
{
  Numbers within(m_Values.size());
  std::transform(m_Numbers.begin(), m_Numbers.end(), within.begin(), [&](std::size_t number) {
    return number < earlier.members.size() ? earlier.members[number] : 0;
  });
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

Numbers
Layers::Values(const Numbers & coefficients) const
{
  Numbers values(m_Values.size(), coefficients[0]);
  for (std::size_t j = 1; j < coefficients.size(); ++j)
  {
    if (const double factor = coefficients[j]; factor != 0)
    {
      Assign(values, [&, factor](std::size_t i) { return values[i] + factor * m_Basis[j][i]; });
    }
  }
  return values;
}

Numbers
Layers::Heights(const Background & layer) const
{
  Numbers heights = Values(layer.coefficients);
  Assign(heights, [&, side = layer.side](std::size_t i) { return side * (m_Values[i] - heights[i]); });
  return heights;
}

double
Layers::Deviation(const Background & layer, const Numbers & weights) const
{
  const Numbers heights = Heights(layer);
  const double  sum = SumOf(heights.size(), [&](std::size_t i) { return heights[i] * heights[i] * weights[i]; });
  return std::max(std::sqrt(sum / (Sum(weights) + 1e-9)), m_Rounding);
}

Layers::Matrix
Layers::NormalMatrix(std::size_t terms, const Numbers & weights) const
{
  Matrix  rows(terms, Numbers(terms + 1));
  Numbers weighted(weights.size());
  for (std::size_t j = 0; j < terms; ++j)
  {
    Assign(weighted, [&](std::size_t i) { return weights[i] * m_Basis[j][i]; });
    for (std::size_t k = 0; k <= j; ++k)
    {
      rows[j][k] = rows[k][j] = Dot(weighted, m_Basis[k]);
    }
  }
  return rows;
}

void
Layers::Fit(Background & layer, Matrix normal, const Numbers & weights, Numbers heights) const
{
  Assign(heights, [&](std::size_t i) { return weights[i] * heights[i]; });
  for (std::size_t j = 0; j < normal.size(); ++j)
  {
    normal[j].back() = Dot(heights, m_Basis[j]);
  }
  const Numbers change = SolveNormalEquations(std::move(normal));
  for (std::size_t j = 0; j < change.size(); ++j)
  {
    layer.coefficients[j] += layer.side * change[j];
  }
}

void
Layers::Fit(Background & layer, const Numbers & weights) const
{
  Fit(layer, NormalMatrix(TermsUpTo(layer.order), weights), weights, Heights(layer));
}

void
Layers::Descend(Background & layer, const Numbers & within, const Numbers & shares) const
{
  Numbers weights = within;
  Fit(layer, weights);
  for (const double share : shares)
  {
    const Numbers heights = Heights(layer);
    Numbers       own(heights.size());
    std::size_t   count = 0;
    for (std::size_t i = 0; i < heights.size(); ++i)
    {
      own[count] = heights[i];
      count += within[i] > 0 ? 1 : 0;
    }
    own.resize(count);
    const double floor = Quantile(own, 0.01);
    const double ceiling = Quantile(own, share);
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
  const auto outermost = [](Numbers distances, double share) {
    const double least = Quantile(distances, 1 - share);
    std::transform(distances.begin(), distances.end(), distances.begin(), [=](double own) { return own >= least; });
    return distances;
  };
  const Numbers           all(m_Values.size(), 1);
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

Numbers
Layers::Rises(const Background & layer) const
{
  Numbers rises(m_Values.size(), -HUGE_VAL);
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
    const Numbers steps = Values(derivative);
    Assign(rises, [&, side = layer.side](std::size_t i) {
      // In this order, a neighbour that is NaN is passed over.
      const double ofFirst = std::max(rises[i], side * (m_Around[2 * axis][i] + steps[i]));
      return std::max(ofFirst, side * (m_Around[2 * axis + 1][i] - steps[i]));
    });
  }
  return rises;
}

Background
Layers::Settled(Background layer, bool isDrift, const Numbers & shape, const Matrix * normal) const
{
  constexpr int mostRounds = 20;
  Numbers       heights = Heights(layer);
  Numbers       weights(heights.size());
  bool          moves = true;
  for (int round = 0; round < mostRounds && moves; ++round)
  {
    const double  reach = 4.5 * layer.residual;
    const Numbers rises = Rises(layer);
    Assign(weights, [&, near = 1 / reach, beside = 1 / (5 * layer.residual)](std::size_t i) {
      return Biweight(heights[i] * near) * Biweight(std::max(heights[i] + rises[i], 0.0) * beside);
    });
    Fit(layer, normal ? *normal : NormalMatrix(TermsUpTo(layer.order), weights), weights, heights);
    const Numbers before = std::exchange(heights, Heights(layer));
    Assign(weights, [&, reach](std::size_t i) { return std::abs(heights[i] + reach / 2) < reach / 2 ? 1.0 : 0.0; });
    const double width = std::max(-std::sqrt(Pi / 2) * Dot(weights, heights) / (Sum(weights) + 1e-9), m_Rounding);
    const double still = (normal ? 0.04 : 0.01) * width; // from frame to frame, noise alone changes it by a few percent
    moves = std::abs(width - std::exchange(layer.residual, width)) > still ||
            SumOf(heights.size(),
                  [&, still](std::size_t i) { return std::abs(heights[i] - before[i]) > 2 * still ? 1.0 : 0.0; }) > 0;
  }
  Judge(layer, heights, isDrift, shape);
  return layer;
}

std::pair<double, double>
Layers::Extrapolation(const Numbers & members, std::size_t terms) const
{
  const auto & ofAll = m_OfAll;
  auto         rows = NormalMatrix(terms, members);
  const double share = rows[0][0] / ofAll[0][0];
  double       everywhere = 0;
  double       inMean = 0;
  for (std::size_t term = 0; term < terms; ++term)
  {
    for (std::size_t j = 0; j < terms; ++j)
    {
      rows[j][terms] = ofAll[j][term];
    }
    const Numbers column = SolveNormalEquations(rows);
    everywhere += share * column[term] / static_cast<double>(terms);
    inMean +=
      term == 0 ? share * std::inner_product(column.begin(), column.end(), ofAll[0].begin(), 0.0) / ofAll[0][0] : 0;
  }
  return { std::sqrt(std::max(everywhere, 0.5)), std::sqrt(std::max(inMean, 1.0)) };
}

bool
Layers::MayHideObjects(const Background & layer, double meanHeight) const
{
  const double swell = std::sqrt(std::max(std::pow(layer.residual, 2) - std::pow(2 * m_Bend, 2), 0.0));
  const bool   isRough = swell > 0 && layer.residual > HarmlessSwell;
  const bool   hasOnlyTail = layer.above > 0.01 && layer.cover < layer.above / 10;
  const bool   fadeIn = swell / layer.apart > 0.1 * std::max(meanHeight, layer.residual);
  return (isRough && hasOnlyTail && swell > RoughestBackground / 2) || (fadeIn && (isRough || layer.share < 0.6));
}

void
Layers::Judge(Background & layer, const Numbers & heights, bool isDrift, const Numbers & shape) const
{
  const auto shareWithin = [&](double least, double most) {
    return SumOf(heights.size(),
                 [&, low = least * layer.residual, high = most * layer.residual](std::size_t i) {
                   const double isAbove = heights[i] >= low ? 1 : 0;
                   return heights[i] < high ? isAbove : 0;
                 }) /
           static_cast<double>(heights.size());
  };
  Numbers members(heights.size());
  Assign(members,
         [&, reach = 2.5 * layer.residual](std::size_t i) { return std::abs(heights[i]) < reach ? 1.0 : 0.0; });
  layer.members.assign(m_Numbers.back() + 1, 0);
  for (std::size_t i = 0; i < heights.size(); ++i)
  {
    layer.members[m_Numbers[i]] = static_cast<char>(members[i]);
  }
  const std::size_t terms = TermsUpTo(layer.order);
  layer.share = shareWithin(-2.5, 2.5);
  layer.score = 0;
  layer.isSure = layer.isLayer = false;
  layer.below = shareWithin(-HUGE_VAL, -4);
  layer.apart = layer.share / shareWithin(2.5, 7.5);
  layer.above = shareWithin(3, HUGE_VAL);
  layer.cover = shareWithin(std::max(6.0, 0.3 / layer.residual), HUGE_VAL);
  if (Sum(members) < 3.0 * static_cast<double>(terms))
  {
    return;
  }
  const auto [everywhere, inMean] = Extrapolation(members, terms);
  const double purity = layer.share / (layer.share + 3 * layer.below);
  layer.score = layer.share / layer.residual / everywhere * purity * purity;

  const double height = Sum(heights) / static_cast<double>(heights.size());
  const bool   isFlat = layer.residual <= std::max(RoughestBackground, 4 * m_Bend) && layer.share >= LeastShare;
  // The troughs of stray fringes make a thin layer too, and the inside of a cell a rough one.
  const bool standsApart =
    layer.apart > (layer.residual > RoughestBackground ? 2 : 1.25) &&
    shareWithin(-HUGE_VAL, -std::max(4.0, RoughestBackground / layer.residual)) < 0.12 * layer.share;
  const bool isClean = isDrift && everywhere * layer.residual < MostError * height;
  const bool isHeld = (everywhere <= MostExtrapolation || isClean) &&
                      layer.residual * (inMean - 1) <= MostError * std::max(std::abs(height), 4 * layer.residual);
  // The top of a large cell is nearly a parabola too, but does not reach the border.
  const bool reachesOut =
    layer.order < 2 || (isDrift && layer.share < 0.25) || Dot(m_Radii, members) > 0.6 * layer.share * Sum(m_Radii);
  double curvature = 0;
  for (std::size_t j = TermsUpTo(1); j < terms && !shape.empty(); ++j)
  {
    curvature = std::max(curvature, std::abs(layer.coefficients[j] - shape[j]));
  }
  const bool mayDrift = !isDrift || curvature <= MostDrift || layer.share > 0.7;
  layer.isLayer = isFlat && standsApart && reachesOut && mayDrift;
  layer.isSure = layer.isLayer && isHeld && !MayHideObjects(layer, height);
  layer.score = reachesOut ? layer.score : 0; // or a higher order would go on from it
}

} // namespace itk::optics
