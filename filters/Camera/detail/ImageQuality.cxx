// SPDX-License-Identifier: Apache-2.0
#include "Camera/detail/ImageQuality.h"

#include <complex>

namespace itk::optics
{
namespace
{
using Wide = std::complex<double>;
using Place = std::array<double, 2>;

Wide
Widened(const Complex & value)
{
  return { value.re, value.im };
}

/** An OTF along one axis, in steps so small that straight lines join them. */
struct OtfLine
{
  OtfLine(ResponseSampler & sampler, const LensResponse & response, int axis, double highest)
  {
    const int     steps = static_cast<int>(std::clamp(24 * highest * response.Width(), 4096.0, 1e6));
    FrequencyGrid grid{ { 1, 1 }, { 1 / highest, 1 / highest } };
    grid.length[axis] = 2 * steps;
    grid.pitch[axis] = 0.5 / highest;
    step = highest / steps;
    values = sampler.Otf(response, grid);
  }

  double
  Modulus(double frequency) const
  {
    const auto   first = static_cast<std::size_t>(frequency / step);
    const double share = frequency / step - static_cast<double>(first);
    return std::abs((1 - share) * Widened(values[first]) + share * Widened(values[first + 1]));
  }

  double
  Centroid() const
  {
    return -std::arg(Widened(values[1])) / (2 * Pi * step);
  }

  double               step;
  std::vector<Complex> values;
};

/** Sums over the half plane of an OTF, which give its PSF anywhere and without a grid. */
class OtfPlane
{
public:
  OtfPlane(const std::vector<Complex> & values, const PsfGrid & grid)
    : m_Values(values)
    , m_Side(grid.side)
    , m_Step(1 / (grid.side * grid.spacing))
  {}

  /** Calls visit(kx, ky, term) for the terms of the PSF at a place, per square millimetre. */
  template <typename TVisit>
  void
  ForEachTerm(const Place & place, const TVisit & visit) const
  {
    const int            half = m_Side / 2;
    std::vector<Complex> waves(half);
    for (int kx = 0; kx < half; ++kx)
    {
      waves[kx] = PhaseFactor(kx * m_Step * place[0]) * static_cast<float>((kx == 0 ? 1 : 2) * m_Step * m_Step);
    }
    for (int ky = 1 - half; ky < half; ++ky)
    {
      const Complex * row = &m_Values[static_cast<std::size_t>((ky + m_Side) % m_Side) * (half + 1)];
      const Complex   wave = PhaseFactor(ky * m_Step * place[1]);
      for (int kx = 0; kx < half; ++kx)
      {
        visit(kx, ky, (row[kx] * waves[kx] * wave).re);
      }
    }
  }

  double
  PsfAt(const Place & place) const
  {
    double sum = 0;
    ForEachTerm(place, [&](int, int, float term) { sum += term; });
    return sum;
  }

  /** The top of the hill at a place, by parabolas that narrow. */
  double
  PeakNear(Place place, double step) const
  {
    double peak = PsfAt(place);
    for (int turn = 0; turn < 6; ++turn)
    {
      const auto moved = [&](double steps) {
        Place other = place;
        other[turn % 2] += steps * step / (1 << turn / 2);
        return other;
      };
      const double before = PsfAt(moved(-1));
      const double after = PsfAt(moved(1));
      const double bend = 2 * peak - before - after;
      const Place  tried = moved(bend > 0 ? std::clamp((after - before) / (2 * bend), -1.0, 1.0) : 0);
      if (const double height = PsfAt(tried); height > peak)
      {
        peak = height;
        place = tried;
      }
    }
    return peak;
  }

  /** The light within any radius of a place. Each ring of frequencies adds the transform of a disc. */
  std::function<double(double)>
  Encircling(const Place & centre, double cutoff) const
  {
    constexpr int       finer = 24;
    std::vector<double> rings(static_cast<std::size_t>(finer) * m_Side);
    ForEachTerm(centre, [&](int kx, int ky, float term) {
      const double ring = finer * std::sqrt(kx * kx + ky * ky);
      const auto   inner = static_cast<std::size_t>(ring);
      rings[inner] += term * (static_cast<double>(inner) + 1 - ring);
      rings[inner + 1] += term * (ring - static_cast<double>(inner));
    });
    rings.resize(std::min(rings.size(), static_cast<std::size_t>(1.5 * finer * cutoff / m_Step) + 2));
    return [rings, step = m_Step / finer](double radius) {
      double sum = rings[0] * Pi * radius * radius;
      for (std::size_t ring = 1; ring < rings.size(); ++ring)
      {
        const double frequency = static_cast<double>(ring) * step;
        sum += rings[ring] == 0 ? 0 : rings[ring] * radius * j1(2 * Pi * frequency * radius) / frequency;
      }
      return sum;
    };
  }

private:
  const std::vector<Complex> & m_Values;
  int                          m_Side;
  double                       m_Step;
};

/** Where a rising function passes a level, between two places. */
double
Bisect(const std::function<double(double)> & function, double level, double low, double high)
{
  for (int turn = 0; turn < 18; ++turn)
  {
    const double middle = (low + high) / 2;
    (function(middle) < level ? low : high) = middle;
  }
  return (low + high) / 2;
}
} // namespace

double
FindMtf50(const std::function<double(double)> & mtf, double step, double highest)
{
  for (int steps = 1; steps * step < highest; ++steps)
  {
    if (mtf(steps * step) <= 0.5)
    {
      return Bisect([&](double frequency) { return -mtf(frequency); }, -0.5, (steps - 1) * step, steps * step);
    }
  }
  return NAN;
}

ImageQuality
MeasureQuality(ResponseSampler &           sampler,
               const LensResponse &        response,
               const std::vector<double> & frequencies,
               const QualityQuestion &     question)
{
  const double highest = 1.01 * std::max(response.Cutoff(), frequencies.back());
  ImageQuality quality;
  Place        centroid{};
  for (int axis = 0; axis < 2; ++axis)
  {
    const OtfLine line(sampler, response, axis, highest);
    const auto    mtf = [&](double frequency) {
      const double x = Pi * frequency * question.pixelWidth;
      return line.Modulus(frequency) * (x > 0 ? std::abs(std::sin(x) / x) : 1);
    };
    std::transform(frequencies.begin(), frequencies.end(), std::back_inserter(quality.mtf[axis]), mtf);
    quality.mtf50[axis] = FindMtf50(mtf, line.step, highest - line.step);
    centroid[axis] = line.Centroid();
  }

  const PsfGrid              grid = response.Grid();
  const std::vector<Complex> otf = sampler.Otf(response, grid.Frequencies());
  const OtfPlane             plane(otf, grid);
  const std::vector<float>   psf = sampler.Psf(otf, grid);
  const auto  brightest = std::div(static_cast<int>(std::max_element(psf.begin(), psf.end()) - psf.begin()), grid.side);
  const Place start{ (brightest.rem - grid.side / 2.0) * grid.spacing,
                     (brightest.quot - grid.side / 2.0) * grid.spacing };
  double      perfect = 0;
  for (const LensResponse::Term & term : response.terms)
  {
    perfect += term.weight * term.perfectPeak;
  }
  quality.strehl = plane.PeakNear(start, grid.spacing / 2) / perfect;

  // The PSF repeats beyond its square, so a wider circle would count its neighbours.
  const double widest = grid.side * grid.spacing / 2;
  const auto   encircled = plane.Encircling(centroid, response.Cutoff());
  quality.encircled = encircled(question.radius);
  if (3 * question.radius > widest) // on a grid that may be too coarse for the other figures
  {
    const PsfGrid              wide = response.Grid(6 * question.radius);
    const std::vector<Complex> wideOtf = sampler.Otf(response, wide.Frequencies());
    quality.encircled = std::min(OtfPlane(wideOtf, wide).Encircling(centroid, response.Cutoff())(question.radius), 1.0);
  }
  for (std::size_t i = 0; i < quality.radii.size(); ++i)
  {
    const double share = QualityFigures::Shares[i];
    quality.radii[i] = encircled(widest) > share ? Bisect(encircled, share, 0, widest) : NAN;
  }
  return quality;
}
} // namespace itk::optics
