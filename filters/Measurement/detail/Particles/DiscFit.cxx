// SPDX-License-Identifier: Apache-2.0
// The fringes are averaged round the disc's axis, so depth, radius and contrast are fitted to one curve. That is done
// in its spectrum, where the model is a product. The axis then moves by a step of Gauss and Newton.
#include "Measurement/detail/Particles/DiscFit.h"

#include "Measurement/detail/Particles/ShadowFit.h"
#include "Phase/detail/SampleSums.h"
#include "vnl/algo/vnl_brent_minimizer.h"

#include <numeric>

namespace itk::optics
{
namespace
{
using Profile = RingOptics::Profile;
using Spectrum = RingOptics::Spectrum;

constexpr double LeastRadius = 0.5;

/** The sums of an image over the rings round a disc's axis. */
struct RingSums
{
  RingSums(const Fringes & image, const Particle & disc, int rings)
    : sums(rings)
  {
    ForEachUnder(disc, rings, image.width, { 0, image.height }, [&](std::size_t at, float, float, float ring) {
      const auto  inner = static_cast<int>(ring);
      const float outer = ring - static_cast<float>(inner);
      sums[inner] += (1 - outer) * image.values[at];
      sums[inner + 1] += outer * image.values[at];
    });
    for (int ring = 0; ring < rings; ++ring)
    {
      // The share of the ring that lies on the sensor, which each side and each corner cuts.
      const double radius = (ring + 0.01) / RingOptics::RingsToPixel;
      const auto   hidden = [=](double edge) { return std::acos(std::clamp(edge / radius, -1.0, 1.0)); };
      double       angle = 0;
      for (const double side : { hidden(disc.x + 0.5), hidden(image.width - 0.5 - disc.x) })
      {
        for (const double end : { hidden(disc.y + 0.5), hidden(image.height - 0.5 - disc.y) })
        {
          angle += std::max(Pi / 2 - side - end, 0.0);
        }
      }
      shown.push_back(static_cast<float>(angle / (2 * Pi)));
      sums[ring] /= std::max(shown.back(), 0.2f);
    }
  }

  Profile sums;  ///< as if each ring were whole
  Profile shown; ///< the share of it that is there
};

/** Least squares in the spectrum, in which the contrast is linear. */
class CurveFit
{
public:
  CurveFit(const RingOptics & optics, Spectrum data, const Particle & start)
    : disc(start)
    , m_Optics(&optics)
    , m_Data(std::move(data))
    , m_Weights(optics.Weights(start))
    , m_Ones(m_Data.size(), 1)
    , m_Shape(optics.Disc(start.radius, start.z))
    , m_Transfer(optics.Transfer(start.z))
  {}

  /** Sets the contrast, and returns the energy that the disc then explains. */
  double
  Explain()
  {
    const auto sum = [&](const Spectrum & a, const Spectrum & b, const Spectrum & c) {
      return sampled::SumOf(
        m_Data.size() - Lowest,
        [area = &m_Weights[Lowest], shape = &m_Shape[Lowest], a = &a[Lowest], b = &b[Lowest], c = &c[Lowest]](
          std::size_t i) { return area[i] * shape[i] * a[i] * b[i] * c[i]; });
    };
    const auto & [cosine, sine] = m_Transfer;
    const std::array sums{ 4 * sum(m_Shape, cosine, cosine),
                           -4 * sum(m_Shape, cosine, sine),
                           4 * sum(m_Shape, sine, sine),
                           2 * sum(m_Data, cosine, m_Ones),
                           -2 * sum(m_Data, sine, m_Ones) };
    const double     ridge = 1e-4 * (sums[0] + sums[2]) + 1e-30; // in focus, a disc's phase does not show
    const double     determinant = (sums[0] + ridge) * (sums[2] + ridge) - sums[1] * sums[1];
    disc.contrast = { ((sums[2] + ridge) * sums[3] - sums[1] * sums[4]) / determinant,
                      ((sums[0] + ridge) * sums[4] - sums[1] * sums[3]) / determinant };
    constexpr double strongest = 3; // a transmittance allows 2, and noise a little more
    const double     share = std::min(strongest / (std::abs(disc.contrast) + 1e-30), 1.0);
    const double     explained = disc.contrast.real() * sums[3] + disc.contrast.imag() * sums[4];
    disc.contrast *= share;
    return explained * share * (2 - share);
  }

  /** Of the energy at the frequencies that the disc has most of its own in. */
  double
  ShareOf(double explained) const
  {
    double all = 0;
    for (std::size_t i = Lowest; i < m_Data.size() && m_Shape[i] > 0; ++i)
    {
      all += m_Weights[i] * m_Data[i] * m_Data[i];
    }
    return explained / std::max(all, explained + 1e-30);
  }

  double
  Energy() const
  {
    return std::inner_product(m_Data.begin() + Lowest,
                              m_Data.end(),
                              m_Weights.begin() + Lowest,
                              0.0,
                              std::plus<>(),
                              [](float value, float area) { return area * value * value; });
  }

  /** The best of a grid with so many planes to each side, and radii between two shares of the present one. */
  void
  Scan(double depthStep, int planes, double leastShare, double mostShare)
  {
    const Particle        start = disc;
    std::vector<double>   radii;
    std::vector<Spectrum> shapes;
    for (int step = 0; step < 20; ++step)
    {
      radii.push_back(std::max(start.radius * leastShare * std::pow(mostShare / leastShare, step / 19.0), LeastRadius));
      shapes.push_back(m_Optics->Disc(radii.back(), start.z));
    }
    double   most = -1;
    Particle best = start;
    for (int plane = -planes; plane <= planes; ++plane)
    {
      SetDepth(start.z + plane * depthStep);
      for (std::size_t i = 0; i < radii.size(); ++i)
      {
        disc.radius = radii[i];
        m_Shape = shapes[i];
        if (const double explained = Explain(); explained > most)
        {
          most = explained;
          best = disc;
        }
      }
    }
    SetDepth(best.z);
    SetRadius(best.radius);
  }

  /** Depth and radius are nearly independent, so each is found on its own. */
  void
  Refine()
  {
    Climb(disc.z, DepthOfField() / 2, [&](double z) { SetDepth(z); });
    Climb(disc.radius, disc.radius / 6, [&](double radius) { SetRadius(radius); });
  }

  /** A large disc has bright spots along its axis, which smaller discs fit in part, and rings, which a wider and
   * fainter one does. So a poor fit tries others, and takes one that leaves less, unless it is much fainter. */
  void
  LookFurther(const Particle & earlier)
  {
    if (disc.radius < 2 || Left() < 0.05 * Energy())
    {
      return;
    }
    // Each must do without the square of the earlier one's wave, which would favour its like.
    const bool isDeep = m_Optics->DepthOfShadow(disc) > 0.3;
    CurveFit   bare = *this;
    bare.AddSquare(earlier, isDeep ? 1 : 0);
    const auto settled = [&](CurveFit fit) {
      for (int round = 0; round < (isDeep ? 4 : 0); ++round)
      {
        fit.Explain();
        fit.m_Data = bare.m_Data;
        fit.AddSquare(fit.disc, -1);
        fit.Refine();
      }
      return fit;
    };
    *this = settled(*this);
    for (const bool isWide : { true, false })
    {
      CurveFit other = *this;
      other.m_Data = bare.m_Data;
      isWide ? other.Scan(DepthOfField() / 4, 24, 0.45, 4.5) : other.Scan(DepthOfField() / 20, 16, 0.5, 1.15);
      other.Refine();
      other = settled(other);
      const bool isBetter = other.Left() < Left();
      *this = isBetter && std::abs(other.disc.contrast) > 0.7 * std::abs(disc.contrast) ? other : *this;
    }
  }

  /** A particle of a few wavelengths is no thin disc, and sends its steeper light from another depth. So its depth is
   * where its image is brightest, through an aperture that passes the disc's main lobe. For a disc the two are the
   * same. This ends the fit. */
  double
  Focus()
  {
    if (disc.radius < 2 * m_Optics->Wavelength())
    {
      const auto lobe = std::find_if(m_Shape.begin(), m_Shape.end(), [](float value) { return value <= 0; });
      std::fill(lobe, m_Shape.end(), 0.f);
      std::fill(m_Shape.begin(), lobe, 1.f);
      Climb(disc.z, DepthOfField() / 2, [&](double z) { SetDepth(z); });
    }
    return disc.z;
  }

  double
  DepthOfField() const
  {
    return 2 * std::pow(std::max(disc.radius, 1.0), 2) / m_Optics->Wavelength();
  }

  Particle disc;

private:
  /** The lowest frequencies are the illumination's. */
  static constexpr std::size_t Lowest = 2;

  double
  Left()
  {
    return Energy() - Explain();
  }

  void
  AddSquare(const Particle & of, float times)
  {
    const int rings = times == 0 ? 0 : m_Optics->RingsOf(of);
    auto [sums, imaginary] = m_Optics->WaveInRings(of, rings);
    for (int ring = 0; ring < rings; ++ring)
    {
      sums[ring] = times * RingOptics::AreaOf(ring) * (sums[ring] * sums[ring] + imaginary[ring] * imaginary[ring]);
    }
    const Spectrum square = m_Optics->SpectrumOf(sums);
    std::transform(m_Data.begin(), m_Data.end(), square.begin(), m_Data.begin(), std::plus<>());
  }

  void
  SetDepth(double z)
  {
    disc.z = std::abs(z);
    m_Transfer = m_Optics->Transfer(disc.z);
  }

  void
  SetRadius(double radius)
  {
    disc.radius = std::max(radius, LeastRadius);
    m_Shape = m_Optics->Disc(disc.radius, disc.z);
  }

  /** Goes to the nearest peak, if that is within a few steps. */
  void
  Climb(double start, double step, const std::function<void(double)> & set)
  {
    struct Loss : vnl_cost_function
    {
      using vnl_cost_function::vnl_cost_function;
      std::function<double(double)> at;

      double
      f(const vnl_vector<double> & steps) override
      {
        return at(steps[0]);
      }
    } loss(1);
    loss.at = [&](double steps) {
      set(start + steps * step);
      return -Explain();
    };
    std::array values{ loss.at(-1), loss.at(0), loss.at(1) };
    double     middle = 0;
    while (std::abs(middle) < 4 && std::min(values[0], values[2]) < values[1])
    {
      const bool rises = values[2] < values[0];
      middle += rises ? 1 : -1;
      values = rises ? std::array{ values[1], values[2], loss.at(middle + 1) }
                     : std::array{ loss.at(middle - 1), values[0], values[1] };
    }
    if (values[1] < std::min(values[0], values[2]))
    {
      vnl_brent_minimizer brent(loss);
      brent.set_x_tolerance(2e-3);
      middle = brent.minimize_given_bounds_and_all_f(middle - 1, middle, middle + 1, values[0], values[1], values[2]);
    }
    loss.at(middle);
  }

  const RingOptics *      m_Optics;
  Spectrum                m_Data;
  Spectrum                m_Weights;
  Spectrum                m_Ones;
  Spectrum                m_Shape;
  std::array<Spectrum, 2> m_Transfer;
};

/** `change` is what the new fit adds to the fringes that have been taken off the residual. */
void
MoveAxis(const Fringes & residual, const Profile & change, FittedDisc & fitted)
{
  Profile slopes(change.size());
  for (std::size_t ring = 1; ring + 1 < slopes.size(); ++ring)
  {
    slopes[ring] = (fitted.ContrastAt(ring + 1) - fitted.ContrastAt(ring - 1)) / 2 * RingOptics::RingsToPixel *
                   RingOptics::RingsToPixel / static_cast<float>(ring);
  }
  std::array<double, 5> sums{};
  ForEachUnder(fitted.disc,
               slopes.size(),
               residual.width,
               { 0, residual.height },
               [&](std::size_t at, float dx, float dy, float ring) {
                 const float slope = ValueAt(slopes, ring);
                 const float left = residual.values[at] - ValueAt(change, ring);
                 const float a = slope * dx;
                 const float b = slope * dy;
                 sums = { sums[0] + a * a, sums[1] + a * b, sums[2] + b * b, sums[3] + a * left, sums[4] + b * left };
               });
  const double determinant = sums[0] * sums[2] - sums[1] * sums[1] + 1e-30;
  const double most = std::max(fitted.disc.radius / 2, 0.7);
  fitted.disc.x -= std::clamp((sums[2] * sums[3] - sums[1] * sums[4]) / determinant, -most, most);
  fitted.disc.y -= std::clamp((sums[0] * sums[4] - sums[1] * sums[3]) / determinant, -most, most);
}

FittedDisc
FitCurve(const RingOptics & optics, const RingSums & rings, const Particle & earlier, double scanStep)
{
  Spectrum       data = optics.SpectrumOf(rings.sums);
  const Spectrum own = optics.Wave(earlier)[0];
  std::transform(
    data.begin(), data.end(), own.begin(), data.begin(), [](float left, float real) { return left + 2 * real; });
  CurveFit fit(optics, std::move(data), earlier);
  if (scanStep > 0)
  {
    fit.Scan(scanStep / 3, 6, 0.5, 5);
  }
  fit.Refine();
  fit.LookFurther(earlier);
  FittedDisc fitted{ {}, 0, fit.ShareOf(fit.Explain()), 0, {} };
  fitted.disc = fit.disc;
  fitted.focus = fit.Focus();
  return fitted;
}

FittedDisc
Fit(const RingOptics & optics, const Fringes & residual, const FittedDisc & earlier, double scanStep)
{
  const auto castsShadow = [&](const Particle & disc) {
    return disc.radius > 4 && std::abs(disc.contrast) > 0.1 && optics.DepthOfShadow(disc) >= 1;
  };
  const RingSums rings(residual, earlier.disc, optics.RingsOf(earlier.disc));
  FittedDisc     fitted =
    scanStep == 0 && castsShadow(earlier.disc) ? earlier : FitCurve(optics, rings, earlier.disc, scanStep);
  if (castsShadow(fitted.disc))
  {
    fitted = FitShadow(optics, residual, earlier, fitted.disc);
  }
  const int count = optics.RingsOf(fitted.disc);
  fitted.wave = optics.WaveInRings(fitted.disc, count);
  Profile change(count);
  for (std::size_t ring = 0; ring < change.size(); ++ring)
  {
    const float real = fitted.wave[0][ring];
    change[ring] = fitted.ContrastAt(ring) - earlier.ContrastAt(ring);
    fitted.energy += ring < rings.shown.size() ? 4 * real * real * RingOptics::AreaOf(ring) * rings.shown[ring] : 0;
  }
  if (fitted.disc.x == earlier.disc.x && fitted.disc.y == earlier.disc.y) // a shadow's fit may have moved it
  {
    MoveAxis(residual, change, fitted);
  }
  return fitted;
}
} // namespace

FittedDisc
FitNewDisc(const RingOptics & optics, const Fringes & residual, const Glint & glint)
{
  return Fit(optics, residual, { glint.place, 0, 0, 0, {} }, glint.depthStep);
}

FittedDisc
RefitDisc(const RingOptics & optics, const Fringes & residual, const FittedDisc & earlier)
{
  return Fit(optics, residual, earlier, 0);
}
} // namespace itk::optics
