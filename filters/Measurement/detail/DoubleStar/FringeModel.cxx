// SPDX-License-Identifier: Apache-2.0
#include "Measurement/detail/DoubleStar/FringeModel.h"

namespace itk::optics::doublestar
{
FringeModel::FringeModel(const PowerSamples & data)
  : values(FirstFringe, 0.0)
{
  std::array<std::array<double, 2>, PowerSamples::Knots> sums{};
  for (const PowerSamples::Sample & sample : data.samples)
  {
    if (sample.endWave > sample.firstWave)
    {
      const PowerSamples::Wave & wave = data.waves[sample.firstWave];
      auto &                     sum = sums[wave.knot + std::lround(wave.beyondKnot)];
      sum = { sum[0] + std::max(sample.power - data.floor, 0.02 * data.floor), sum[1] + wave.transfer };
    }
  }
  for (int knot = 0; knot < PowerSamples::Knots; ++knot)
  {
    const double before = knot > 0 ? values[knot - 1] : INFINITY;
    const double own = sums[knot][1] > 0 ? std::min(std::log(sums[knot][0] / sums[knot][1]), before + 0.5) : before;
    values[knot] = std::isfinite(own) ? own : 2;
  }
  values[Noise] = data.floor;
}

FringeModel::Power
FringeModel::At(const PowerSamples & data, const PowerSamples::Sample & sample, Gradient & gradient) const
{
  gradient.fill(0);
  gradient[Noise] = 1;
  gradient[RowNoise] = sample.banding[0];
  gradient[ColumnNoise] = sample.banding[1];
  Power power{};
  for (std::size_t i = sample.firstWave; i < sample.endWave; ++i)
  {
    const PowerSamples::Wave & wave = data.waves[i];

    // The smear is exp(-(1 - k) q) sinc^2(sqrt(3 k q)), where q goes as the square of the frequency along it.
    const Point  smear(values[SmearAlongAxes], values[SmearAlongDiagonals]);
    const Point  square = wave.frequency * wave.frequency / std::pow(data.aperture.cutoff, 2);
    const double size = std::sqrt(std::norm(smear) + 1e-12);
    const double radial = std::sqrt(std::norm(square));
    const double q = size * radial + Dot(smear, square);
    const double k = 0.5 + 0.5 * values[SmearShape] / std::sqrt(1 + values[SmearShape] * values[SmearShape]);
    const double z = 3 * k * q;
    const double root = std::sqrt(std::max(z, 1e-4));
    const double hat = z < 1e-4 ? 1 - z / 3 : std::pow(std::sin(root), 2) / z;
    const double hatSlope = z < 1e-4 ? -1.0 / 3 : (std::sin(root) * std::cos(root) / root - hat) / z;

    const double profile = values[wave.knot] + wave.beyondKnot * (values[wave.knot + 1] - values[wave.knot]);
    const double smooth =
      sample.reference * wave.transfer * std::exp(profile + (0.5 + values[PixelFill]) * wave.pixel - (1 - k) * q);
    const double single = smooth * hat;
    double       fringes = 1;
    for (int fringe = 0; fringe < Fringes(); ++fringe)
    {
      const Complex turn = PhaseFactor(Dot(wave.frequency, Offset(fringe)));
      const double  slope = -2 * Pi * single * Visibility(fringe) * turn.im;
      fringes += Visibility(fringe) * turn.re;
      gradient[PlaceOf(fringe)] += single * turn.re;
      gradient[PlaceOf(fringe) + 1] += slope * wave.frequency.real();
      gradient[PlaceOf(fringe) + 2] += slope * wave.frequency.imag();
    }
    const double stars = single * fringes;
    const Point  bySmear = smooth * fringes * (3 * k * hatSlope - (1 - k) * hat) * (smear / size * radial + square);
    gradient[wave.knot] += stars * (1 - wave.beyondKnot);
    gradient[wave.knot + 1] += stars * wave.beyondKnot;
    gradient[SmearAlongAxes] += bySmear.real();
    gradient[SmearAlongDiagonals] += bySmear.imag();
    gradient[SmearShape] += smooth * fringes * q * (hat + 3 * hatSlope) * 4 * k * (1 - k) * std::sqrt(k * (1 - k));
    gradient[PixelFill] += stars * wave.pixel;
    power.single += single;
    power.stars += stars;
  }
  power.total =
    power.stars + values[Noise] + values[RowNoise] * sample.banding[0] + values[ColumnNoise] * sample.banding[1];
  return power;
}

FringeModel
FringeModel::With(double visibility, Point offset) const
{
  FringeModel more = *this;
  more.values.set_size(values.size() + 3);
  more.values.update(values);
  more.values.update(vnl_vector<double>(std::array{ visibility, offset.real(), offset.imag() }.data(), 3),
                     values.size());
  return more;
}

Point
FringeModel::Smear(const Aperture & aperture) const
{
  return std::sqrt(6.0 * Point(values[SmearAlongAxes], values[SmearAlongDiagonals])) / (Pi * aperture.cutoff);
}
} // namespace itk::optics::doublestar
