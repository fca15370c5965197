// SPDX-License-Identifier: Apache-2.0
#include "Speckle/detail/SeeingMap.h"

#include "Core/detail/Error.h"

#include <algorithm>
#include <iomanip>

namespace itk::optics
{
namespace
{
using Source = TileFindings::Source;

/** The share of the squared Hann window that lies before a place, in sides from its middle. */
double
WindowShare(double place)
{
  const double angle = 2 * Pi * std::clamp(place, -0.5, 0.5);
  return 0.5 + (angle + 4 * std::sin(angle) / 3 + std::sin(2 * angle) / 6) / (2 * Pi);
}
} // namespace

SeeingMap::SeeingMap(const Calibration &                 calibration,
                     double                              given,
                     const CorrectionFit *               correction,
                     const AdaptiveOptics &              adaptiveOptics,
                     const Place &                       field,
                     std::vector<Shift>                  shifts,
                     const std::optional<Pair<double>> & compactObject,
                     bool                                hasSky)
  : m_Calibration(calibration)
  , m_Given(given)
  , m_Correction(correction)
  , m_CorrectionMap(adaptiveOptics, given, static_cast<double>(shifts.size()))
  , m_Field(field)
  , m_Shifts(std::move(shifts))
  , m_CompactObject(compactObject)
  , m_HasSky(hasSky)
{}

bool
SeeingMap::IsMisled(const TileFindings & tile) const
{
  const double side = m_Calibration.Order().side;
  // On the Sun, adaptive optics itself gathers the contrast in one place.
  const bool mayBeLock = !m_HasSky && !m_Fitted.empty() && m_Fitted[0].correction;
  if (m_CompactObject && !mayBeLock &&
      std::max(std::abs(tile.x - m_CompactObject->x), std::abs(tile.y - m_CompactObject->y)) < side)
  {
    return true;
  }
  const auto uncovered = [&](double middle, int size, double shift) {
    const double edge = (shift > 0 ? size : 0) - middle;
    return std::abs(WindowShare(edge / side) - WindowShare((edge - shift) / side));
  };
  double sum = 0;
  for (const Shift & shift : m_Shifts)
  {
    sum += uncovered(tile.x, m_Field.x, shift.x) + uncovered(tile.y, m_Field.y, shift.y);
  }
  return sum > 0.015 * static_cast<double>(m_Shifts.size());
}

auto
SeeingMap::FitEach(const Host & host, const std::vector<RingProfile> & profiles) const -> std::vector<Fit>
{
  std::vector<Fit> fits(profiles.size());
  host.parallelFor(static_cast<int>(fits.size()), [&](int tile, int) {
    fits[tile] = { m_Calibration.FitSeeing(profiles[tile]),
                   m_Correction ? m_Correction->Fit(profiles[tile]) : std::nullopt };
  });
  return fits;
}

void
SeeingMap::Judge(const Fit & fits, TileFindings & tile)
{
  const auto & fit = fits.uncorrected;
  const bool   isSound = fit && fit->isSure && (!fit->isAtBound || fit->ratio <= 1);
  if (fit && (m_Fitted.empty() || (isSound && !IsMisled(tile))))
  {
    tile.source = fit->isAtBound ? Source::AtBound : Source::Fitted;
    tile.seeingRatio = fit->ratio;
    tile.correction = fits.corrected ? m_CorrectionMap.Judge(*fits.corrected, !IsMisled(tile)) : std::nullopt;
    tile.source = tile.correction ? Source::Fitted : tile.source;
    m_Fitted.push_back(tile);
  }
  else if (!m_Fitted.empty())
  {
    const auto distance = [&](const TileFindings & other) { return std::hypot(other.x - tile.x, other.y - tile.y); };
    tile.source = Source::Borrowed;
    const auto nearest = std::min_element(
      m_Fitted.begin(), m_Fitted.end(), [&](const auto & a, const auto & b) { return distance(a) < distance(b); });
    tile.seeingRatio = nearest->seeingRatio;
    tile.correction = nearest->correction;
  }
  else
  {
    tile.source = Source::Unknown;
    tile.seeingRatio = 1;
  }
  if (m_Given > 0 && !tile.correction)
  {
    tile.source = Source::Given;
    tile.seeingRatio = m_Given;
  }
}

void
SeeingMap::Warn(SpeckleFindings & findings) const
{
  const auto warn = [&](const auto & applies, const std::string & before, const std::string & after) {
    if (const auto count = std::count_if(findings.tiles.begin(), findings.tiles.end(), applies))
    {
      findings.warnings.push_back(Text(before, " in ", count, " of ", findings.tiles.size(), " tiles", after));
    }
  };
  warn([](const TileFindings & tile) { return tile.source == Source::AtBound && tile.seeingRatio <= 1; },
       "the fit of r0 ended at its bound, D/r0 = 1,",
       "; the frames hardly differ, as with a wrong flat, so give r0 if more is to be restored");
  warn([](const TileFindings & tile) { return tile.source == Source::AtBound && tile.seeingRatio > 1; },
       "the fit of r0 ended at its upper bound",
       "; the frames differ too much, so the result is far too harsh: give a larger tile, or r0");
  warn([](const TileFindings & tile) { return tile.source == Source::Unknown; },
       "the signal is too weak to fit r0",
       ", which got D/r0 = 1; give r0");
  if (!m_Fitted.empty() && !m_Fitted[0].correction && m_Given > 2 * m_Fitted[0].seeingRatio + 2)
  {
    findings.warnings.push_back(
      Text(std::setprecision(3),
           "D/r0 is taken as ",
           m_Given,
           ", but the frames look like ",
           m_Fitted[0].seeingRatio,
           "; the result may be far too harsh. If adaptive optics is the cause, give `CorrectedModes`"));
  }
  if (const double cutoff = m_Calibration.Order().cutoff; cutoff > 0.5)
  {
    findings.warnings.push_back(Text("the pixels undersample the telescope: its cut-off is ",
                                     std::setprecision(3),
                                     cutoff,
                                     " cycles a pixel, and detail beyond 0.5 is aliased"));
  }
}
} // namespace itk::optics
