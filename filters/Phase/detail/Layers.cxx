// SPDX-License-Identifier: Apache-2.0
#include "Phase/detail/Layers.h"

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

/** Tukey's weight. */
double
Biweight(double distance)
{
  const double inside = std::max(1 - distance * distance, 0.0);
  return inside * inside;
}

} // namespace

Layers::Layers(const Lattice & lattice, const std::vector<Sample> & samples, int order)
  : m_Samples(samples)
  , m_Terms(TermsByDegree(lattice, order))
{
  const Polynomial shape{ lattice, 0, {} };
  const int        reach = TakeSamples::Reach(lattice);
  Numbers          bends{ 0 };
  for (const Sample & sample : samples)
  {
    const auto                                                   position = PixelAt(lattice, sample.at).position;
    std::array<std::array<double, Polynomial::MostOrder + 1>, 3> powers{};
    for (int axis = 0; axis < 3; ++axis)
    {
      const double along = shape.Coordinate(axis, position[axis]);
      powers[axis][0] = 1;
      std::transform(powers[axis].begin(), powers[axis].end() - 1, powers[axis].begin() + 1, [=](double power) {
        return power * along;
      });
    }
    for (const auto & [a, b, c] : m_Terms)
    {
      m_Basis.push_back(powers[0][a] * powers[1][b] * powers[2][c]);
      m_Steps[0].push_back(2.0 * reach / lattice.size[0] * a * powers[0][std::max(a - 1, 0)] * powers[1][b] *
                           powers[2][c]);
      m_Steps[1].push_back(2.0 * reach / lattice.size[1] * b * powers[0][a] * powers[1][std::max(b - 1, 0)] *
                           powers[2][c]);
    }
    m_Edges.push_back(std::max({ std::abs(powers[0][1]), std::abs(powers[1][1]), std::abs(powers[2][1]) }));
    m_Radii.push_back(powers[0][2] + powers[1][2] + powers[2][2]);
    m_Rounding = std::max(m_Rounding, 1e-6 * std::abs(sample.value));
    if (const double bend = std::accumulate(sample.around.begin(), sample.around.end(), 0.0) / 4 - sample.value;
        !std::isnan(bend))
    {
      bends.push_back(std::abs(bend));
    }
  }
  m_Bend = Median(bends);
}

Background
Layers::Plain(int order) const
{
  Background plain{ Numbers(m_Terms.size()), order };
  Fit(plain, Numbers(m_Samples.size(), 1));
  plain.residual = Deviation(plain, Numbers(m_Samples.size(), 1));
  plain.share = 1;
  return plain;
}

bool
Layers::HasEnoughFor(int order) const
{
  return m_Samples.size() >= 12 * TermsUpTo(order);
}

Background
Layers::Follow(const Background & earlier, bool isDrift) const
{
  Numbers within(m_Samples.size());
  std::transform(m_Samples.begin(), m_Samples.end(), within.begin(), [&](const Sample & sample) {
    return std::binary_search(earlier.members.begin(), earlier.members.end(), sample.at) ? 1 : 0;
  });
  Background start = earlier;
  Descend(start, within, { 0.95, 0.9 });
  start.residual = earlier.residual;
  return Settled(start, isDrift);
}

std::size_t
Layers::TermsUpTo(int order) const
{
  return std::count_if(
    m_Terms.begin(), m_Terms.end(), [=](const Powers & term) { return term[0] + term[1] + term[2] <= order; });
}

double
Layers::Dot(const Numbers & rows, std::size_t sample, const Numbers & coefficients) const
{
  return std::inner_product(coefficients.begin(), coefficients.end(), &rows[sample * m_Terms.size()], 0.0);
}

Layers::Numbers
Layers::Heights(const Background & layer) const
{
  Numbers heights(m_Samples.size());
  for (std::size_t i = 0; i < heights.size(); ++i)
  {
    heights[i] = layer.side * (m_Samples[i].value - Dot(m_Basis, i, layer.coefficients));
  }
  return heights;
}

double
Layers::Deviation(const Background & layer, const Numbers & weights) const
{
  Numbers squares = Heights(layer);
  std::transform(squares.begin(), squares.end(), squares.begin(), [](double height) { return height * height; });
  const double sum = std::inner_product(squares.begin(), squares.end(), weights.begin(), 0.0);
  return std::max(std::sqrt(sum / std::accumulate(weights.begin(), weights.end(), 1e-9)), m_Rounding);
}

std::vector<Layers::Numbers>
Layers::Equations(std::size_t terms, const Numbers & weights, const Numbers & values) const
{
  std::vector<Numbers> rows(terms, Numbers(terms + 1));
  for (std::size_t i = 0; i < weights.size(); ++i)
  {
    const double * basis = &m_Basis[i * m_Terms.size()];
    for (std::size_t j = 0; weights[i] > 0 && j < terms; ++j)
    {
      const double weighted = weights[i] * basis[j];
      double *     row = rows[j].data();
      for (std::size_t k = 0; k < terms; ++k)
      {
        row[k] += weighted * basis[k];
      }
      row[terms] += weighted * values[i];
    }
  }
  return rows;
}

void
Layers::Fit(Background & layer, const Numbers & weights, const Numbers & heights) const
{
  const Numbers change = SolveNormalEquations(Equations(TermsUpTo(layer.order), weights, heights));
  for (std::size_t j = 0; j < change.size(); ++j)
  {
    layer.coefficients[j] += layer.side * change[j];
  }
}

void
Layers::Fit(Background & layer, const Numbers & weights) const
{
  Fit(layer, weights, Heights(layer));
}

void
Layers::Descend(Background & layer, const Numbers & within, const Numbers & shares) const
{
  Numbers weights = within;
  Fit(layer, weights);
  for (const double share : shares)
  {
    const Numbers heights = Heights(layer);
    Numbers       own{ 0 };
    for (std::size_t i = 0; i < heights.size(); ++i)
    {
      own.insert(own.end(), within[i] > 0 ? 1 : 0, heights[i]);
    }
    const double floor = Quantile(own, 0.01);
    const double ceiling = Quantile(own, share);
    for (std::size_t i = 0; i < heights.size(); ++i)
    {
      weights[i] = heights[i] >= floor && heights[i] <= ceiling ? within[i] : 0;
    }
    Fit(layer, weights, heights);
  }
  layer.residual = Deviation(layer, weights);
}

std::vector<Background>
Layers::Starts(int order, const Numbers & shape, double side, bool isDrift) const
{
  const auto outermost = [](Numbers distances, double share) {
    const double least = Quantile(distances, 1 - share);
    std::transform(distances.begin(), distances.end(), distances.begin(), [=](double own) { return own >= least; });
    return distances;
  };
  const Numbers           all(m_Samples.size(), 1);
  std::vector<Background> starts;
  const Background        empty{ shape, order, side };
  Descend(starts.emplace_back(empty), all, { 0.7, 0.5, 0.4, 0.3, 0.3 });
  Descend(starts.emplace_back(empty), all, { 0.7, 0.5, 0.3, 0.3, 0.2, 0.14, 0.1, 0.07, 0.07, 0.07 });
  if (isDrift) // or the lowest samples would be those of the instrument
  {
    Descend(starts.emplace_back(empty), all, { 0.06, 0.06, 0.05, 0.04, 0.04 });
  }
  Descend(starts.emplace_back(empty), outermost(m_Edges, 0.28), { 0.8, 0.6, 0.5, 0.5, 0.5 });
  Descend(starts.emplace_back(empty), outermost(m_Radii, 0.12), { 0.8, 0.6, 0.5, 0.5, 0.5 });
  return starts;
}

double
Layers::HighestAround(const Background & layer, std::size_t i, double height) const
{
  double highest = 0;
  for (std::size_t axis = 0; axis < 2; ++axis)
  {
    const double step = Dot(m_Steps[axis], i, layer.coefficients);
    for (const int way : { 0, 1 })
    {
      const double rise = m_Samples[i].around[2 * axis + way] - m_Samples[i].value - (2 * way - 1) * step;
      highest = std::fmax(highest, height + layer.side * rise);
    }
  }
  return highest;
}

Background
Layers::Settled(Background layer, bool isDrift, const Numbers & shape) const
{
  constexpr int mostRounds = 20;
  Numbers       heights = Heights(layer);
  Numbers       weights(heights.size());
  double        moved = INFINITY;
  for (int round = 0; round < mostRounds && moved > 0.01 * layer.residual; ++round)
  {
    const double reach = 4.5 * layer.residual;
    for (std::size_t i = 0; i < heights.size(); ++i)
    {
      weights[i] = Biweight(heights[i] / reach);
      weights[i] *= weights[i] > 0 ? Biweight(HighestAround(layer, i, heights[i]) / (5 * layer.residual)) : 0;
    }
    Fit(layer, weights, heights);
    const Numbers before = std::exchange(heights, Heights(layer));
    double        depth = 0;
    double        count = 1e-9;
    moved = 0;
    for (std::size_t i = 0; i < heights.size(); ++i)
    {
      const bool isBelow = heights[i] < 0 && heights[i] > -reach;
      depth -= isBelow ? heights[i] : 0;
      count += isBelow ? 1 : 0;
      moved = std::max(moved, std::abs(heights[i] - before[i]) / 2);
    }
    const double width = std::max(std::sqrt(Pi / 2) * depth / count, m_Rounding);
    moved = std::max(moved, std::abs(width - std::exchange(layer.residual, width)));
  }
  Judge(layer, heights, isDrift, shape);
  return layer;
}

std::pair<double, double>
Layers::Extrapolation(const Numbers & members, std::size_t terms) const
{
  const Numbers all(members.size(), 1);
  const auto    ofAll = Equations(terms, all, all);
  auto          rows = Equations(terms, members, all);
  const double  share = rows[0][0] / ofAll[0][0];
  double        everywhere = 0;
  double        inMean = 0;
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
  const bool   hasOnlyTail = swell > RoughestBackground / 2 && layer.above > 0.01 && layer.cover < layer.above / 10;
  return hasOnlyTail || swell / layer.apart > 0.1 * std::max(meanHeight, layer.residual);
}

void
Layers::Judge(Background & layer, const Numbers & heights, bool isDrift, const Numbers & shape) const
{
  const auto shareWithin = [&](double least, double most) {
    const auto isWithin = [&](double height) {
      return height >= least * layer.residual && height < most * layer.residual;
    };
    return static_cast<double>(std::count_if(heights.begin(), heights.end(), isWithin)) /
           static_cast<double>(heights.size());
  };
  Numbers members(heights.size());
  layer.members.clear();
  for (std::size_t i = 0; i < heights.size(); ++i)
  {
    members[i] = std::abs(heights[i]) < 2.5 * layer.residual ? 1 : 0;
    layer.members.insert(layer.members.end(), members[i] > 0 ? 1 : 0, m_Samples[i].at);
  }
  std::sort(layer.members.begin(), layer.members.end());
  const std::size_t terms = TermsUpTo(layer.order);
  layer.share = shareWithin(-2.5, 2.5);
  layer.score = 0;
  layer.isSure = layer.isLayer = false;
  layer.below = shareWithin(-HUGE_VAL, -4);
  layer.apart = layer.share / shareWithin(2.5, 7.5);
  layer.above = shareWithin(3, HUGE_VAL);
  layer.cover = shareWithin(std::max(6.0, 0.3 / layer.residual), HUGE_VAL);
  if (layer.members.size() < 3 * terms)
  {
    return;
  }
  const auto [everywhere, inMean] = Extrapolation(members, terms);
  const double purity = layer.share / (layer.share + 3 * layer.below);
  layer.score = layer.share / layer.residual / everywhere * purity * purity;

  const double height = std::accumulate(heights.begin(), heights.end(), 0.0) / static_cast<double>(heights.size());
  const bool   isFlat = layer.residual <= std::max(RoughestBackground, 4 * m_Bend) && layer.share >= LeastShare;
  // The troughs of stray fringes make a thin layer too, and the inside of a cell a rough one.
  const bool standsApart =
    layer.apart > (layer.residual > RoughestBackground ? 2 : 1.25) &&
    shareWithin(-HUGE_VAL, -std::max(4.0, RoughestBackground / layer.residual)) < 0.12 * layer.share;
  const bool isClean = isDrift && everywhere * layer.residual < MostError * height;
  const bool isHeld = (everywhere <= MostExtrapolation || isClean) &&
                      layer.residual * (inMean - 1) <= MostError * std::max(std::abs(height), 4 * layer.residual);
  // The top of a large cell is nearly a parabola too, but does not reach the border.
  const bool reachesOut = layer.order < 2 || (isDrift && layer.share < 0.25) ||
                          std::inner_product(m_Radii.begin(), m_Radii.end(), members.begin(), 0.0) >
                            0.6 * layer.share * std::accumulate(m_Radii.begin(), m_Radii.end(), 0.0);
  double     curvature = 0;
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
