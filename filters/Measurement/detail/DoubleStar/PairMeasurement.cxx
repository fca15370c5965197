// SPDX-License-Identifier: Apache-2.0
#include "Measurement/detail/DoubleStar/PairMeasurement.h"

#include "Core/detail/Error.h"
#include "Core/detail/FastLength.h"
#include "Measurement/detail/DoubleStar/FringeSearch.h"
#include "Measurement/detail/DoubleStar/PairPhotometry.h"

namespace itk::optics::doublestar
{
namespace
{
/** A burst with its long exposure. */
struct Target
{
  explicit Target(const StarFrames & star)
    : frames(star)
    , disc(star, WidestSide(star.burst.pixels.width, star.burst.height))
  {}

  const StarFrames & frames;
  SeeingDisc         disc;
};

bool
HasSpeckles(const PowerSamples & data)
{
  const auto [excess, error] = data.ExcessWithin(0, 0.5);
  return excess > 5 * error && excess > 0.01 * data.floor;
}

/** Gives the samples what a single star's spectrum has beyond its smooth fit: the marks of spiders and aberrations. */
void
TakeReference(const Host & host, const Target & reference, double seeingWidth, PowerSamples & data)
{
  const StarSpectra  spectra(host, reference.frames, reference.disc, data.plane.side, data.aperture.cutoff);
  const PowerSamples own(spectra, data.aperture, seeingWidth);
  if (!HasSpeckles(own))
  {
    throw Error("the reference star shows no speckles");
  }
  const FringeSearch search(host, spectra, own);
  // What the optics do may look like a faint companion, but not like one that the bispectrum shows.
  for (const FringeSearch::Star & star : search.stars)
  {
    if (const Point offset = search.fit.model.Offset(star.fringe);
        search.fit.model.Visibility(star.fringe) > 0.5 || std::abs(spectra.Asymmetry(offset)) > 4)
    {
      throw Error(
        Text("the reference star is double itself, with a companion ", std::lround(std::abs(offset)), " pixels away"));
    }
  }
  FringeModel::Gradient unused;
  data.referenceDeviations = own.deviations;
  for (std::size_t i = 0; i < own.samples.size(); ++i)
  {
    data.samples[i].reference = own.samples[i].power / search.smeared.model.At(own, own.samples[i], unused).total;
    for (auto & run : data.referenceDeviations)
    {
      run[i] /= static_cast<float>(own.samples[i].power);
    }
  }
}

/** By how much the noise just beyond the cut-off differs from that farther out, if by more than chance. */
double
NoiseStepOf(const PowerSamples & data)
{
  const auto [step, error] = data.ExcessWithin(1.05, (1.05 + data.samples.back().radius) / 2);
  return data.samples.back().radius > 1.2 && std::abs(step) > 4 * error ? step : 0;
}

Secondary
SecondaryOf(const Target & target, const StarSpectra & spectra, const FringeSearch & search, double noiseStep)
{
  const auto & [fringe, significance, misfit] = search.stars[0];
  const FringeModel & model = search.fit.model;
  const int           place = FringeModel::PlaceOf(fringe);
  const double        visibility = model.Visibility(fringe);
  const double        ratio = KeptPower().RatioOf(visibility);
  const double        asymmetry = spectra.Asymmetry(model.Offset(fringe));

  Secondary  found;
  const auto enough = std::max(static_cast<double>(spectra.frameCount) * std::pow(20 / significance, 2), 64.0);
  found.offset =
    spectra.Unfolded(model.Offset(fringe), static_cast<std::size_t>(enough)) * (asymmetry < 0 ? -1.0 : 1.0);
  found.significance = significance;
  found.quadrantSignificance = std::abs(asymmetry);
  const auto errorOf = [&, misfit = misfit](const FringeFit::Spread & spread) {
    return std::hypot(misfit * spread.error, noiseStep * spread.byNoise);
  };

  // The frames' edges pull the peak inward. Half of each correction for them counts as its error.
  KeptPower   kept = KeptPowerOf(target.frames, target.disc, spectra.plane.side, found.offset, ratio);
  const Point pull = search.PullOfSlope() * kept.slope;
  const Point along = found.offset / std::abs(found.offset);
  const auto  errorAlong = [&](Point direction) {
    return std::hypot(errorOf(search.fit.SpreadOf(place + 1, direction)), Dot(pull, direction) / 2);
  };
  found.offset -= pull;
  found.errorAlong = errorAlong(along);
  found.errorAcross = errorAlong(along * Point(0, 1));

  // A third star's light is in the central peak too. Its ratio to the companion is that of their fringes.
  const double third = search.stars.size() > 1 ? std::pow(model.Visibility(search.stars[1].fringe) / visibility, 2) : 0;
  found.keptPower = kept.both;
  const auto withThird = [&](KeptPower power) {
    power.companion += third * power.primary;
    return power;
  };
  kept = withThird(kept);
  found.magnitudes = kept.MagnitudesOf(visibility);
  // No pair has a visibility above 1.
  const double error = std::max(errorOf(search.fit.SpreadOf(place)), visibility - 1);
  const double ofFit =
    std::max(kept.MagnitudesOf(std::max(std::min(visibility, 1.0) - error, visibility / 10)) - found.magnitudes,
             found.magnitudes - kept.MagnitudesOf(visibility + error));
  found.magnitudeError = std::hypot(ofFit, (withThird({}).MagnitudesOf(visibility) - found.magnitudes) / 2);
  // Beside a third star, a brighter companion could have the same fringes.
  const double other = 2.5 * std::log10(1 + third) - found.magnitudes;
  found.magnitudeError =
    std::hypot(found.magnitudeError, third > 0 && other > -0.1 ? found.magnitudes - std::max(other, 0.0) : 0);
  // Three stars have three fringes. More stars have more than are fitted.
  if (search.stars.size() > 3 && model.Visibility(search.stars[3].fringe) > 0.05)
  {
    found.magnitudes = found.magnitudeError = NAN;
  }
  return found;
}

/** Fills the measurement's three maps. */
void
Depict(const Host & host, const PowerSamples & data, const FringeSearch & search, PairMeasurement & measured)
{
  const int side = data.plane.side;
  measured.power = StarMap(side, side);
  std::fill(measured.power.values.begin(), measured.power.values.end(), NAN);
  measured.fittedPower = measured.power;
  FringeModel bare = search.fit.model;
  bare.values = bare.values.extract(FringeModel::FirstFringe);
  FringeModel::Gradient unused;
  for (const PowerSamples::Sample & sample : data.samples)
  {
    const FringeModel::Power fitted = search.fit.model.At(data, sample, unused);
    const double             noise = fitted.total - fitted.stars;
    const double             single = search.round.model.At(data, sample, unused).total;
    const auto [x, y] = data.plane.FrequencyOf(sample.bin);
    for (const int sign : { -1, 1 })
    {
      measured.power(side / 2 + sign * x, side / 2 + sign * y) = static_cast<float>((sample.power - noise) / single);
      measured.fittedPower(side / 2 + sign * x, side / 2 + sign * y) = static_cast<float>(fitted.stars / single);
    }
  }
  measured.autocorrelation = ResidualVisibility(host, data, bare);
}

PairMeasurement
MeasureWithin(const Host & host, const Target & target, const Target * reference, const Aperture & aperture, int side)
{
  const StarSpectra spectra(host, target.frames, target.disc, side, aperture.cutoff);
  PowerSamples      data(spectra, aperture, target.disc.width);
  PairMeasurement   measured;
  measured.autocorrelation = StarMap(side, side);
  measured.hasSpeckles = HasSpeckles(data);
  if (!measured.hasSpeckles)
  {
    return measured;
  }
  if (reference)
  {
    TakeReference(host, *reference, target.disc.width, data);
  }
  const FringeSearch search(host, spectra, data);
  const double       noiseStep = NoiseStepOf(data);
  measured.unconfirmed = search.unconfirmed;
  measured.fringesChange = search.fringesChange;
  measured.hasColouredNoise = std::abs(noiseStep) > 0.1 * data.floor;
  for (std::size_t i = 1; i < search.stars.size(); ++i)
  {
    measured.furtherOffsets.push_back(search.fit.model.Offset(search.stars[i].fringe));
  }
  if (!search.stars.empty())
  {
    measured.secondary = SecondaryOf(target, spectra, search, noiseStep);
  }
  for (int widths = 1; search.stars.empty() && widths <= std::max(aperture.cutoff * side / 3, 2.0); widths *= 2)
  {
    const double separation = widths / aperture.cutoff;
    const double least = search.LeastVisibility(separation);
    measured.limits[separation] = least < 1 ? KeptPower().MagnitudesOf(least) : NAN;
  }
  const FringeFit & fit = search.stars.empty() ? search.smeared : search.fit;
  const Point smear(fit.model.values[FringeModel::SmearAlongAxes], fit.model.values[FringeModel::SmearAlongDiagonals]);
  if (std::abs(smear) > 5 * fit.SpreadOf(FringeModel::SmearAlongAxes, std::polar(1.0, std::arg(smear))).error)
  {
    measured.smear = fit.model.Smear(aperture);
  }
  Depict(host, data, search, measured);
  return measured;
}

/** Whether the small cutout, which has less of the sky's noise and less of the star's light, tells clearly more. */
bool
IsBetter(const PairMeasurement & close, const PairMeasurement & whole)
{
  if (close.secondary && whole.secondary)
  {
    return close.secondary->significance > 1.3 * whole.secondary->significance;
  }
  return !whole.secondary && (close.secondary || !whole.hasSpeckles);
}
} // namespace

int
WidestSide(std::size_t width, std::size_t height)
{
  return FastLength(static_cast<int>(std::min<std::size_t>(std::max(width, height), 512)));
}

std::pair<PairMeasurement, StarMap>
MeasurePair(const Host & host, const StarFrames & frames, const StarFrames * reference, const Aperture & aperture)
{
  const Target          target(frames);
  std::optional<Target> single;
  if (reference)
  {
    single.emplace(*reference);
  }
  const auto measure = [&](int side) {
    return MeasureWithin(host, target, single ? &*single : nullptr, aperture, side);
  };
  const int widest = WidestSide(frames.burst.pixels.width, frames.burst.height);
  const int side = FastLength(
    std::max(static_cast<int>(std::max(3.5 * target.disc.width, 10 / aperture.cutoff)), StarFrames::LeastSide));
  PairMeasurement whole = measure(widest);
  const StarMap   autocorrelation = whole.autocorrelation;
  if (const Point offset = whole.secondary ? whole.secondary->offset : 0; std::abs(offset) > side / 4.0)
  {
    // The two peaks of a pair that spans half of the square meet at its edge, and a wider one parts them.
    const auto needed =
      static_cast<int>(2 * (std::max(std::abs(offset.real()), std::abs(offset.imag())) + 4 / aperture.cutoff));
    return { needed > widest ? measure(FastLength(needed)) : whole, autocorrelation };
  }
  if (2 * side > widest)
  {
    return { whole, autocorrelation };
  }
  PairMeasurement close = measure(side);
  for (auto & [separation, limit] : whole.limits)
  {
    limit = close.limits.count(separation) > 0 ? std::fmax(limit, close.limits.at(separation)) : limit;
  }
  if (whole.secondary && close.furtherOffsets.empty())
  {
    close.furtherOffsets = whole.furtherOffsets;
  }
  return { IsBetter(close, whole) ? close : whole, autocorrelation };
}
} // namespace itk::optics::doublestar
