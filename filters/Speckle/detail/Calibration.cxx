// SPDX-License-Identifier: Apache-2.0
#include "Speckle/detail/Calibration.h"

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

double
Interpolate(const RadialTable & table, double radius)
{
  const auto ring = std::min(static_cast<std::size_t>(radius), table.size() - 2);
  return table[ring] + std::min(radius - static_cast<double>(ring), 1.0) * (table[ring + 1] - table[ring]);
}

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
      m_Rings[ring] = { static_cast<float>(m_Noise), 0, static_cast<float>(m_LogNoise) };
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
      m_LogTransfers[node].push_back(std::log(AsSeen(ring, speckle) + 1e-30));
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

RadialTable
Calibration::Transfer(double ratio) const
{
  const double place = SeeingModel::NodeOf(ratio);
  const int    node = std::min(static_cast<int>(place), SeeingModel::Nodes - 2);
  RadialTable  transfer(m_Order.Count());
  std::transform(m_LogTransfers[node].begin(),
                 m_LogTransfers[node].end(),
                 m_LogTransfers[node + 1].begin(),
                 transfer.begin(),
                 [&](double below, double above) { return std::exp(below + (place - node) * (above - below)); });
  return transfer;
}

double
Calibration::CloudVariance(double ratio) const
{
  return Interpolate(m_CloudVariances, SeeingModel::NodeOf(ratio));
}

RadialTable
Calibration::TransferOfStar(const RingProfile & star, double ratio, const Calibration & other) const
{
  const RadialTable model = Transfer(ratio);
  RadialTable       logModel(model.size());
  std::transform(model.begin(), model.end(), logModel.begin(), [](double value) { return std::log(value); });
  const auto overModel = [&](int ring) {
    return std::log(std::max(star.Signal(ring), 1e-30)) - Interpolate(logModel, m_Order.radii[ring]);
  };
  RadialTable logExcess(model.size());
  for (int ring = 2; ring < std::min(m_Order.lastSignalRing - 1, m_Order.firstNoiseRing); ++ring)
  {
    logExcess[ring] = star.WienerFactor(ring, 1) * (overModel(ring) - overModel(1));
  }
  RadialTable transfer = other.Transfer(ratio);
  for (int ring = 0; ring < other.m_Order.Count(); ++ring)
  {
    transfer[ring] *= std::exp(Interpolate(logExcess, 1.0 * ring * m_Order.side / other.m_Order.side));
  }
  return transfer;
}

void
Calibration::AppendGains(const RingProfile &     profile,
                         const RadialTable &     transfer,
                         const SpeckleSettings & settings,
                         std::vector<float> &    gains) const
{
  gains.push_back(0); // the mean goes its own way
  for (int ring = 1; ring < m_Order.Count(); ++ring)
  {
    const double telescope = m_Telescope[ring];
    double       gain = telescope / std::sqrt(transfer[ring]);
    if (settings.deconvolves)
    {
      gain *= telescope * (1 + LeastTransfer * LeastTransfer) / (telescope * telescope + LeastTransfer * LeastTransfer);
    }
    const double strength = settings.noiseFilter * (settings.deconvolves ? 4 : 1);
    gains.push_back(static_cast<float>(gain * profile.WienerFactor(ring, strength)));
  }
}
} // namespace itk::optics
