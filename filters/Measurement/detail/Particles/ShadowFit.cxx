// SPDX-License-Identifier: Apache-2.0
#include "Measurement/detail/Particles/ShadowFit.h"

#include "vnl/algo/vnl_svd.h"

namespace itk::optics
{
namespace
{
vnl_vector<double>
LeastSquares(const vnl_matrix<double> & columns, const vnl_vector<double> & values)
{
  return vnl_svd<double>(columns.transpose() * columns, -1e-9).solve(values * columns);
}

/** The mean intensity in the rings round an axis, with the fringes of an earlier disc put back. */
class RingMeans
{
public:
  RingMeans(const RingOptics & optics,
            const Fringes &    residual,
            const FittedDisc & earlier,
            const Particle &   axis,
            int                rings)
    : m_Optics(optics)
    , m_Means(rings)
    , m_Roots(rings)
    , m_Smooth(std::max(residual.width, residual.height) * RingOptics::RingsToPixel / 10.0)
  {
    const auto right = static_cast<float>(axis.x - earlier.disc.x);
    const auto down = static_cast<float>(axis.y - earlier.disc.y);
    ForEachUnder(
      axis, rings, residual.width, { 0, residual.height }, [&](std::size_t at, float dx, float dy, float ring) {
        const float own = RingOptics::RingsToPixel * std::sqrt((dx + right) * (dx + right) + (dy + down) * (dy + down));
        const auto  nearest = static_cast<std::size_t>(std::lrint(ring));
        m_Means[nearest] += residual.values[at] + earlier.ContrastAt(std::lrint(own));
        m_Roots[nearest] += 1;
      });
    for (int ring = 0; ring < rings; ++ring)
    {
      m_Means[ring] = 1 + m_Means[ring] / std::max(m_Roots[ring], 1.0);
      m_Roots[ring] = std::sqrt(m_Roots[ring]);
    }
  }

  /** The sum of the squares of what is round in the fringes. */
  double
  Energy() const
  {
    double sum = 0;
    for (std::size_t ring = 0; ring < m_Means.size(); ++ring)
    {
      sum += std::pow(m_Roots[ring] * (m_Means[ring] - 1), 2);
    }
    return sum;
  }

  /** How many rings reach to so many Fresnel scales beyond a disc's rim. */
  int
  RingsWithin(const Particle & disc, double scales) const
  {
    const double reach = disc.radius + scales * std::sqrt(m_Optics.Wavelength() * disc.z);
    return static_cast<int>(std::clamp(reach * RingOptics::RingsToPixel, 1.0, static_cast<double>(m_Means.size())));
  }

  /** What a disc explains of the fringes in the first rings. */
  double
  ShareOf(const Particle & disc, int rings) const
  {
    return 1 - Misfit(disc, rings) / (Misfit({ disc.x, disc.y, disc.z, disc.radius, {} }, rings) + 1e-30);
  }

  /** The best of the opaque discs whose first fringe is the brightest ring. Beside a straight edge it lies 0.86 Fresnel
   * scales outside the shadow. */
  Particle
  Scan(const Particle & axis) const
  {
    std::vector<double> excess(m_Means.size());
    std::transform(m_Means.begin(), m_Means.end(), m_Roots.begin(), excess.begin(), [](double mean, double root) {
      return (mean - 1) * root;
    });
    const auto   brightest = std::max_element(excess.begin(), excess.end()) - excess.begin();
    const double fringe = static_cast<double>(brightest) / RingOptics::RingsToPixel;
    const int    rings = static_cast<int>(std::min<std::size_t>(2 * brightest + 1, m_Means.size()));
    Particle     best = axis;
    double       least = INFINITY;
    for (int plane = 0; 2 * std::pow(1.03, plane) < 0.8 * fringe; ++plane)
    {
      const double scale = 2 * std::pow(1.03, plane);
      for (const double outside : { 0.7, 0.8, 0.9, 1.0, 1.1 })
      {
        const Particle disc{ axis.x, axis.y, scale * scale / m_Optics.Wavelength(), fringe - outside * scale, -1 };
        if (const double misfit = Misfit(disc, rings); misfit < least)
        {
          least = misfit;
          best = disc;
        }
      }
    }
    return best;
  }

  /** Gauss and Newton's steps, of a fifth at most, for as long as they gain. */
  Particle
  Refine(Particle disc, int rings) const
  {
    const auto moved = [&](const vnl_vector<double> & by) {
      return Particle{ disc.x,
                       disc.y,
                       disc.z * std::exp(by[0]),
                       disc.radius * std::exp(by[1]),
                       disc.contrast + std::complex(by[2], by[3]) };
    };
    vnl_vector<double> left = Left(disc, rings);
    for (int round = 0; round < 12; ++round)
    {
      constexpr double   small = 1e-3;
      vnl_matrix<double> slopes(rings, 4);
      for (unsigned int parameter = 0; parameter < 4; ++parameter)
      {
        vnl_vector<double> by(4, 0.0);
        by[parameter] = small;
        slopes.set_column(parameter, (left - Left(moved(by), rings)) / small);
      }
      vnl_vector<double> step = LeastSquares(slopes, left);
      step /= std::max(5 * step.inf_norm(), 1.0);
      const vnl_vector<double> next = Left(moved(step), rings);
      if (!(next.squared_magnitude() < 0.999 * left.squared_magnitude()))
      {
        break;
      }
      disc = moved(step);
      left = next;
    }
    return disc;
  }

private:
  /** What a disc leaves of the first rings, under the smooth light that suits it best: the frame's trend has taken part
   * of a wide shadow for uneven light. */
  vnl_vector<double>
  Left(const Particle & disc, int rings) const
  {
    const FittedDisc   model{ disc, 0, 0, 0, m_Optics.WaveInRings(disc, rings) };
    vnl_vector<double> seen(rings);
    vnl_matrix<double> expected(rings, static_cast<int>(rings / m_Smooth) + 2, 0.0); // by the light at each node
    for (int ring = 0; ring < rings; ++ring)
    {
      seen[ring] = m_Roots[ring] * m_Means[ring];
      const auto   node = static_cast<int>(ring / m_Smooth);
      const double value = m_Roots[ring] * (1 + model.ContrastAt(ring));
      expected(ring, node + 1) = value * (ring / m_Smooth - node);
      expected(ring, node) = value - expected(ring, node + 1);
    }
    return seen - expected * LeastSquares(expected, seen);
  }

  double
  Misfit(const Particle & disc, int rings) const
  {
    return Left(disc, rings).squared_magnitude();
  }

  const RingOptics &  m_Optics;
  std::vector<double> m_Means;
  std::vector<double> m_Roots;  ///< of the number of pixels
  double              m_Smooth; ///< rings between the nodes of the light
};

/** Moves a disc to where the fringes are roundest, in ever finer steps. */
Particle
Centred(const RingOptics & optics, const Fringes & residual, const FittedDisc & earlier, Particle disc)
{
  const double reach = 2 * disc.radius + std::sqrt(optics.Wavelength() * disc.z);
  const int    rings = std::min(optics.RingsOf(disc), static_cast<int>(reach * RingOptics::RingsToPixel));
  double       most = RingMeans(optics, residual, earlier, disc, rings).Energy();
  double       step = disc.radius / 4;
  for (int round = 0; round < 20 && step > 0.2; ++round)
  {
    const Particle middle = disc;
    const double   before = most;
    for (int side = 0; side < 6; ++side)
    {
      Particle axis = middle;
      axis.x += step * std::cos(side * Pi / 3);
      axis.y += step * std::sin(side * Pi / 3);
      if (const double energy = RingMeans(optics, residual, earlier, axis, rings).Energy(); energy > most)
      {
        most = energy;
        disc = axis;
      }
    }
    step /= most > before ? 1 : 2;
  }
  return disc;
}
} // namespace

FittedDisc
FitShadow(const RingOptics & optics, const Fringes & residual, const FittedDisc & earlier, const Particle & guess)
{
  const auto refined = [](const RingMeans & means, const Particle & start) {
    const int      rings = means.RingsWithin(start, 8);
    const Particle disc = means.Refine(start, rings);
    return FittedDisc{ disc, 0, means.ShareOf(disc, rings), disc.z, {} };
  };
  FittedDisc nearby = refined({ optics, residual, earlier, guess, optics.RingsOf(guess) }, guess);
  if (nearby.share > 0.97)
  {
    return nearby;
  }
  const Particle  axis = Centred(optics, residual, earlier, guess);
  const RingMeans means(optics, residual, earlier, axis, optics.RingsOf(guess));
  const Particle  start = means.Scan(axis);
  // The outer fringes are too fine to lead a fit from afar.
  FittedDisc other = refined(means, means.Refine(start, means.RingsWithin(start, 2.5)));
  return other.share > nearby.share ? other : nearby;
}
} // namespace itk::optics
