// SPDX-License-Identifier: Apache-2.0
#include "Camera/detail/SensorModel.h"

#include "Camera/detail/Spectra.h"
#include "Core/detail/Checks.h"

#include <algorithm>
#include <iomanip>

namespace itk::optics
{
namespace
{
using Filters = CameraEnums::ColourFilterArray;

/** Bells like those of a colour sensor behind its infrared filter. */
Tristimulus
UsualFilters(double wavelength)
{
  const auto bell = [&](double centre, double width) {
    return std::exp(-std::pow((wavelength / Nanometre - centre) / width, 2) / 2);
  };
  return { bell(605, 32), bell(535, 36), bell(460, 30) };
}

/** Or the identity, if the bands do not tell three colours apart. */
std::array<Tristimulus, 3>
InverseOf(const std::array<Tristimulus, 3> & matrix)
{
  const auto cofactor = [&](int row, int column) {
    const Tristimulus & first = matrix[(row + 1) % 3];
    const Tristimulus & second = matrix[(row + 2) % 3];
    return first[(column + 1) % 3] * second[(column + 2) % 3] - first[(column + 2) % 3] * second[(column + 1) % 3];
  };
  const double determinant =
    matrix[0][0] * cofactor(0, 0) + matrix[0][1] * cofactor(0, 1) + matrix[0][2] * cofactor(0, 2);
  std::array<Tristimulus, 3> inverse{};
  for (int i = 0; i < 9; ++i)
  {
    const double identity = i % 4 == 0 ? 1 : 0;
    inverse[i / 3][i % 3] = std::abs(determinant) > 1e-3 ? cofactor(i % 3, i / 3) / determinant : identity;
  }
  return inverse;
}
} // namespace

SensorModel::SensorModel(const SensorSettings &        settings,
                         const Cube &                  spectral,
                         const std::array<double, 2> & imagePitch,
                         const std::vector<double> &   wavelengths)
  : SensorSettings(settings)
  , image(spectral)
  , bands(wavelengths)
{
  Validate();
  LayOut(imagePitch);
  ChooseRange();
  constexpr double          squareMetre = 1e6;
  const std::vector<double> widths = BandWidths(wavelengths);
  responses = Efficiencies(wavelengths);
  for (std::size_t i = 0; i < 3 * responses.size(); ++i)
  {
    responses[i / 3][i % 3] *= widths[i / 3] * fillFactor * pitches[0] * pitches[1] / squareMetre;
  }
}

void
SensorModel::Validate() const
{
  RequireWithin("the sensor's pitch", pitch, 0, 1e3);
  RequireWithin("FillFactor", fillFactor, 1e-4, 1);
  RequireWithin("ExposureTime", exposureTime, 0, 1e7);
  RequireWithin("ReadNoise", readNoise, 0, 1e6);
  RequireWithin("DarkCurrent", darkCurrent, 0, 1e12);
  RequireWithin("FullWell", fullWell, 0, 1e10);
  RequireWithin("Gain", gain, 0, 1e6);
  RequireWithin("Bits", bits, 1, 24);
  RequireWithin("BlackLevel", blackLevel, -1, GreatestCount() - 1);
  RequireWithin("Exposure", stops, -40, 40);
  for (const double share : efficiency)
  {
    RequireWithin("QuantumEfficiency, a fraction,", share, 0, 1);
  }
}

void
SensorModel::LayOut(const std::array<double, 2> & imagePitch)
{
  static constexpr std::array<FilterPattern, 5> patterns{
    { { { 0, 0, 0, 0 } }, { { 0, 1, 1, 2 } }, { { 1, 0, 2, 1 } }, { { 1, 2, 0, 1 } }, { { 2, 1, 1, 0 } } }
  };
  pattern = patterns.at(static_cast<std::size_t>(filters));
  cells.size = { image.width, image.height };
  for (int axis = 0; axis < 2; ++axis)
  {
    pitches[axis] = pitch > 0 ? pitch : imagePitch[axis];
    const double step = pitches[axis] / imagePitch[axis];
    const double count = std::floor(cells.size[axis] / step + 1e-4);
    if (constexpr int most = 13000;
        count < (filters == Filters::None ? 1 : 2) || count > std::max(most, cells.size[axis]))
    {
      throw Error(Text(std::setprecision(4),
                       "the image is ",
                       cells.size[axis] * imagePitch[axis],
                       axis == 0 ? " mm wide" : " mm high",
                       ", which is ",
                       count,
                       " of the sensor's pixels; check their pitch"));
    }
    // The first pixel starts with a sample, so that pixels of a whole number of samples share none.
    const double margin = std::floor(std::max(cells.size[axis] - count * step, 0.0) / 2 + 1e-4);
    size[axis] = static_cast<int>(count);
    cells.first[axis] = static_cast<float>(margin + (step - 1) / 2);
    cells.step[axis] = static_cast<float>(step);
    cells.width[axis] = static_cast<float>(std::max(step * std::sqrt(fillFactor), 1.0));
  }
}

void
SensorModel::ChooseRange()
{
  constexpr double usualWell = 10000;
  constexpr double headroom = 5; // read noises below black
  const bool       hasGain = gain > 0;
  fullWell = fullWell > 0 || hasGain ? fullWell : usualWell;
  if (blackLevel < 0)
  {
    blackLevel =
      std::ceil(headroom * readNoise * (hasGain ? gain : GreatestCount() / (fullWell + headroom * readNoise)));
  }
  if (blackLevel >= GreatestCount())
  {
    throw Error(
      Text("the read noise alone fills all ", bits, " bits; check the gain, which is in counts per electron"));
  }
  gain = hasGain ? gain : (GreatestCount() - blackLevel) / fullWell;
  fullWell = fullWell > 0 ? fullWell : HUGE_VAL;
}

std::vector<Tristimulus>
SensorModel::Efficiencies(const std::vector<double> & wavelengths) const
{
  const bool        hasNodes = !efficiencyWavelengths.empty();
  const std::size_t nodes = hasNodes ? efficiencyWavelengths.size() : wavelengths.size();
  const bool        isEven = efficiency.size() == 1;
  const bool        hasChannels = efficiency.size() == 3 * nodes;
  if (!isEven && efficiency.size() != nodes && !hasChannels)
  {
    throw Error(Text("QuantumEfficiency has ",
                     efficiency.size(),
                     " values; it takes 1, or ",
                     nodes,
                     hasNodes ? " for its wavelengths" : " for the bands",
                     ", or three times as many for red, green and blue"));
  }
  if (hasChannels && filters == Filters::None)
  {
    throw Error("QuantumEfficiency has curves for red, green and blue, but the sensor has no colour filter array");
  }
  RequireRising(efficiencyWavelengths, "the wavelengths of the quantum efficiency");
  const std::vector<Blend> blends =
    hasNodes && !isEven ? LocateBands(efficiencyWavelengths, wavelengths, holdsEnds, "the sensor's quantum efficiency")
                        : std::vector<Blend>();
  std::vector<Tristimulus> shares(wavelengths.size(), { 1, 1, 1 });
  for (std::size_t band = 0; band < shares.size(); ++band)
  {
    const Blend blend = blends.empty() ? Blend{ isEven ? 0 : static_cast<int>(band), 0 } : blends[band];
    shares[band] = filters == Filters::None || hasChannels ? shares[band] : UsualFilters(wavelengths[band]);
    for (std::size_t channel = 0; channel < 3; ++channel)
    {
      shares[band][channel] *= Blended(&efficiency[hasChannels ? channel * nodes : 0], blend);
    }
  }
  return shares;
}

Develop
SensorModel::Development(const std::vector<Tristimulus> & primaries) const
{
  // What each channel makes of each of sRGB's primaries. Their sum is daylight.
  std::array<Tristimulus, 3> seen{};
  Tristimulus                white{};
  for (std::size_t band = 0; band < primaries.size(); ++band)
  {
    for (int i = 0; i < 9; ++i)
    {
      seen[i / 3][i % 3] += responses[band][i / 3] * primaries[band][i % 3];
      white[i / 3] += responses[band][i / 3] * primaries[band][i % 3];
    }
  }
  Develop develop{ nullptr, size, pattern, filters != Filters::None, static_cast<float>(blackLevel), {}, {}, nullptr };
  const double strongest = *std::max_element(white.begin(), white.end());
  for (int channel = 0; channel < 3; ++channel)
  {
    const bool sees = white[channel] > 1e-3 * strongest;
    develop.balance[channel] = static_cast<float>((sees ? strongest / white[channel] : 1) / (Saturation() * gain));
    for (double & share : seen[channel])
    {
      share = sees ? share / white[channel] : 0;
    }
  }
  const auto inverse = InverseOf(seen);
  for (int i = 0; i < 9; ++i)
  {
    develop.matrix[i / 3][i % 3] = static_cast<float>(inverse[i / 3][i % 3] * std::exp2(stops));
  }
  return develop;
}
} // namespace itk::optics
