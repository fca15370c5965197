// SPDX-License-Identifier: Apache-2.0
#include "Camera/detail/SampledPupil.h"

#include "Core/detail/FastLength.h"
#include "Core/detail/FftwSquare.h"

#include <numeric>

namespace itk::optics
{
namespace
{
/** What all bands share. A sample on an edge has the share of it that is open. */
struct PupilSamples
{
  int                 side;
  double              step;
  std::vector<float>  openness;
  std::vector<double> path;

  PupilSamples(const Host & host, const LensPupil & pupil, int across)
    : side(across + 2)
    , step(2.0 / across)
    , openness(static_cast<std::size_t>(side) * side)
    , path(openness.size())
  {
    std::vector<Complex> normals(pupil.blades);
    for (unsigned int blade = 0; blade < pupil.blades; ++blade)
    {
      normals[blade] = PhaseFactor(pupil.BladeNormal() / (2 * Pi) + static_cast<double>(blade) / pupil.blades);
    }
    const double apothem = pupil.Apothem();
    const auto   shareOf = [&](double inside) { return std::clamp(0.5 + inside / step, 0.0, 1.0); };
    host.parallelFor(side, [&](int row, int) {
      const double y = PlaceOf(row);
      for (int column = 0; column < side; ++column)
      {
        const double x = PlaceOf(column);
        const double radius = std::sqrt(x * x + y * y);
        double       inside = 1 - radius;
        for (const Complex & normal : normals)
        {
          inside = std::min(inside, apothem - x * normal.re - y * normal.im);
        }
        const double open = shareOf(inside) * (pupil.obstruction > 0 ? shareOf(radius - pupil.obstruction) : 1);
        openness[row * side + column] = static_cast<float>(open);
        path[row * side + column] = open > 0 ? pupil.wavefront(x, y) : 0;
      }
    });
  }

  double
  PlaceOf(int sample) const
  {
    return (sample - 0.5 * (side - 1)) * step;
  }
};

/** Leaves the OTF, times the open area and the square of `length`, at each shear. */
void
Autocorrelate(const PupilSamples &   samples,
              double                 curvature,
              double                 wavelength,
              const FftwSquare &     fft,
              int                    length,
              std::vector<Complex> & field)
{
  field.assign(static_cast<std::size_t>(length) * length, Complex{});
  for (int row = 0; row < samples.side; ++row)
  {
    for (int column = 0; column < samples.side; ++column)
    {
      const double square = std::pow(samples.PlaceOf(column), 2) + std::pow(samples.PlaceOf(row), 2);
      const int    at = row * samples.side + column;
      field[row * length + column] =
        PhaseFactor((samples.path[at] + curvature * square) / wavelength) * samples.openness[at];
    }
  }
  fft.Forward(field.data());
  std::transform(
    field.begin(), field.end(), field.begin(), [](const Complex & value) { return Complex{ Intensity(value), 0 }; });
  fft.Forward(field.data());
}

Complex
Interpolated(const std::vector<Complex> & field, int length, double x, double y)
{
  const Interpolant alongX = Interpolant::Lagrange(x + length);
  const Interpolant alongY = Interpolant::Lagrange(y + length);
  Complex           sum{};
  for (int j = 0; j < Interpolant::Nodes; ++j)
  {
    const Complex * row = &field[static_cast<std::size_t>((alongY.first + j) % length) * length];
    for (int i = 0, column = alongX.first % length; i < Interpolant::Nodes;
         ++i, column = column + 1 < length ? column + 1 : 0)
    {
      sum = sum + row[column] * (alongX.weights[i] * alongY.weights[j]);
    }
  }
  return sum;
}
} // namespace

std::vector<Complex>
AutocorrelatePupil(const Host & host, const PupilPlan & plan, int first, int count)
{
  const std::vector<float> wavelengths(plan.wavelengths.begin() + first, plan.wavelengths.begin() + first + count);
  std::vector<Complex>     values(plan.ValuesPerBand() * count);
  PolarOtf                 otf = plan.shape;
  otf.values = values.data();
  otf.wavelengths = wavelengths.data();

  const PupilSamples samples(host, plan.pupil, plan.samples);
  const auto         longest = std::max_element(wavelengths.begin(), wavelengths.end()) - wavelengths.begin();
  const double       farthest = otf.ShearOf(static_cast<int>(longest), otf.radii - 1) / samples.step;
  const int          length = FastLength(samples.side + static_cast<int>(farthest) + Interpolant::Nodes);
  const double       area = std::accumulate(samples.openness.begin(), samples.openness.end(), 0.0) * length * length;
  const FftwSquare   fft(length, *host.fftwLock);

  constexpr double mostBytes = 6e8;
  const int        teams = std::clamp(static_cast<int>(mostBytes / sizeof(Complex) / length / length), 1, host.workers);
  host.parallelFor(teams, [&](int team, int) {
    std::vector<Complex> field;
    for (int band = team; band < count; band += teams)
    {
      const double curvature = plan.pupil.Curvature(plan.focalShifts[first + band]);
      Autocorrelate(samples, curvature, plan.wavelengths[first + band], fft, length, field);
      field[0] = { static_cast<float>(area), 0 }; // without a shear, the edge's samples would count by their squares
      for (int row = 0; row < otf.Rows(); ++row)
      {
        const Complex direction = otf.DirectionOf(row);
        for (int radius = 0; radius < otf.radii; ++radius)
        {
          const double shear = otf.ShearOf(band, radius) / samples.step;
          otf.Band(band)[row * otf.radii + radius] =
            shear < plan.samples * (1 - 1e-6)
              ? Interpolated(field, length, shear * direction.re, shear * direction.im) * static_cast<float>(1 / area)
              : Complex{};
        }
      }
    }
  });
  return values;
}
} // namespace itk::optics
