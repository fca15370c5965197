// SPDX-License-Identifier: Apache-2.0
#include "Speckle/detail/Correction/CorrectionMap.h"

#include <algorithm>
#include <utility>

namespace itk::optics
{
namespace
{
/** The logarithms of the odds from which a burst counts as corrected: in its first tile, and in any of the many others.
 */
constexpr double AtFirst = 4;
constexpr double Later = 10;

/** The node from which the seeing disc has so few rings that a sunspot's steep spectrum can pass for correction. */
constexpr double Blurred = 6;

/** With fewer frames the ratios have longer tails than the fit allows for. */
constexpr double NormalFrames = 60;

/** A node is half an octave. */
constexpr double NodesPerLogarithm = 2.885;

/** By so much, in logarithms, may r0 seem to differ between tiles, and may a correction differ from the given one. */
constexpr double Leeway = 0.06;
constexpr double Tolerance = 0.025;
} // namespace

CorrectionMap::CorrectionMap(const AdaptiveOptics & given, double ratio, double frames)
  : m_IsGiven(given.Modes() > 0)
  , m_Trust(std::min(frames / NormalFrames, 1.0))
{
  if (ratio > 0)
  {
    m_GivenSeeing = { 2 * std::log2(ratio / correction_table::LeastRatio),
                      std::pow(NodesPerLogarithm * Leeway / 2, 2) };
  }
  const std::vector<double> efficiencies = given.EachEfficiency();
  const ResidualWavefront   residual(efficiencies);
  for (int kind = 0; kind < Correction::Kinds && m_IsGiven; ++kind)
  {
    // Away from the lock point the correction may be any worse, but no better.
    const auto expect = [&](double betterBy) {
      m_AtLock[kind] -= std::pow(betterBy / Tolerance, 2) / 2;
      m_Faded[kind] -= std::pow(std::max(betterBy, 0.0) / Tolerance, 2) / 2;
    };
    const Correction correction(kind);
    if (efficiencies.empty())
    {
      expect(std::log(correction.Modes() / given.Modes()) / 6);
    }
    else
    {
      expect(residual.logVariance - ResidualWavefront(correction).logVariance);
      expect((ResidualWavefront(correction).logModes - residual.logModes) / 3);
    }
  }
}

auto
CorrectionMap::Weigh(const KindFits & fits, const std::optional<Seeing> & known) const -> Posterior
{
  Posterior posterior{};
  for (int kind = 0; kind < Correction::Kinds; ++kind)
  {
    const Seeing own{ fits[kind].node, 1 / fits[kind].precision };
    Weighed &    weighed = posterior[kind];
    weighed = { (m_Lead ? m_Faded : m_AtLock)[kind] - (fits[kind].cost - std::log(own.variance)) / 2, own };
    if (known)
    {
      const double variance = own.variance + known->variance;
      weighed.logWeight -= (std::pow(own.node - known->node, 2) / variance + std::log(variance)) / 2;
      weighed.seeing = { own.node + (known->node - own.node) * own.variance / variance,
                         own.variance * known->variance / variance };
    }
  }
  return posterior;
}

double
CorrectionMap::Evidence(const Posterior & posterior)
{
  double odds = 1e-300;
  std::for_each(posterior.begin() + 1, posterior.end(), [&](const Weighed & kind) {
    odds += std::exp(std::min(kind.logWeight - posterior[0].logWeight, 600.0));
  });
  return std::log(odds / (Correction::Kinds - 1));
}

TileCorrection
CorrectionMap::Mean(const Posterior & posterior, Seeing & seeing)
{
  const double   best = std::max_element(posterior.begin(), posterior.end(), [](const auto & a, const auto & b) {
                        return a.logWeight < b.logWeight;
                        })->logWeight;
  double         weights = 0;
  TileCorrection mean;
  seeing = {};
  for (int kind = 0; kind < Correction::Kinds; ++kind)
  {
    const auto & [logWeight, own] = posterior[kind];
    if (const double weight = std::exp(logWeight - best); weight > 1e-3)
    {
      weights += weight;
      const auto join = [share = weight / weights](double & running, double value) {
        running += share * (value - running);
      };
      const Correction correction(kind);
      const auto       loss = StatisticCurve::Of(correction, own.node, correction_table::Loss);
      for (std::size_t ring = 0; ring < loss.size(); ++ring)
      {
        join(mean.loss[ring], loss[ring]);
      }
      join(mean.modes, correction.Modes());
      join(mean.efficiency, 1 - correction.Leftover());
      join(seeing.node, own.node);
      join(seeing.variance, own.variance + own.node * own.node);
    }
  }
  seeing.variance = std::max(seeing.variance - seeing.node * seeing.node, 0.0);
  mean.ratio = correction_table::LeastRatio * std::exp2(seeing.node / 2);
  mean.ratioError = std::sqrt(seeing.variance) / NodesPerLogarithm;
  return mean;
}

std::optional<TileCorrection>
CorrectionMap::Judge(const KindFits & fits, bool mayLead)
{
  const Posterior alone = Weigh(fits, {});
  const double    evidence = m_Trust * Evidence(alone);
  const bool      isFirst = !std::exchange(m_HasJudged, true);
  const bool isBetterThanGiven = m_GivenSeeing && m_GivenSeeing->node > fits[0].node + NodesPerLogarithm * 4 * Leeway;
  const bool isShown = isFirst ? isBetterThanGiven || evidence > (fits[0].node < Blurred ? AtFirst : Later)
                               : mayLead && !m_IsGiven && evidence > std::max(Later, 2 * m_LeadEvidence);
  // Frames that hardly differ are no sign of a perfect mirror.
  Seeing     seeing{};
  const bool leads = (isFirst && m_IsGiven) || (isShown && Mean(alone, seeing).ratio > correction_table::LeastRatio);
  if (!m_Lead && !leads)
  {
    return {};
  }
  // Far from the lock point the mirror adds a wavefront of its own, and the turbulence seems stronger.
  std::optional<Seeing> known = m_GivenSeeing ? m_GivenSeeing : m_Lead;
  if (known && m_Lead)
  {
    const double added = std::clamp((fits[0].node - m_LeadLooks) / 2, 0.0, 0.6);
    known = { known->node + added, known->variance + added * added / 2 };
  }
  const TileCorrection correction = Mean(Weigh(fits, known), seeing);
  if (leads)
  {
    // What it says by itself, or the first lead's error would go on for ever.
    Mean(Weigh(fits, m_GivenSeeing), seeing);
    m_Lead = { seeing.node, seeing.variance + std::pow(NodesPerLogarithm * Leeway, 2) };
    m_LeadEvidence = evidence;
    m_LeadLooks = fits[0].node;
  }
  return correction;
}
} // namespace itk::optics
