// SPDX-License-Identifier: Apache-2.0
#include "Measurement/detail/DoubleStar/Correlogram.h"

#include "Core/detail/FftwSquare.h"
#include "Core/detail/Quantile.h"

namespace itk::optics::doublestar
{
namespace
{
/** Takes differences of power to the visibilities of the fringes that would explain them. */
class MatchedFilter
{
public:
  MatchedFilter(const Host & host, const PowerSamples & data, const FringeModel & model)
    : m_Data(data)
    , m_Fft(data.plane.side, *host.fftwLock)
  {
    FringeModel::Gradient unused;
    for (const PowerSamples::Sample & sample : data.samples)
    {
      powers.push_back(model.At(data, sample, unused));
      information += std::pow(powers.back().single / powers.back().total, 2) / 2;
    }
  }

  /** differenceOf(i) is that of a sample. With `levelsRings`, what a whole ring has in common is left out, as the
   * seeing's doing. */
  template <typename TDifference>
  StarMap
  operator()(const TDifference & differenceOf, bool levelsRings) const
  {
    const int  side = m_Data.plane.side;
    const auto ringOf = [&](std::size_t i) {
      return std::lround(m_Data.samples[i].radius * std::min(m_Data.aperture.cutoff * side, 32.0));
    };
    std::vector<Complex> spectrum(m_Data.plane.Bins());
    for (std::size_t first = 0, end = 0; first < powers.size(); first = end)
    {
      double sum = 0;
      for (; end < powers.size() && ringOf(end) == ringOf(first); ++end)
      {
        sum += levelsRings ? differenceOf(end) / powers[end].total : 0;
      }
      for (std::size_t i = first; i < end; ++i)
      {
        const double relative = differenceOf(i) / powers[i].total - sum / static_cast<double>(end - first);
        const Place  place = m_Data.plane.FrequencyOf(m_Data.samples[i].bin);
        const int    centring = (place.x + place.y) % 2 == 0 ? 1 : -1;
        spectrum[m_Data.samples[i].bin].re =
          static_cast<float>(centring * relative * powers[i].single / powers[i].total / (2 * information));
      }
    }
    StarMap map(side, side);
    m_Fft.Inverse(spectrum.data(), map.values.data());
    return map;
  }

  StarMap
  OfResidual() const
  {
    return (*this)([&](std::size_t i) { return m_Data.samples[i].power - powers[i].total; }, false);
  }

  std::vector<FringeModel::Power> powers;
  double                          information{ 1e-30 };

private:
  const PowerSamples & m_Data;
  FftwSquare           m_Fft;
};
} // namespace

StarMap
ResidualVisibility(const Host & host, const PowerSamples & data, const FringeModel & model)
{
  return MatchedFilter(host, data, model).OfResidual();
}

Correlogram::Correlogram(const Host & host, const PowerSamples & data, const FringeModel & model)
  : variance(data.plane.side, data.plane.side)
  , m_Resolution(1 / data.aperture.cutoff)
{
  const MatchedFilter filter(host, data, model);
  visibility = filter.OfResidual();
  nominalVariance = 1 / (data.weight * filter.information);
  for (const auto * runs : { &data.deviations, &data.referenceDeviations })
  {
    const auto count = static_cast<float>(runs->size());
    for (const auto & run : *runs)
    {
      const StarMap map =
        filter([&](std::size_t i) { return run[i] * (runs == &data.deviations ? 1 : filter.powers[i].stars); }, true);
      std::transform(map.values.begin(),
                     map.values.end(),
                     variance.values.begin(),
                     variance.values.begin(),
                     [&](float own, float sum) { return sum + own * own * count / (count - 1); });
    }
  }
  variance = variance.Smoothed(static_cast<int>(std::ceil(1.5 * m_Resolution)));
}

double
Correlogram::Misfit(double separation) const
{
  std::vector<double> ring;
  visibility.ForEach([&](Point offset, float) {
    if (std::abs(std::abs(offset) - separation) < 2 * m_Resolution)
    {
      ring.push_back(std::abs(SignificanceAt(offset)));
    }
  });
  const double scatter = Median(ring) / 0.6745;
  return scatter > 1.5 ? scatter : 1;
}
} // namespace itk::optics::doublestar
