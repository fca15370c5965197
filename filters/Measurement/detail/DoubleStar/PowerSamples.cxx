// SPDX-License-Identifier: Apache-2.0
#include "Measurement/detail/DoubleStar/PowerSamples.h"

#include "Core/detail/Quantile.h"
#include "Speckle/detail/SeeingModel.h"

#include <numeric>

namespace itk::optics::doublestar
{
namespace
{
/** The power of the taper's spectrum at each frequency from zero, over that at the first after zero. */
std::vector<double>
LeakageOf(int side, int frameSize)
{
  const Cutout        cutout(side, frameSize, 0);
  std::vector<double> leakage(side / 2 + 1);
  for (std::size_t k = 0; k < leakage.size(); ++k)
  {
    Point sum;
    for (int x = 0; x < cutout.length; ++x)
    {
      sum += std::polar(cutout.Weight(x), 2 * Pi * static_cast<double>(k) * x / side);
    }
    leakage[k] = std::norm(sum);
  }
  std::for_each(leakage.begin(), leakage.end(), [first = leakage[1]](double & value) { value /= first; });
  return leakage;
}

double
PixelLoss(double frequency)
{
  return 2 * std::log(std::sin(Pi * frequency) / (Pi * frequency));
}

void
AddWaves(Point frequency, const Aperture & aperture, double lowest, std::vector<PowerSamples::Wave> & waves)
{
  const double fold = frequency.imag() > 0 ? -1 : 1;
  for (const Point shift : { Point(), Point(-1, 0), Point(0, fold), Point(-1, fold) })
  {
    const Point  wave = frequency + shift;
    const double radius = std::abs(wave) / aperture.cutoff;
    if (radius < 1)
    {
      const double place = std::max(radius - lowest, 0.0) / (1 - lowest) * (PowerSamples::Knots - 1);
      waves.push_back({ wave,
                        SeeingModel::TelescopeTransfer(radius, aperture.obstruction),
                        PixelLoss(wave.real()) + PixelLoss(wave.imag()),
                        static_cast<int>(place),
                        place - std::floor(place) });
    }
  }
}
} // namespace

PowerSamples::PowerSamples(const StarSpectra & spectra, const Aperture & optics, double seeingWidth)
  : aperture(optics)
  , plane(spectra.plane)
  , weight(static_cast<double>(spectra.frameCount) / std::max(std::pow(plane.side / seeingWidth / 2, 2), 1.0))
{
  const double             lowest = std::clamp(1.5 / seeingWidth / aperture.cutoff, 0.1, 0.2);
  const std::vector<float> power = spectra.power.Total();
  const std::array leakage{ LeakageOf(plane.side, spectra.frameSize[0]), LeakageOf(plane.side, spectra.frameSize[1]) };
  std::vector<double> passed;
  for (int bin = 0; bin < plane.Bins(); ++bin)
  {
    const auto [x, y] = plane.FrequencyOf(bin);
    if (const double radius = std::abs(spectra.FrequencyOf(bin)) / aperture.cutoff;
        x % (plane.side / 2) != 0 && y % (plane.side / 2) != 0 && radius >= lowest)
    {
      const std::size_t first = waves.size();
      AddWaves(spectra.FrequencyOf(bin), aperture, lowest, waves);
      samples.push_back({ bin, radius, power[bin], { leakage[0][x], leakage[1][std::abs(y)] }, first, waves.size() });
      passed.insert(passed.end(), radius < 1 ? 1 : 0, power[bin]);
    }
  }
  std::sort(samples.begin(), samples.end(), [](const auto & a, const auto & b) {
    return std::pair(a.radius, a.bin) < std::pair(b.radius, b.bin);
  });

  // A pedestal keeps the faintest bins of a burst without noise from counting for more than the model deserves.
  constexpr double pedestal = 0.003;
  const double     unit = std::max(Median(passed), 1e-30);
  std::for_each(
    samples.begin(), samples.end(), [&](Sample & sample) { sample.power = sample.power / unit + pedestal; });
  for (const auto & run : spectra.power.Deviations())
  {
    auto & own = deviations.emplace_back(samples.size());
    std::transform(samples.begin(), samples.end(), own.begin(), [&](const Sample & sample) {
      return static_cast<float>(run[sample.bin] / unit);
    });
  }
  const std::size_t tenth = samples.size() / 10;
  std::for_each_n(
    samples.rbegin(), tenth, [&](const Sample & one) { floor += one.power / static_cast<double>(tenth); });
}

std::array<double, 2>
PowerSamples::ExcessWithin(double inner, double outer) const
{
  const std::size_t   tenth = samples.size() / 10;
  const auto          isWithin = [&](const Sample & sample) { return sample.radius >= inner && sample.radius < outer; };
  const auto          count = static_cast<double>(std::count_if(samples.begin(), samples.end(), isWithin));
  std::vector<double> weights(samples.size());
  double              excess = 0;
  for (std::size_t i = 0; i < samples.size() && count > 0; ++i)
  {
    weights[i] =
      (isWithin(samples[i]) ? 1 / count : 0) - (i + tenth >= samples.size() ? 1 / static_cast<double>(tenth) : 0);
    excess += weights[i] * samples[i].power;
  }
  return { excess, std::sqrt(VarianceOf(deviations, weights)) };
}
} // namespace itk::optics::doublestar
