// SPDX-License-Identifier: Apache-2.0
#include "Measurement/detail/DoubleStar/FringePicture.h"

#include "Core/detail/Quantile.h"

namespace itk::optics::doublestar
{
Sketch
FringePicture(const PairMeasurement & measured, double cutoff, bool isBottomUp)
{
  const auto shown = [&](Point offset) { return isBottomUp ? std::conj(offset) : offset; };
  // A side that divides the sketch's own gives panels of one size.
  constexpr int panel = 640;
  const auto    placeOf = [&](Point offset, double reach) { return shown(offset) * (panel / 2.0 / reach); };
  const auto    sketchOf = [&](const StarMap & map, double reach, std::array<float, 2> range) {
    std::vector<float> values;
    StarMap(panel, panel).ForEach([&](Point at, float) { values.push_back(map.At(shown(at) * (2 * reach / panel))); });
    return Sketch(values.data(), panel, panel, range);
  };
  const double half = measured.power.width / 2.0;
  const double passed = half * std::min(2.2 * cutoff, 1.0);
  const float  top = std::max(Quantile(measured.fittedPower.values, 0.999), Quantile(measured.power.values, 0.995));
  Sketch       picture = sketchOf(measured.power, passed, { 0, top });
  picture.Append(sketchOf(measured.fittedPower, passed, { 0, top }));

  double farthest = measured.secondary ? std::abs(measured.secondary->offset) : half;
  for (const Point offset : measured.furtherOffsets)
  {
    farthest = std::max(farthest, std::abs(offset));
  }
  const double reach = std::min(1.5 * farthest + 6 / cutoff, half);
  const float  peak =
    std::max(Quantile(measured.autocorrelation.values, 1), -3 * Quantile(measured.autocorrelation.values, 0.001));
  Sketch lags = sketchOf(measured.autocorrelation, reach, { -peak / 4, peak });
  if (measured.secondary)
  {
    const double radius = std::max(std::abs(placeOf(1 / cutoff, reach)), 8.0);
    const Point  centre = placeOf(measured.secondary->offset, reach) + Point(panel, panel) / 2.0;
    lags.Ellipse({ centre.real(), centre.imag() }, { radius, radius }, 0, { 255, 160, 0 });
  }
  picture.Append(lags);
  return picture;
}
} // namespace itk::optics::doublestar
