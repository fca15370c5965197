// SPDX-License-Identifier: Apache-2.0
#include "Measurement/detail/DoubleStar/PairFindings.h"

#include "Core/detail/Error.h"
#include "itkOpticsUnits.h"

#include <iomanip>

namespace itk::optics::doublestar
{
namespace
{
void
NoteSecondary(const Secondary & star, bool isClipped, const Orientation & orientation, OpticsFindings & findings)
{
  const double pixels = std::abs(star.offset);
  const double arcseconds = std::abs(orientation.sky(star.offset)) / OpticsUnits::arcsec;
  const double angleError = star.errorAcross / pixels * 180 / Pi;
  const double angle = BearingOf(orientation.bearings(star.offset));
  const bool   hasQuadrant = star.quadrantSignificance > 3;
  findings.Set("separation_arcsec", arcseconds);
  findings.Set("separation_error_arcsec", arcseconds * star.errorAlong / pixels);
  findings.Set("position_angle_deg", angle);
  findings.Set("position_angle_error_deg", std::isnan(angle) ? NAN : angleError);
  findings.Set("magnitude_difference", isClipped ? NAN : star.magnitudes);
  findings.Set("magnitude_difference_error", isClipped ? NAN : star.magnitudeError);
  findings.Set("quadrant_known", hasQuadrant);
  findings.Set("separation_px", pixels);
  findings.Set("separation_error_px", star.errorAlong);
  findings.Set("image_angle_deg", BearingOf(orientation.shown(star.offset)));
  findings.Set("image_angle_error_deg", angleError);
  findings.Set("offset_x_px", star.offset.real());
  findings.Set("offset_y_px", star.offset.imag());
  findings.Set("significance", star.significance);
  findings.Set("quadrant_significance", star.quadrantSignificance);
  if (isClipped)
  {
    findings.Set("clipped_magnitude_difference", star.magnitudes);
  }
  findings.Warn(std::isnan(star.magnitudes)
                  ? "the fringes are those of more than three stars, so there is no magnitude difference"
                  : "");
  if (!hasQuadrant)
  {
    findings.Warn(Text("the quadrant is ambiguous, so the angle may be off by 180 degrees: ",
                       star.magnitudes < std::min(3 * star.magnitudeError + 0.1, 0.7) ? "the stars are about equal"
                                                                                      : "the bispectrum is too noisy"));
  }
  if (star.keptPower < 0.8)
  {
    findings.Warn(Text("the frames' edges cut off ",
                       std::lround(100 * (1 - star.keptPower)),
                       " % of the fringes, so the magnitude difference rests on a correction; record a wider field"));
  }
  if (constexpr double isoplanatic = 2; arcseconds > isoplanatic)
  {
    findings.Warn(
      "stars that are over 2 arcsec apart may have unlike speckles, which makes the magnitude difference too "
      "great by more than its error");
  }
}

void
NoteLimits(const PairMeasurement & measured, bool isClipped, double scale, OpticsFindings & findings)
{
  std::vector<double> pixels;
  std::vector<double> arcseconds;
  std::vector<double> limits;
  for (const auto & [separation, limit] : measured.limits)
  {
    if (!std::isnan(limit))
    {
      pixels.push_back(separation);
      arcseconds.push_back(separation * scale);
      limits.push_back(limit);
    }
  }
  findings.Set("limits/separation_px", pixels);
  findings.Set("limits/separation_arcsec", arcseconds);
  findings.Set("limits/magnitude_difference", limits);
  if (limits.empty())
  {
    findings.Warn("the burst is too noisy or too irregular to show even an equal companion");
    return;
  }
  // That at the diffraction limit is far worse than the others.
  const int from = limits.size() > 1 && pixels[0] == measured.limits.begin()->first ? 1 : 0;
  findings.Set("detection_limit_mag", *std::min_element(limits.begin() + from, limits.end()));
  findings.Set("detection_limit_from_px", pixels[from]);
  findings.Set("detection_limit_from_arcsec", arcseconds[from]);
  findings.Warn(isClipped ? "the frames are clipped, so the detection limit is not to be trusted" : "");
}
} // namespace

double
BearingOf(Point direction)
{
  return std::fmod(std::arg(direction) * 180 / Pi + 360, 360);
}

void
NotePair(const PairMeasurement & measured,
         const StarFrames &      frames,
         const Orientation &     orientation,
         OpticsFindings &        findings)
{
  findings.Set("resolved", measured.secondary.has_value());
  const auto describe = [&](Point offset) {
    return Text(std::fixed,
                std::setprecision(1),
                std::abs(offset),
                " pixels at an image angle of ",
                std::lround(BearingOf(orientation.shown(offset))) % 180,
                " degrees");
  };
  if (measured.secondary)
  {
    NoteSecondary(*measured.secondary, frames.usesClipped, orientation, findings);
    findings.Set("third_star", !measured.furtherOffsets.empty());
    findings.Warn(frames.usesClipped
                    ? Text(frames.clipped.size(),
                           " of ",
                           frames.used.size(),
                           " frames are clipped, so there is no magnitude difference; record with less gain")
                    : "");
  }
  else
  {
    NoteLimits(measured, frames.usesClipped, orientation.sky.Scale() / OpticsUnits::arcsec, findings);
  }
  if (!measured.furtherOffsets.empty())
  {
    findings.Warn("there seems to be a third star, for further fringes stand for " +
                  describe(measured.furtherOffsets[0]) + ", either way; the numbers are those of the brightest two");
  }
  if (measured.unconfirmed)
  {
    findings.Warn("faint fringes stand for a companion " + describe(*measured.unconfirmed) +
                  ", either way, but the bispectrum does not confirm it; more frames or a `ReferenceStar` may");
  }
  findings.Set("elongation_px", std::abs(measured.smear));
  if (!measured.secondary && std::abs(measured.smear) > 0)
  {
    findings.Warn("the speckles are drawn out by " + describe(measured.smear) +
                  ": by dispersion, wind or shake, or by a companion that is too close to tell from those");
  }
  findings.Warn(measured.hasColouredNoise
                  ? "the noise beyond the cut-off is not white, so magnitudes may be off by more than their errors: "
                    "are the optics right, and the frames as they were recorded?"
                  : "");
}

void
NoteFrames(const StarFrames & frames, OpticsFindings & findings)
{
  const int count = frames.burst.Frames();
  findings.Set("frames", count);
  findings.Set("frames_used", frames.used.size());
  findings.Set("frames_clipped", frames.clipped.size());
  findings.Set("dropped_frames", frames.faulty);
  findings.Warn(
    frames.hasClippedSky
      ? "the sky is cut off at black, which biases magnitudes by more than their errors; raise the camera's offset"
      : "");
  if (!frames.faulty.empty())
  {
    findings.Warn(
      Text("left out ", frames.faulty.size(), " of ", count, " frames as blank, clouded or struck by a cosmic ray"));
  }
  if (!frames.clipped.empty() && !frames.usesClipped)
  {
    findings.Warn(Text("left out ", frames.clipped.size(), " of ", count, " frames as clipped"));
  }
}
} // namespace itk::optics::doublestar
