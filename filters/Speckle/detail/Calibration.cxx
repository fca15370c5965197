// SPDX-License-Identifier: Apache-2.0
#include "Speckle/detail/Calibration.h"

#include "Speckle/detail/Correction/CorrectionModel.h"

#include <algorithm>

namespace itk::optics
{
namespace
{
/** The shifts are fitted to the very frames whose mean is measured, which makes the mean a little sharper than without
 * the true tilts. In simulations the spectral ratio then falls this many bins further out. */
constexpr double AlignmentGain = 0.15;

/** The first ring mostly holds what is left of the mean and of the illumination. */
constexpr int FirstFittedRing = 2;

/** Deconvolution divides by no less of the telescope's transfer function than about this. */
constexpr double LeastTransfer = 0.05;

/** Along one axis and in units of lambda / D, of the square of the image whose squared transfer function is given. */
double
SquaredImageVariance(const std::function<double(double)> & transfer)
{
  constexpr int steps = 200;
  double        slopes = 0;
  double        values = 0;
  for (int step = 0; step < steps; ++step)
  {
    const double from = std::pow(1.0 * step / steps, 2);
    const double to = std::pow((step + 1.0) / steps, 2);
    slopes += std::pow(std::sqrt(transfer(to)) - std::sqrt(transfer(from)), 2) * (from + to) / (to - from);
    values += transfer((from + to) / 2) * (from + to) * (to - from);
  }
  return slopes / values / (8 * Pi * Pi);
}
} // namespace

double
Interpolate(const RadialTable & table, double radius)
{
  const auto ring = std::min(static_cast<std::size_t>(radius), table.size() - 2);
  return table[ring] + std::min(radius - static_cast<double>(ring), 1.0) * (table[ring + 1] - table[ring]);
}

RingProfile::RingProfile(const RingOrder & order, const Ring * rings, int frames)
  : m_Rings(rings, rings + order.Count())
  , m_Frames(frames)
{
  for (int ring = order.firstNoiseRing; ring < order.Count(); ++ring)
  {
    m_LogNoise += 1.0 * rings[ring].logPower * (order.starts[ring + 1] - order.starts[ring]) /
                  (order.starts.back() - order.starts[order.firstNoiseRing]);
  }
  // A mean of so many exponential samples has a logarithm that is less than its own by this, on average.
  m_Noise = std::exp(m_LogNoise + 1 / (2 * m_Frames) + 1 / (12 * m_Frames * m_Frames));
  for (int ring = 0; ring < order.Count(); ++ring)
  {
    if (order.starts[ring + 1] == order.starts[ring])
    {
      m_Rings[ring] = { static_cast<float>(m_Noise), 0, static_cast<float>(m_LogNoise), static_cast<float>(m_Noise) };
    }
  }
}

double
RingProfile::SignalToNoise(int ring) const
{
  return std::max(std::expm1(m_Rings[ring].logPower - m_LogNoise), 0.0);
}

double
RingProfile::SpectralRatio(int ring) const
{
  return (m_Frames * m_Rings[ring].coherentPower - m_Rings[ring].power) / (m_Frames - 1) / Signal(ring);
}

double
RingProfile::Flicker(int ring) const
{
  // With a signal s in noise n, the variance is flicker s^2 + 2 s n + n^2, and the ring has its mean over s + n.
  const double ofNoise = m_Noise * (2 - m_Noise * std::exp(-m_Rings[ring].logPower));
  return (m_Rings[ring].variance * m_Frames / (m_Frames - 1) - ofNoise) / (m_Rings[ring].power - ofNoise);
}

double
RingProfile::WienerFactor(int ring, double strength) const
{
  // Noise adds (1 + 2 s) / s^2 to the variance of a frame's triple product, at a signal-to-noise ratio s. Each
  // phase rests on many products, which leaves about a tenth of that.
  const double signal = SignalToNoise(ring);
  return strength == 0 ? 1 : signal * signal / (signal * signal + 0.1 * strength * (1 + 2 * signal) / m_Frames);
}

Calibration::Calibration(const Host & host, const SeeingModel & model, int side, double cutoff, bool tapers)
  : m_Order(side, cutoff)
  , m_Tapers(tapers)
  , m_LogTransfers(SeeingModel::Nodes)
  , m_SpectralRatios(SeeingModel::Nodes)
  , m_CloudVariances(SeeingModel::Nodes)
{
  for (int ring = 0; ring < m_Order.Count(); ++ring)
  {
    m_Telescope.push_back(SeeingModel::TelescopeTransfer(ring / (cutoff * side), model.Obstruction()));
  }
  const double ownVariance =
    SquaredImageVariance([&](double frequency) { return model.CoherentTransfer(0, frequency); });
  host.parallelFor(SeeingModel::Nodes, [&](int node, int) {
    const auto speckle = [&](double frequency) { return model.SpeckleTransfer(node, frequency); };
    const auto coherent = [&](double frequency) { return model.CoherentTransfer(node, frequency); };
    for (int ring = 0; ring < m_Order.Count(); ++ring)
    {
      const double radius = std::max(m_Order.radii[ring] - AlignmentGain, 0.0);
      m_LogTransfers[node].own.push_back(std::log(speckle(ring / (cutoff * side)) + 1e-30));
      m_LogTransfers[node].seen.push_back(std::log(AsSeen(ring, speckle) + 1e-30));
      m_SpectralRatios[node].push_back(AsSeen(radius, coherent) / (AsSeen(radius, speckle) + 1e-30));
    }
    // The window moves nothing of a diffraction-limited image, so that image's own width comes off.
    m_CloudVariances[node] = std::max(SquaredImageVariance(coherent) - ownVariance, 0.0) / (cutoff * cutoff);
  });
}

double
Calibration::AsSeen(double radius, const std::function<double(double)> & function) const
{
  const double limit = m_Order.cutoff * m_Order.side;
  if (!m_Tapers)
  {
    return function(radius / limit);
  }
  // Along each axis the window leaves two thirds of the power where it is, and moves a sixth to either neighbour.
  double sum = 0;
  for (const int outwards : { -1, 0, 1 })
  {
    sum += (outwards == 0 ? 4 : 1) *
           (2 * function(std::abs(radius + outwards) / limit) + function(std::hypot(radius + outwards, 1) / limit));
  }
  return sum / 18;
}

std::optional<Calibration::Fit>
Calibration::FitSeeing(const RingProfile & profile) const
{
  // The ratio must fall, to a half, outside the first fitted ring.
  const int least = static_cast<int>(SeeingModel::NodeOf(1));
  int       most = least + 2;
  while (most + 1 < SeeingModel::Nodes && m_SpectralRatios[most + 1][FirstFittedRing] > 0.5)
  {
    ++most;
  }

  std::vector<double> costs(most + 1);
  bool                hasSignal = false;
  bool                isInformed = false;
  const double        limit = std::min<double>(0.9 * m_Order.cutoff * m_Order.side, m_Order.firstNoiseRing);
  for (int ring = FirstFittedRing; ring < limit; ++ring)
  {
    const double signal = profile.SignalToNoise(ring);
    if (signal < 0.3 || profile.Signal(ring) <= 0)
    {
      continue;
    }
    const double ratio = profile.SpectralRatio(ring);
    hasSignal = hasSignal || (signal > 2 && ratio > 0.5);
    isInformed = isInformed || (signal > 1 && (ratio < 0.8 || ring > limit / 4));
    const double weight = std::pow(signal / (1 + signal), 4) / ring;
    for (int node = least; node <= most; ++node)
    {
      costs[node] += weight * std::pow(ratio - m_SpectralRatios[node][ring], 2);
    }
  }
  if (!hasSignal)
  {
    return {};
  }
  const auto best = static_cast<int>(std::min_element(costs.begin() + least, costs.end()) - costs.begin());
  if (best == least || best == most)
  {
    return Fit{ SeeingModel::RatioAt(best), true, isInformed };
  }
  const double curvature = costs[best - 1] - 2 * costs[best] + costs[best + 1];
  return Fit{ SeeingModel::RatioAt(best + (costs[best - 1] - costs[best + 1]) / (2 * curvature)), false, isInformed };
}

SpeckleTransfer
Calibration::Transfer(double ratio, const std::optional<TileCorrection> & correction) const
{
  if (correction)
  {
    return CorrectedTransfer(*correction);
  }
  const double place = SeeingModel::NodeOf(ratio);
  const int    node = std::min(static_cast<int>(place), SeeingModel::Nodes - 2);
  const auto   between = [&](RadialTable below, const RadialTable & above) {
    std::transform(below.begin(), below.end(), above.begin(), below.begin(), [&](double a, double b) {
      return std::exp(a + (place - node) * (b - a));
    });
    return below;
  };
  return { between(m_LogTransfers[node].own, m_LogTransfers[node + 1].own),
           between(m_LogTransfers[node].seen, m_LogTransfers[node + 1].seen) };
}

SpeckleTransfer
Calibration::CorrectedTransfer(const TileCorrection & correction) const
{
  const double         limit = m_Order.cutoff * m_Order.side;
  const StatisticCurve loss(correction.loss);
  RadialTable          logarithms(m_Order.Count());
  SpeckleTransfer      transfer{ RadialTable(m_Order.Count(), 1e-30), RadialTable(m_Order.Count(), 1e-30) };
  const int            rings = std::min(m_Order.lastSignalRing + 2, m_Order.Count());
  for (int ring = 0; ring < m_Order.Count(); ++ring)
  {
    logarithms[ring] = ring < rings ? 2 * std::log(m_Telescope[ring] + 1e-15) - loss(ring / limit) : -70;
  }
  for (int ring = 0; ring < rings; ++ring)
  {
    transfer.own[ring] += std::exp(logarithms[ring]);
    transfer.seen[ring] +=
      AsSeen(ring, [&](double frequency) { return std::exp(Interpolate(logarithms, frequency * limit)); });
  }
  return transfer;
}

double
Calibration::CloudVariance(double ratio) const
{
  return Interpolate(m_CloudVariances, SeeingModel::NodeOf(ratio));
}

void
Calibration::AppendGains(const RingProfile &     profile,
                         const SpeckleTransfer & transfer,
                         const SpeckleSettings & settings,
                         std::vector<float> &    gains) const
{
  gains.push_back(0); // the mean goes its own way
  for (int ring = 1; ring < m_Order.Count(); ++ring)
  {
    const double telescope = m_Telescope[ring];
    // What the window leaks of the speckles stays. What it leaks of the mean cancels between neighbouring tiles, and
    // their fading edges blur the gains half as much again. Where the seeing disc hardly fits the tile, the
    // gains of the first rings are too high already.
    const double coherent =
      profile.SignalToNoise(ring) > 1 ? std::clamp(profile.SpectralRatio(ring), 0.0, 1.0) * 1.5 : 0;
    double gain = telescope / std::sqrt(transfer.seen[ring] *
                                        std::pow(std::max(transfer.own[ring] / transfer.seen[ring], 1.0), coherent));
    if (settings.deconvolves)
    {
      gain *= telescope * (1 + LeastTransfer * LeastTransfer) / (telescope * telescope + LeastTransfer * LeastTransfer);
    }
    const double strength = settings.noiseFilter * (settings.deconvolves ? 4 : 1);
    gains.push_back(static_cast<float>(gain * profile.WienerFactor(ring, strength)));
  }
}

void
Calibration::AppendNarrowGains(const RingProfile &     profile,
                               const float *           own,
                               const Ring *            rings,
                               const SpeckleSettings & settings,
                               std::vector<float> &    gains) const
{
  double noise = 0;
  for (int ring = m_Order.firstNoiseRing; ring < m_Order.Count(); ++ring)
  {
    noise += 1.0 * rings[ring].coherentPower * (m_Order.starts[ring + 1] - m_Order.starts[ring]) /
             (m_Order.starts.back() - m_Order.starts[m_Order.firstNoiseRing]);
  }
  for (int ring = 0; ring < m_Order.Count(); ++ring)
  {
    // The cross power was divided by the broad band's modulus with its noise.
    const double signal = std::max(rings[ring].coherentPower - noise, 1e-30);
    const double wiener = signal / (signal + settings.noiseFilter * (settings.deconvolves ? 4 : 1) * noise);
    gains.push_back(static_cast<float>(
      own[ring] * wiener *
      std::sqrt(1 + profile.Noise() / std::max(profile.Signal(ring), 0.05 * profile.Noise() + 1e-30))));
  }
}
} // namespace itk::optics
