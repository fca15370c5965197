// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsPairMeasurement_h
#define itkOpticsPairMeasurement_h

#include "Measurement/detail/DoubleStar/PowerSamples.h"

#include <map>
#include <optional>

namespace itk::optics::doublestar
{
/** The fainter star of a pair, seen from the brighter. Errors are standard deviations. */
struct Secondary
{
  Point  offset;
  double errorAlong{};
  double errorAcross{};
  double magnitudes{}; ///< NaN among more than three stars
  double magnitudeError{};
  double significance{};
  double quadrantSignificance{};
  double keptPower{}; ///< the share of its fringes that the frames' edges leave
};

/** What the spectra of one size of cutout show. */
struct PairMeasurement
{
  std::optional<Secondary> secondary;
  std::optional<Point>     unconfirmed;    ///< of a stronger fringe that may be the optics'
  std::vector<Point>       furtherOffsets; ///< of further fringes, either way round
  std::map<double, double> limits;         ///< in magnitudes, by separation, if there is no companion
  Point                    smear;          ///< zero unless it is significant
  bool                     hasColouredNoise{};
  bool                     hasSpeckles{};
  bool                     fringesChange{}; ///< in the course of the burst, as from one target to another
  StarMap                  power;       ///< without the noise, over a round single star's; no frequency in the middle
  StarMap                  fittedPower; ///< likewise
  StarMap                  autocorrelation; ///< without that star's central peak
};

/** The side of the widest cutout. */
int
WidestSide(std::size_t width, std::size_t height);

/** Measures the whole field, and a cutout round the star too where that leaves out much noise. Returns the better one,
 * and then the whole field's autocorrelation. `reference` may be null. Throws an Error if it is no single star. */
std::pair<PairMeasurement, StarMap>
MeasurePair(const Host & host, const StarFrames & frames, const StarFrames * reference, const Aperture & aperture);
} // namespace itk::optics::doublestar

#endif
