// SPDX-License-Identifier: Apache-2.0
#include "Speckle/detail/ReferenceStar.h"

#include "Core/detail/Error.h"
#include "Speckle/detail/Correction/CorrectionMap.h"

#include <algorithm>

namespace itk::optics
{
ReferenceStar::ReferenceStar(const Host &        host,
                             const SeeingModel & model,
                             const Calibration & tiles,
                             const Burst &       frames)
  : burst(frames)
  , m_Host(host)
  , m_Tiles(tiles)
  , m_Own(host,
          model,
          std::min(tiles.Order().side, std::min(frames.pixels.width, frames.height) / 2 * 2),
          tiles.Order().cutoff,
          false)
{}

ReferenceStar::Findings
ReferenceStar::Measure(const RingProfile & profile, const AdaptiveOptics & adaptiveOptics) const
{
  const auto fit = m_Own.FitSeeing(profile);
  if (!fit || !fit->isSure)
  {
    throw Error("the reference star is too faint to show its speckles");
  }
  const auto fits = adaptiveOptics.MayCorrect() ? CorrectionFit(m_Host, m_Own).Fit(profile) : std::nullopt;
  const auto correction = fits ? CorrectionMap(adaptiveOptics, 0, profile.Frames()).Judge(*fits, true) : std::nullopt;

  const RingOrder & order = Order();
  RadialTable       logModel = m_Own.Transfer(fit->ratio, correction).own;
  std::for_each(logModel.begin(), logModel.end(), [](double & value) { value = std::log(value); });
  const auto overModel = [&](int ring) {
    return std::log(std::max(profile.Signal(ring), 1e-30)) - Interpolate(logModel, order.radii[ring]);
  };
  RadialTable logExcess(logModel.size());
  for (int ring = 2; ring < std::min(order.lastSignalRing - 1, order.firstNoiseRing); ++ring)
  {
    logExcess[ring] = profile.WienerFactor(ring, 1) * (overModel(ring) - overModel(1));
  }
  SpeckleTransfer transfer = m_Tiles.Transfer(fit->ratio, correction);
  for (int ring = 0; ring < m_Tiles.Order().Count(); ++ring)
  {
    const double excess = std::exp(Interpolate(logExcess, 1.0 * ring * order.side / m_Tiles.Order().side));
    transfer.own[ring] *= excess;
    transfer.seen[ring] *= excess;
  }
  return { fit->ratio, correction, transfer };
}
} // namespace itk::optics
