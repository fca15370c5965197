// SPDX-License-Identifier: Apache-2.0
#include "Measurement/detail/DoubleStar/FringeSearch.h"

#include <numeric>

namespace itk::optics::doublestar
{
namespace
{
/** In units of the diffraction limit: nothing closer is taken for a companion. */
constexpr double ClosestPair = 0.6;

/** In standard deviations. It grows with the number of places within a separation, in those units, where chance could
 * have put a peak, and twice as fast as normal noise would need: far out, a few photons make the noise. */
double
ThresholdAt(double separation)
{
  return std::sqrt(12 + 4 * std::log(1 + 4 * Pi * separation * separation));
}

/** Whether an offset lies within the speckle itself, where a smear of an unusual shape leaves fringes too. */
bool
IsWithinSmear(Point offset, const FringeModel & model, const Aperture & aperture)
{
  const Point  smear = model.Smear(aperture);
  const Point  turned = offset * std::polar(1.0, -std::arg(smear));
  const double core = ClosestPair / aperture.cutoff;
  return std::hypot(turned.real() / std::hypot(core, 1.5 * std::abs(smear)), turned.imag() / core) < 1;
}

/** The model with a fringe at the best place of a map that is clear of the middle and of its own fringes. */
template <typename TScore>
FringeModel
WithPeak(const FringeModel & model, const StarMap & map, double cutoff, const TScore & score)
{
  const Point peak = map.Best([&](Point offset, float value) {
    double nearest = std::norm(offset);
    for (int fringe = 0; fringe < model.Fringes(); ++fringe)
    {
      nearest =
        std::min({ nearest, std::norm(offset - model.Offset(fringe)), std::norm(offset + model.Offset(fringe)) });
    }
    return nearest * cutoff * cutoff > 0.8 ? score(offset, value) : -INFINITY;
  });
  double      left = 1;
  for (int fringe = 0; fringe < model.Fringes(); ++fringe)
  {
    left -= std::abs(model.Visibility(fringe));
  }
  // On the edge a peak meets its mirror image. The fit has no slope there, and rounding would steer it.
  const bool isOnEdge = 2 * std::max(std::abs(peak.real()), std::abs(peak.imag())) >= map.width;
  return model.With(std::clamp<double>(map.At(peak), 0, 0.8 * std::max(left, 0.0)),
                    isOnEdge ? peak * (1 - 0.25 / std::abs(peak)) : peak);
}

/** A long top hat has dark fringes of its own, which a fit does not cross. So it starts again from longer ones. */
FringeFit
SmearedStar(const PowerSamples & data, const FringeModel & round)
{
  const FringeFit first(data, round);
  FringeFit       best = first;
  for (int step = 1; step <= 2 && std::abs(first.model.Smear(data.aperture)) * data.aperture.cutoff > 1; ++step)
  {
    FringeModel longer = first.model;
    longer.values[FringeModel::SmearAlongAxes] *= std::pow(1.6, step);
    longer.values[FringeModel::SmearAlongDiagonals] *= std::pow(1.6, step);
    longer.values[FringeModel::SmearShape] = 4;
    const FringeFit other(data, longer);
    best = other.cost < best.cost ? other : best;
  }
  return best;
}

/** A bright companion distorts the fit of a single star, and a close one hides in its smear. */
std::vector<FringeModel>
FirstGuesses(const Host & host, const PowerSamples & data, const FringeModel & round, const FringeModel & smeared)
{
  const double             cutoff = data.aperture.cutoff;
  std::vector<FringeModel> guesses{ WithPeak(
    round, ResidualVisibility(host, data, round), cutoff, [](Point, float value) { return value; }) };
  const Point              smear = smeared.Smear(data.aperture);
  const double             length = std::max(std::abs(smear) / std::sqrt(3), 1 / cutoff);
  guesses.push_back(
    round.With(std::min(std::norm(smear) / (length * length) / 2, 0.8), std::polar(length, std::arg(smear))));
  return guesses;
}
} // namespace

FringeSearch::FringeSearch(const Host & host, const StarSpectra & spectra, const PowerSamples & data)
  : round(data, FringeModel(data), FringeFit::Freedom::Round)
  , smeared(SmearedStar(data, round.model))
  , fit(smeared)
  , m_Data(data)
  , m_Residual(host, data, fit.model)
{
  const double        cutoff = data.aperture.cutoff;
  std::vector<double> significances;
  for (int fringe = 0; fringe + 1 < FringeModel::MostFringes; ++fringe)
  {
    auto guesses = fringe == 0 ? FirstGuesses(host, data, round.model, fit.model) : std::vector<FringeModel>();
    const FringeModel next = WithPeak(
      fit.model, m_Residual.visibility, cutoff, [&](Point offset, float) { return m_Residual.SignificanceAt(offset); });
    guesses.insert(guesses.end(), m_Residual.SignificanceAt(next.Offset(fringe)) > 3 ? 1 : 0, next);
    // The two fainter of three stars have fringes of their own.
    for (int sign = -1; fringe == 2 && sign <= 1; sign += 2)
    {
      guesses.push_back(fit.model.With(0, fit.model.Offset(0) + 1.0 * sign * fit.model.Offset(1)));
    }
    std::vector<std::optional<FringeFit>> fits(guesses.size());
    host.parallelFor(static_cast<int>(guesses.size()), [&](int i, int) { fits[i].emplace(data, guesses[i]); });
    const FringeFit * best = &fit;
    for (const auto & trial : fits)
    {
      best = trial && trial->cost < best->cost && trial->model.Visibility(fringe) > 0 ? &*trial : best;
    }
    if (best == &fit)
    {
      break;
    }
    // Neighbouring bins are not independent, so the cost is scaled to the scatter that the frames show.
    const Point  offset = best->model.Offset(fringe);
    const auto   spread = best->SpreadOf(FringeModel::PlaceOf(fringe));
    const double excess =
      std::max(m_Residual.variance.At(offset) / m_Residual.nominalVariance, std::pow(spread.error / spread.nominal, 2));
    fringesChange = fringesChange || (fringe == 0 && spread.step > best->model.Visibility(fringe) / 2);
    significances.push_back(std::sqrt(2 * (fit.cost - best->cost) / excess));
    if (!(significances.back() > ThresholdAt(std::abs(offset) * cutoff)))
    {
      break;
    }
    fit = *best;
    m_Residual = Correlogram(host, data, fit.model);
  }
  ChooseStars(spectra, significances);
}

void
FringeSearch::ChooseStars(const StarSpectra & spectra, const std::vector<double> & significances)
{
  std::vector<int> fringes(fit.model.Fringes());
  std::iota(fringes.begin(), fringes.end(), 0);
  std::sort(
    fringes.begin(), fringes.end(), [&](int a, int b) { return fit.model.Visibility(a) > fit.model.Visibility(b); });
  for (const int fringe : fringes)
  {
    const Point  offset = fit.model.Offset(fringe);
    const double visibility = fit.model.Visibility(fringe);
    const double separation = std::abs(offset) * m_Data.aperture.cutoff;
    const double misfit = m_Residual.Misfit(std::abs(offset));
    const double margin = significances[fringe] / misfit - ThresholdAt(separation);
    if (margin <= 0 || visibility <= 0 || IsWithinSmear(offset, fit.model, m_Data.aperture))
    {
      continue;
    }
    // Chance leaves faint fringes, and so do the optics close in, but neither a trace in the bispectrum's phase. There
    // a brighter companion's trace would pass for that of a third star.
    const bool isClose = separation < 2.5;
    const bool isConfirmed = isClose && !stars.empty() ? visibility > 0.2
                                                       : visibility > 0.5 || (!isClose && margin > 1.5) ||
                                                           std::abs(spectra.Asymmetry(offset)) > 3;
    if (isConfirmed)
    {
      stars.push_back({ fringe, significances[fringe] / misfit, misfit });
    }
    else if (stars.empty() && !unconfirmed)
    {
      unconfirmed = offset;
    }
  }
}

double
FringeSearch::PullOfSlope() const
{
  // A slope adds the derivative of the speckles' power to the fringes, a quarter of a turn out of step.
  constexpr int                                rings = 20;
  std::array<std::array<double, 3>, rings + 1> sums{}; // the count, the speckles' power, and all
  FringeModel::Gradient                        unused;
  for (const PowerSamples::Sample & sample : m_Data.samples)
  {
    const FringeModel::Power power = round.model.At(m_Data, sample, unused);
    auto &                   sum = sums[std::min(static_cast<int>(sample.radius * rings), rings)];
    sum = { sum[0] + 1, sum[1] + power.single, sum[2] + power.total };
  }
  double pull = 0;
  double stiffness = 1e-30;
  for (int ring = 1; ring < rings; ++ring)
  {
    const auto & inner = sums[ring - 1];
    const auto & outer = sums[ring];
    if (inner[0] > 0 && outer[0] > 0)
    {
      const double total = (inner[2] + outer[2]) / (inner[0] + outer[0]);
      const double share = (inner[1] + outer[1]) / (inner[2] + outer[2]);
      pull += ring * share * ring * (inner[1] / inner[0] - outer[1] / outer[0]) / total;
      stiffness += ring * std::pow(2 * Pi * share * m_Data.aperture.cutoff * ring / rings, 2);
    }
  }
  return pull / stiffness;
}

double
FringeSearch::LeastVisibility(double separation) const
{
  constexpr int directions = 4;
  const Point   smear = fit.model.Smear(m_Data.aperture);
  if (IsWithinSmear(std::polar(separation, std::arg(smear)), fit.model, m_Data.aperture))
  {
    return NAN;
  }
  double variance = 0;
  for (int direction = 0; direction < directions; ++direction)
  {
    const Point     offset = std::polar(separation, std::arg(smear) + Pi * direction / directions);
    const FringeFit trial(m_Data, fit.model.With(0, offset), FringeFit::Freedom::None);
    variance += std::pow(trial.SpreadOf(FringeModel::PlaceOf(fit.model.Fringes())).error, 2) / directions;
  }
  double least = ThresholdAt(separation * m_Data.aperture.cutoff) * m_Residual.Misfit(separation) * std::sqrt(variance);
  // Fringes that were not taken for a star's might be.
  for (int fringe = 0; fringe < fit.model.Fringes(); ++fringe)
  {
    const double octaves = std::log2(std::abs(fit.model.Offset(fringe)) / separation);
    least = std::max(least, std::abs(octaves) < 0.6 ? fit.model.Visibility(fringe) : 0);
  }
  return least;
}
} // namespace itk::optics::doublestar
