// SPDX-License-Identifier: Apache-2.0
#include "Speckle/detail/Correction/CorrectionFit.h"

#include "vnl/algo/vnl_cholesky.h"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace itk::optics
{
namespace
{
/** Below this the spectral ratio only counts as small; above that, the flicker only as fully grown. */
constexpr double LeastSpectralRatio = 0.03;
constexpr double GreatestFlicker = 0.7;

/** The range of D/r0, in the table's nodes. */
constexpr double LeastNode = -3;
constexpr double GreatestNode = correction_table::Ratios - 0.5;

double
Bounded(double spectralRatio)
{
  return std::clamp(spectralRatio, LeastSpectralRatio, 1 - 1e-6);
}

template <typename TVector>
ITK_OPTICS_VECTORIZED TVector
Whitened(const std::array<TVector, std::tuple_size_v<TVector>> & columns, const TVector & vector)
{
  TVector sum{};
  for (std::size_t column = 0; column < sum.size(); ++column)
  {
    for (std::size_t row = 0; row < sum.size(); ++row)
    {
      sum[row] += columns[column][row] * vector[column];
    }
  }
  return sum;
}

template <typename TVector>
TVector
Difference(TVector a, const TVector & b)
{
  std::transform(a.begin(), a.end(), b.begin(), a.begin(), std::minus<>());
  return a;
}

/** The difference of the logarithms; but where the model falls short, the share that is left, which adds up. */
template <typename TVector>
ITK_OPTICS_VECTORIZED TVector
Misfit(const TVector & measured, const TVector & model)
{
  TVector misfit;
  std::transform(measured.begin(), measured.end(), model.begin(), misfit.begin(), [](float own, float expected) {
    // 1 - exp(-x), to half a percent and without a branch.
    const float x = (own - expected + std::abs(own - expected)) / 2;
    const float growth = x * (1 + x * (1.f / 2 + x * (1.f / 6 + x * (1.f / 24 + x * (1.f / 80)))));
    return own - expected - x + growth / (1 + growth);
  });
  return misfit;
}

template <typename TVector>
double
Dot(const TVector & a, const TVector & b)
{
  return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.f);
}

/** Of Cholesky's lower factor, by columns. */
template <typename TMatrix>
TMatrix
InverseFactor(const vnl_matrix<double> & covariance)
{
  constexpr int            side = std::tuple_size_v<TMatrix>;
  const vnl_matrix<double> lower = vnl_cholesky(covariance, vnl_cholesky::quiet).lower_triangle();
  TMatrix                  columns{};
  for (int column = 0; column < side; ++column)
  {
    std::array<double, side> solved{};
    for (int row = column; row < side; ++row)
    {
      solved[row] = ((row == column ? 1 : 0) -
                     std::inner_product(solved.begin() + column, solved.begin() + row, lower[row] + column, 0.0)) /
                    lower(row, row);
      columns[column][row] = static_cast<float>(solved[row]);
    }
  }
  return columns;
}
} // namespace

CorrectionFit::CorrectionFit(const Host & host, const Calibration & calibration)
  : m_Calibration(calibration)
  , m_Predictions(Correction::Kinds)
{
  // From a fiftieth of the cut-off to over half of it, each band a fifth wider than the last.
  const RingOrder & order = calibration.Order();
  const double      limit = order.cutoff * order.side;
  const int         last = std::min(static_cast<int>(0.57 * limit), order.firstNoiseRing);
  for (int first = std::max(2, static_cast<int>(limit / 50)); first < last && m_Bands.size() < MostBands;)
  {
    const int end = std::min(std::max(first + 1, static_cast<int>(1.25 * first)), last);
    m_Bands.push_back({ first, end, 1.0 * order.starts[end] - order.starts[first], (first + end - 1) / 2.0 / limit });
    first = end;
  }

  decltype(m_Predictions) ofRows(correction_table::Orders.size() * correction_table::Leftovers.size());
  host.parallelFor(static_cast<int>(ofRows.size()), [&](int row, int) {
    for (int node = 0; node < correction_table::Ratios; ++node)
    {
      ofRows[row][node] = Predict(row, node);
    }
  });
  for (int kind = 0; kind < Correction::Kinds; ++kind)
  {
    const Correction correction(kind);
    for (const int row : correction.Rows())
    {
      for (int node = 0; node < correction_table::Ratios; ++node)
      {
        Vector & sum = m_Predictions[kind][node];
        std::transform(
          sum.begin(), sum.end(), ofRows[row][node].begin(), sum.begin(), [](float a, float b) { return a + b / 4; });
      }
    }
  }
}

auto
CorrectionFit::Predict(int row, int node) const -> Vector
{
  const auto curveOf = [&](correction_table::Statistic statistic) {
    StatisticCurve::Values values = StatisticCurve::OfRow(row, node, statistic);
    std::for_each(values.begin(), values.end(), [](double & value) { value = std::exp(value); });
    return StatisticCurve(values);
  };
  const StatisticCurve loss = curveOf(correction_table::Loss);
  const StatisticCurve incoherence = curveOf(correction_table::Incoherence);
  const StatisticCurve flicker = curveOf(correction_table::Flicker);
  Vector               features{};
  for (std::size_t band = 0; band < m_Bands.size(); ++band)
  {
    const RadialTable & radii = m_Calibration.Order().radii;
    const double        radius = (radii[m_Bands[band].first] + radii[m_Bands[band].end - 1]) / 2;
    const auto          seen = [&](const auto & factor) {
      return m_Calibration.AsSeen(radius,
                                  [&](double frequency) { return std::exp(-loss(frequency)) * factor(frequency); });
    };
    const double power = seen([](double) { return 1; });
    const double ratio = seen([&](double frequency) { return std::exp(-incoherence(frequency)); }) / power;
    features[band] = static_cast<float>(std::log(-std::log(Bounded(ratio))));
    features[MostBands + band] = static_cast<float>(std::log(seen(flicker) / power));
  }
  return features;
}

auto
CorrectionFit::At(int kind, double node) const -> Vector
{
  const RatioWeights spline(node);
  Vector             sum{};
  for (int i = 0; i < 4; ++i)
  {
    const Vector & values = m_Predictions[kind][spline.first + i];
    std::transform(sum.begin(),
                   sum.end(),
                   values.begin(),
                   sum.begin(),
                   [weight = static_cast<float>(spline.weights[i])](float a, float b) { return a + weight * b; });
  }
  return sum;
}

auto
CorrectionFit::Whitener(const std::vector<Measured> & measured, double frames, double lacking) const -> Matrix
{
  // What is lacking adds twice as much to the flicker. It is even over the frequencies, or grows with them or with
  // their square.
  vnl_matrix<double> covariance(Features, Features);
  covariance.set_identity();
  const auto bands = static_cast<int>(m_Bands.size());
  const auto response = [&](int band, int part) {
    return part == 0 ? -1 / (measured[band].ratio * std::log(measured[band].ratio)) : 2 / measured[band].flicker;
  };
  const auto withinBand = [&](int band, int part, int other) {
    // The window mixes the object's few frequencies by chance, and the noise's level is known to a twentieth.
    const auto [ratio, flicker, signal] = measured[band];
    const double bins = m_Bands[band].bins;
    const double responses = response(band, part) * response(band, other);
    const double noise = std::pow(0.05 / signal, 2) + 2 * (1 / signal + 2 * (1 - ratio)) / (signal * frames * bins);
    if (part != other)
    {
      return 0.8 * (0.3 / bins + 1e-3) + responses * noise;
    }
    const double ofFlicker = flicker > GreatestFlicker ? 100 : 0;
    return 0.3 / bins + 1e-3 + 1.3 * responses * noise +
           (part == 0 ? responses * std::pow(1 - ratio, 4) / (100 * frames) : ofFlicker);
  };
  for (int i = 0; i < 2 * bands; ++i)
  {
    for (int j = 0; j <= i; ++j)
    {
      const auto   a = std::div(i, bands);
      const auto   b = std::div(j, bands);
      const bool   isSamePart = a.quot == b.quot;
      const double responses = response(a.rem, a.quot) * response(b.rem, b.quot);
      const double growth = 100 * m_Bands[a.rem].frequency * m_Bands[b.rem].frequency;
      // So many frames have a seeing of their own, which changes slowly with the frequency.
      double sum =
        0.5 / frames * (isSamePart ? 1 : 0.97) *
          std::exp(-std::pow(std::log(m_Bands[a.rem].frequency / m_Bands[b.rem].frequency), 2) / 2) +
        responses * lacking * lacking * measured[a.rem].ratio * measured[b.rem].ratio * (1 + growth + growth * growth);
      // The window leaks less into the first rings, or more, if the object's spectrum is not flat there.
      sum += 7 / std::pow(1.0 * m_Bands[a.rem].first * m_Bands[b.rem].first, 2);
      sum += a.rem == b.rem ? withinBand(a.rem, a.quot, b.quot) : 0;
      const int row = a.quot * MostBands + a.rem;
      const int column = b.quot * MostBands + b.rem;
      covariance(row, column) = covariance(column, row) = sum;
    }
  }

  return InverseFactor<Matrix>(covariance);
}

std::optional<KindFits>
CorrectionFit::Fit(const RingProfile & profile) const
{
  std::vector<Measured> measured;
  Vector                features{};
  int                   clearBands = 0;
  for (const Band & band : m_Bands)
  {
    Measured own{};
    for (int ring = band.first; ring < band.end; ++ring)
    {
      const double share = 1.0 / (band.end - band.first);
      const bool   hasSignal = profile.Signal(ring) > 0 && profile.SignalToNoise(ring) > 1e-3;
      own = { own.ratio + share * (hasSignal ? profile.SpectralRatio(ring) : 0),
              own.flicker + share * (hasSignal ? profile.Flicker(ring) : 1),
              own.signalToNoise + share * std::log(std::max(profile.SignalToNoise(ring), 1e-3)) };
    }
    own = { Bounded(own.ratio), std::max(own.flicker, 1e-6), std::exp(own.signalToNoise) };
    features[measured.size()] = static_cast<float>(std::log(-std::log(own.ratio)));
    features[MostBands + measured.size()] = static_cast<float>(std::log(own.flicker));
    clearBands += own.signalToNoise > 2 ? 1 : 0;
    measured.push_back(own);
  }
  if (clearBands < 3)
  {
    return {};
  }

  // Warping within the tile and a changing object are no part of the model. The allowance for them grows until it fits.
  double deepest = 0;
  std::for_each(measured.begin(), measured.end(), [&](const Measured & own) {
    deepest = std::max(deepest, own.signalToNoise > 1 ? 1 - own.ratio : 0);
  });
  for (double allowance = 0.01;; allowance *= 4)
  {
    const KindFits fits = FitEachKind(features, Whitener(measured, profile.Frames(), allowance * (deepest + 0.01)));
    const float    best = std::min_element(fits.begin(), fits.end(), [](const KindFit & a, const KindFit & b) {
                         return a.cost < b.cost;
                          })->cost;
    if (best < 2.0 * static_cast<double>(measured.size()) + 5 || allowance > 1)
    {
      return std::isfinite(fits[0].cost) ? std::optional(fits) : std::nullopt;
    }
  }
}

KindFits
CorrectionFit::FitEachKind(const Vector & features, const Matrix & whitener) const
{
  KindFits fits{};
  double   node = 0;

  // The cost has false minima, and one of those without correction would pass for evidence of some.
  double least = INFINITY;
  for (int quarters = 0; quarters < 4 * GreatestNode; ++quarters)
  {
    const double tried = quarters / 4.0;
    const Vector misfit = Whitened(whitener, Misfit(features, At(0, tried)));
    std::tie(least, node) = std::min(std::pair(least, node), std::pair(Dot(misfit, misfit), tried));
  }
  for (int kind = 0; kind < Correction::Kinds; ++kind)
  {
    // Gauss and Newton's steps, from where the last kind ended.
    for (int round = 0; round < 12; ++round)
    {
      const Vector own = Misfit(features, At(kind, node));
      const Vector misfit = Whitened(whitener, own);
      const Vector slope = Whitened(whitener, Difference(own, Misfit(features, At(kind, node + 0.25))));
      const double precision = 16 * Dot(slope, slope) + 0.1;
      const double pull = 4 * Dot(slope, misfit);
      const double step = std::clamp(node + std::clamp(pull / precision, -1.5, 1.5), LeastNode, GreatestNode) - node;
      node += step;
      fits[kind] = { static_cast<float>(Dot(misfit, misfit) - step * (2 * pull - step * precision)),
                     static_cast<float>(node),
                     static_cast<float>(precision) };
      if (std::abs(step) < 0.2)
      {
        break;
      }
    }
  }
  return fits;
}
} // namespace itk::optics
