// SPDX-License-Identifier: Apache-2.0
// Whether a layer that has settled can be a background.
#include "Phase/detail/Layers.h"

#include "Core/detail/Quantile.h"

namespace itk::optics
{
using namespace sampled;

namespace
{
/** In radians. Coherent noise stays below it, and a layer of cells does not. Noisy frames get more. */
constexpr double RoughestBackground = 0.15;

constexpr double LeastShare = 0.04;

/** Of a background that must also show the instrument's whole shape. */
constexpr double LeastShareAlone = 0.06;

/** The curvature that may drift in under a crowded frame, in radians from the middle to the border. */
constexpr double MostDrift = 1.5;

/** The error that the polynomial may have under the objects, as a share of their mean height, if all
 * the background's residual were of the worst shape. The true error stays well below that. */
constexpr double MostError = 0.07;

/** Beyond this the polynomial is more guessed than fitted. It is 1 for a background that is spread evenly. */
constexpr double MostExtrapolation = 2.3;

/** In radians. A frame that stays within it is empty, whatever the shape of its ripple. */
constexpr double Nothing = 0.02;

/** In radians. A swell below it hides no cell, unless the frame is crowded. */
constexpr double HarmlessSwell = 0.09;
constexpr double Crowded = 0.6; ///< the share of background below which it is

/** With zero for the samples that were not valid. */
PerSample
ByNumber(const PhaseSamples & samples, const PerSample & ofValid)
{
  if (samples.AreAll())
  {
    return ofValid;
  }
  PerSample all(samples.taken);
  for (std::size_t i = 0; i < ofValid.size(); ++i)
  {
    all[samples.numbers[i]] = ofValid[i];
  }
  return all;
}
} // namespace

std::pair<double, double>
Layers::Extrapolation(const PerSample & members, std::size_t terms) const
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
    const Numbers column = SolveNormalEquations(rows, LeastPivot);
    everywhere += share * column[term] / static_cast<double>(terms);
    inMean +=
      term == 0 ? share * std::inner_product(column.begin(), column.end(), ofAll[0].begin(), 0.0) / ofAll[0][0] : 0;
  }
  return { std::sqrt(std::max(everywhere, 0.5)), std::sqrt(std::max(inMean, 1.0)) };
}

double
Layers::Bend() const
{
  if (!m_Bend)
  {
    constexpr std::size_t enough = 512;
    PerSample             bends(std::min(m_Samples->values.size(), enough));
    Assign(bends, [&](std::size_t i) {
      const std::size_t at = i * m_Samples->values.size() / bends.size();
      return std::abs(m_Samples->around[0][at] + m_Samples->around[1][at] + m_Samples->around[2][at] +
                      m_Samples->around[3][at]) /
             4;
    });
    m_Bend = Median(std::move(bends));
  }
  return *m_Bend;
}

bool
Layers::MayHideObjects(const Background & layer, double meanHeight) const
{
  if (layer.residual <= HarmlessSwell && layer.share >= Crowded)
  {
    return false;
  }
  const double swell = std::sqrt(std::max(std::pow(layer.residual, 2) - std::pow(2 * Bend(), 2), 0.0));
  const bool   isRough = swell > 0 && layer.residual > HarmlessSwell;
  const bool   hasOnlyTail = layer.above > 0.01 && layer.cover < layer.above / 10;
  const bool   fadeIn = swell / layer.apart > 0.1 * std::max(meanHeight, layer.residual);
  return (isRough && hasOnlyTail && swell > RoughestBackground / 2) || (fadeIn && (isRough || layer.share < Crowded));
}

void
Layers::Judge(Background & layer, const PerSample & heights, bool isDrift, const Numbers & shape) const
{
  const auto shareBelow = [&](double deviations) {
    const auto bound = static_cast<float>(deviations * layer.residual);
    return SumOf(heights.size(),
                 [bound, height = heights.data()](std::size_t i) { return height[i] < bound ? 1.f : 0.f; }) /
           static_cast<double>(heights.size());
  };
  PerSample members(heights.size());
  Assign(members, [&, reach = static_cast<float>(2.5 * layer.residual)](std::size_t i) {
    return std::abs(heights[i]) < reach ? 1.f : 0.f;
  });
  layer.members = ByNumber(*m_Samples, members);
  const double      count = Sum(members);
  const std::size_t terms = TermsUpTo(layer.order);
  layer.share = count / static_cast<double>(heights.size());
  layer.score = 0;
  layer.isSure = layer.isLayer = layer.isEmpty = false;
  layer.below = shareBelow(-4);
  layer.apart = layer.share / (shareBelow(7.5) - shareBelow(2.5));
  layer.above = 1 - shareBelow(3);
  layer.cover = 1 - shareBelow(std::max(6.0, 0.3 / layer.residual));
  if (count < 3.0 * static_cast<double>(terms))
  {
    return;
  }
  const auto [everywhere, inMean] = Extrapolation(members, terms);
  const double purity = layer.share / (layer.share + 3 * layer.below);
  layer.score = layer.share / layer.residual / everywhere * purity * purity;

  const double height = Sum(heights) / static_cast<double>(heights.size());
  const bool   isFlat =
    (layer.residual <= RoughestBackground || layer.residual <= 4 * Bend()) && layer.share >= LeastShare;
  // The troughs of stray fringes make a thin layer too, and the inside of a cell a rough one.
  const bool standsApart = layer.apart > (layer.residual > RoughestBackground ? 2 : 1.25) &&
                           shareBelow(-std::max(4.0, RoughestBackground / layer.residual)) < 0.12 * layer.share;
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
  layer.isSure =
    layer.isLayer && isHeld && (isDrift || layer.share >= LeastShareAlone) && !MayHideObjects(layer, height);
  layer.isEmpty = mayDrift && shareBelow(Nothing / layer.residual) - shareBelow(-Nothing / layer.residual) > 0.9;
  layer.isLayer = layer.isLayer || layer.isEmpty;
  layer.isSure = layer.isSure || layer.isEmpty;
  layer.score = reachesOut ? layer.score : 0; // or a higher order would go on from it
}
} // namespace itk::optics
