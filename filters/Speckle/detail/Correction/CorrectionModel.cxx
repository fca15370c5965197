// SPDX-License-Identifier: Apache-2.0
#include "Speckle/detail/Correction/CorrectionModel.h"

#include "Core/detail/Zernike.h"

#include <algorithm>

namespace itk::optics
{
namespace
{
namespace table = correction_table;

constexpr int TableLeftovers = table::Leftovers.size();

constexpr std::array<std::int16_t, table::Size> TableValues{
#include "Speckle/detail/Correction/CorrectionTable.inc"
};

/** Of the frequencies that each ring was averaged over, as shares of the cut-off. */
StatisticCurve::Values
LogFrequencies()
{
  StatisticCurve::Values logarithms{};
  std::transform(table::Rings.begin(), table::Rings.end(), logarithms.begin(), [](int ring) {
    double sum = 0;
    int    count = 0;
    for (int x = 1; x <= ring; ++x)
    {
      for (int y = 0; y <= ring; ++y)
      {
        const bool isNear = std::abs(std::hypot(x, y) - ring) < table::RingReach;
        sum += isNear ? std::hypot(x, y) : 0;
        count += isNear ? 1 : 0;
      }
    }
    return std::log(sum / count / table::Diameter);
  });
  return logarithms;
}
} // namespace

Correction::Correction(int kind)
{
  if (kind > 0)
  {
    const auto place = std::div(kind - 1, Leftovers);
    for (int corner = 0; corner < 4; ++corner)
    {
      m_Rows[corner] = (1 + (place.quot + corner / 2) / 2) * TableLeftovers + (place.rem + corner % 2) / 2;
    }
  }
}

double
Correction::Order() const
{
  return std::sqrt((table::Orders[m_Rows[0] / TableLeftovers] + 1.0) *
                   (table::Orders[m_Rows[3] / TableLeftovers] + 1)) -
         1;
}

double
Correction::Leftover() const
{
  return m_Rows[3] == 0
           ? 1
           : (table::Leftovers[m_Rows[0] % TableLeftovers] + table::Leftovers[m_Rows[3] % TableLeftovers]) / 2;
}

RatioWeights::RatioWeights(double node)
  : first(std::clamp(static_cast<int>(std::floor(node)) - 1, 0, table::Ratios - 4))
{
  const double t = node - first - 1;
  if (t < 0 || t > 1)
  {
    weights = t < 0 ? std::array<double, 4>{ -t, 1 + t, 0, 0 } : std::array<double, 4>{ 0, 0, 2 - t, t - 1 };
  }
  else
  {
    weights = {
      t * (t * (2 - t) - 1) / 2, 1 + t * t * (3 * t - 5) / 2, t * (1 + t * (4 - 3 * t)) / 2, t * t * (t - 1) / 2
    };
  }
}

StatisticCurve::StatisticCurve(const Values & values)
  : m_Logarithms(values)
{
  std::for_each(m_Logarithms.begin(), m_Logarithms.end(), [](double & value) { value = std::log(value); });
}

auto
StatisticCurve::OfRow(int row, double node, table::Statistic statistic) -> Values
{
  const RatioWeights spline(node);
  Values             values{};
  for (std::size_t ring = 0; ring < values.size(); ++ring)
  {
    for (int i = 0; i < 4; ++i)
    {
      values[ring] +=
        spline.weights[i] * table::Unit *
        TableValues[((row * table::Ratios + spline.first + i) * table::Statistics + statistic) * values.size() + ring];
    }
  }
  return values;
}

auto
StatisticCurve::Of(const Correction & correction, double node, table::Statistic statistic) -> Values
{
  Values mean{};
  for (const int row : correction.Rows())
  {
    const Values own = OfRow(row, node, statistic);
    std::transform(
      own.begin(), own.end(), mean.begin(), mean.begin(), [](double value, double sum) { return sum + value / 4; });
  }
  std::for_each(mean.begin(), mean.end(), [](double & value) { value = std::exp(value); });
  return mean;
}

double
StatisticCurve::operator()(double frequency) const
{
  static const Values places = LogFrequencies();
  const double        place = std::min(std::log(std::max(frequency, 1e-9)), places.back());
  const auto          next = std::upper_bound(places.begin() + 1, places.end() - 1, place) - places.begin();
  const double        share = (place - places[next - 1]) / (places[next] - places[next - 1]);
  return std::exp(m_Logarithms[next - 1] + share * (m_Logarithms[next] - m_Logarithms[next - 1]));
}

ResidualWavefront::ResidualWavefront(const std::vector<double> & efficiencies)
{
  std::vector<double> kept(Zernike::Noll(static_cast<int>(efficiencies.size()) + 1).order + 1, 1.0);
  for (std::size_t mode = 0; mode < efficiencies.size(); ++mode)
  {
    const int order = Zernike::Noll(static_cast<int>(mode) + 2).order;
    kept[order] -= (1 - std::pow(1 - efficiencies[mode], 2)) / (order + 1);
  }
  Sum(kept);
}

ResidualWavefront::ResidualWavefront(const Correction & correction)
{
  const double        share = std::pow(correction.Leftover(), 2);
  const double        whole = std::floor(correction.Order());
  std::vector<double> kept(static_cast<std::size_t>(whole) + 1, share);
  kept.push_back(1 - (correction.Order() - whole) * (1 - share));
  Sum(kept);
}

void
ResidualWavefront::Sum(const std::vector<double> & kept)
{
  // Noll's variance of a mode goes as (n + 1) Gamma(n - 5/6) / Gamma(n + 23/6).
  double variance = 0;
  double modes = 1;
  double gammas = 0.0232 / 3;
  for (std::size_t order = 2; order < 400; ++order)
  {
    const auto   n = static_cast<double>(order);
    const double share = order < kept.size() ? kept[order] : 1;
    variance += (n + 1) * (n + 1) * gammas * share;
    modes += (n + 1) * (1 - share);
    gammas *= (n - 5.0 / 6) / (n + 23.0 / 6);
  }
  logVariance = std::log(variance);
  logModes = std::log(modes);
}
} // namespace itk::optics
