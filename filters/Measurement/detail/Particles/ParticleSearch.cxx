// SPDX-License-Identifier: Apache-2.0
#include "Measurement/detail/Particles/ParticleSearch.h"

#include <utility>

namespace itk::optics
{
namespace
{
/** So many discs are fitted side by side, to one residual. */
constexpr std::size_t Together = 16;

/** In units of the noise's power. The strongest of a billion places in pure noise has about 45. */
constexpr double Significant = 70;

/** Whether a point lies where the light of a disc is still gathered. */
bool
IsInFocusOf(const Particle & disc, const Particle & point, double wavelength)
{
  const double radius = 0.7 * disc.radius + 1.5;
  return std::hypot(disc.x - point.x, disc.y - point.y) < radius &&
         std::abs(disc.z - point.z) < 1.5 * (radius * radius + point.radius * point.radius) / wavelength;
}

/** Whether two discs share so much of their fringes that each would take the other's error for its own. */
bool
AreClose(const FittedDisc & a, const FittedDisc & b)
{
  return std::hypot(a.disc.x - b.disc.x, a.disc.y - b.disc.y) < 2 * (a.disc.radius + b.disc.radius) + 4;
}
} // namespace

void
ParticleSearch::Exchange(const std::vector<FittedDisc> & before, const std::vector<FittedDisc> & after)
{
  constexpr int rows = 32;
  const int     width = m_Residual.width;
  m_Data->host.parallelFor((m_Residual.height - 1) / rows + 1, [&](int band, int) {
    const std::array own{ band * rows, std::min((band + 1) * rows, m_Residual.height) };
    for (const auto & [discs, sign] : { std::pair(&before, -1.f), std::pair(&after, 1.f) })
    {
      for (const FittedDisc & fitted : *discs)
      {
        ForEachUnder(
          fitted.disc, fitted.wave[0].size(), width, own, [&, sign = sign](std::size_t at, float, float, float ring) {
            m_Wave[0][at] += sign * ValueAt(fitted.wave[0], ring);
            m_Wave[1][at] += sign * ValueAt(fitted.wave[1], ring);
          });
      }
    }
    for (std::size_t at = static_cast<std::size_t>(own[0]) * width; at < static_cast<std::size_t>(own[1]) * width; ++at)
    {
      const float real = 1 + m_Wave[0][at];
      m_Residual.values[at] =
        (1 + m_Contrast->values[at]) * m_Trend.values[at] - real * real - m_Wave[1][at] * m_Wave[1][at];
    }
  });
}

void
ParticleSearch::MakeLevels()
{
  // The illumination was judged with the particles' shadows in it.
  const Fringes left = m_Residual.Trend();
  std::transform(left.values.begin(),
                 left.values.end(),
                 m_Trend.values.begin(),
                 m_Trend.values.begin(),
                 [](float error, float gain) { return gain / (1 + std::clamp(error, -0.3f, 0.3f)); });
  Exchange({}, {});

  constexpr int leastSide = 32;
  m_Levels = { m_Residual };
  m_MeanSquares = { m_Residual.MeanSquare() };
  while (m_Levels.size() < m_Sweeps.size() && std::min(m_Levels.back().width, m_Levels.back().height) >= 2 * leastSide)
  {
    m_Levels.push_back(m_Levels.back().Halved());
    m_MeanSquares.push_back(m_Levels.back().MeanSquare());
  }
}

double
ParticleSearch::NoiseFor(const Particle & disc) const
{
  constexpr double least = 1e-6;       // the model's own error
  constexpr double keptOfNoise = 0.33; // by halving, against a plain mean
  constexpr int    reach = 12;
  const auto       level =
    std::min(static_cast<std::size_t>(std::max(std::log2(disc.radius) + 0.3, 0.0)), m_Levels.size() - 1);
  const Fringes & binned = m_Levels[level];
  const double    bin = std::exp2(level);
  const auto      first = [&](double place, int side) {
    return static_cast<int>(std::clamp(place / bin - reach, 0.0, side - 2.0 * reach));
  };
  double squares = 0;
  for (int at = 0, left = first(disc.x, binned.width), top = first(disc.y, binned.height); at < 4 * reach * reach; ++at)
  {
    squares += std::pow(binned.At(left + at % (2 * reach), top + at / (2 * reach)), 2);
  }
  return std::max(
    std::max(m_MeanSquares[level], squares / (4 * reach * reach)) * bin * bin / (level > 0 ? keptOfNoise : 1), least);
}

bool
ParticleSearch::IsReal(const FittedDisc & fitted, double clearly) const
{
  const Particle & disc = fitted.disc;
  const double     wavelength = m_Optics->Wavelength();
  // What a disc fails to explain of its particle comes to a focus on its axis, or beside its rim.
  const auto explains = [&](const FittedDisc & other) {
    const double spread = std::abs(other.disc.z - disc.z) * wavelength / (2 * other.disc.radius);
    const double apart = std::hypot(other.disc.x - disc.x, other.disc.y - disc.y);
    const bool   isAsSolid = disc.radius > 1.2 && std::abs(disc.contrast) > 0.6 * std::abs(other.disc.contrast);
    return &other != &fitted && ((other.energy > fitted.energy && IsInFocusOf(other.disc, disc, wavelength)) ||
                                 (other.energy > 8 * fitted.energy && !isAsSolid &&
                                  apart < 2 * other.disc.radius + 4 + std::min(spread, 3 * other.disc.radius)));
  };
  constexpr double faintest = 0.12; // the contrast of a disc that is resolved; less is a patch in the illumination
  const bool       hasRings = disc.z * wavelength > disc.radius;
  const bool       isPossible =
    hasRings && disc.z < 3 * m_Depths[1] && 8 * disc.radius < std::min(m_Residual.width, m_Residual.height);
  // No particle makes light. The mark of one in the background frames adds a little.
  const bool shines = disc.radius > 4 && std::abs(1.0 + disc.contrast) > 1.6;
  return isPossible && !shines && fitted.energy > clearly * NoiseFor(disc) && fitted.share > 0.3 &&
         (disc.radius < 1.5 || fitted.energy > 2 * Pi * std::pow(faintest * disc.radius, 2)) &&
         std::none_of(m_Discs.begin(), m_Discs.end(), explains);
}

std::size_t
ParticleSearch::AddDiscs(const std::vector<Glint> & glints)
{
  const std::size_t before = m_Discs.size();
  const double      wavelength = m_Optics->Wavelength();
  auto              next = glints.begin();
  for (int idle = 0; next != glints.end() && idle < 3;)
  {
    std::vector<Glint> some;
    for (; next != glints.end() && some.size() < Together; ++next)
    {
      const auto isDisc = [&](const FittedDisc & known) { return IsInFocusOf(known.disc, next->place, wavelength); };
      const auto isGlint = [&](const Glint & known) { return IsInFocusOf(known.place, next->place, wavelength); };
      if (std::none_of(m_Discs.begin(), m_Discs.end(), isDisc) && std::none_of(some.begin(), some.end(), isGlint))
      {
        some.push_back(*next);
      }
    }
    std::vector<FittedDisc> fits(some.size());
    m_Data->host.parallelFor(static_cast<int>(some.size()), [&](int item, int) {
      // A glint is coarse, so the axis is found first.
      Glint          glint = some[item];
      const Particle first = FitNewDisc(*m_Optics, m_Residual, glint).disc;
      glint.place = { first.x, first.y, first.z, std::max(first.radius / 1.5, 1.0), {} };
      glint.depthStep = std::min(glint.depthStep, 6 * glint.place.radius * glint.place.radius / wavelength) / 2;
      fits[item] = FitNewDisc(*m_Optics, m_Residual, glint);
    });
    std::stable_sort(fits.begin(), fits.end(), [](const auto & a, const auto & b) { return a.energy > b.energy; });
    std::vector<FittedDisc> added;
    const std::size_t       earlier = m_Discs.size();
    for (FittedDisc & fit : fits)
    {
      const auto isClose = [&](const FittedDisc & other) { return AreClose(fit, other); };
      if (IsReal(fit, Significant / 3) &&
          std::any_of(m_Discs.begin() + static_cast<std::ptrdiff_t>(earlier), m_Discs.end(), isClose))
      {
        Exchange({}, std::exchange(added, {}));
        fit = RefitDisc(
          *m_Optics, m_Residual, { { fit.disc.x, fit.disc.y, fit.disc.z, fit.disc.radius, {} }, 0, 0, 0, {} });
      }
      // Until the others are off, they are the noise; a clean fit counts even so.
      const auto isSame = [&](const FittedDisc & known) { return IsInFocusOf(known.disc, fit.disc, wavelength); };
      if (IsReal(fit, fit.share > 0.5 ? Significant / 3 : Significant) &&
          std::none_of(m_Discs.begin(), m_Discs.end(), isSame))
      {
        m_Discs.push_back(added.emplace_back(fit));
      }
    }
    Exchange({}, added);
    idle = m_Discs.size() == earlier ? idle + 1 : 0;
  }
  return m_Discs.size() - before;
}

void
ParticleSearch::RefitAll()
{
  std::vector<FittedDisc> waiting = std::exchange(m_Discs, {});
  while (!waiting.empty())
  {
    std::vector<FittedDisc> before;
    for (FittedDisc & disc : std::exchange(waiting, {}))
    {
      const auto isClose = [&](const FittedDisc & other) { return AreClose(disc, other); };
      (before.size() < Together && std::none_of(before.begin(), before.end(), isClose) ? before : waiting)
        .push_back(std::move(disc));
    }
    std::vector<FittedDisc> after(before.size());
    m_Data->host.parallelFor(static_cast<int>(before.size()),
                             [&](int item, int) { after[item] = RefitDisc(*m_Optics, m_Residual, before[item]); });
    Exchange(before, after);
    m_Discs.insert(m_Discs.end(), after.begin(), after.end());
  }
}

std::vector<Particle>
ParticleSearch::Run(DataManager &         data,
                    const RingOptics &    optics,
                    const Fringes &       contrast,
                    std::array<double, 2> depths)
{
  m_Data = &data;
  m_Optics = &optics;
  m_Contrast = &contrast;
  m_Depths = depths;
  m_Residual = m_Trend = contrast;
  std::fill(m_Trend.values.begin(), m_Trend.values.end(), 1.f);
  m_Wave.fill(std::vector<float>(contrast.values.size()));
  m_Discs.clear();
  const auto settle = [&](double clearly) {
    RefitAll();
    MakeLevels();
    std::array<std::vector<FittedDisc>, 2> byReality;
    std::for_each(m_Discs.begin(), m_Discs.end(), [&](const auto & disc) {
      byReality[IsReal(disc, clearly) ? 1 : 0].push_back(disc);
    });
    m_Discs = std::move(byReality[1]);
    Exchange(byReality[0], {});
  };
  constexpr int mostRounds = 8;
  for (int round = 0; round < mostRounds; ++round)
  {
    const std::size_t before = m_Discs.size();
    MakeLevels();
    std::vector<Glint> glints;
    for (std::size_t level = 0; level < m_Levels.size(); ++level)
    {
      const auto own = m_Sweeps[level].Run(data, m_Levels[level], 1 << level, optics.Wavelength(), depths);
      glints.insert(glints.end(), own.begin(), own.end());
    }
    std::stable_sort(
      glints.begin(), glints.end(), [](const Glint & a, const Glint & b) { return a.intensity > b.intensity; });
    if (AddDiscs(glints) == 0)
    {
      break;
    }
    settle(Significant / 3);
    settle(Significant / 3);
    if (m_Discs.size() <= before)
    {
      break;
    }
  }
  settle(Significant);
  std::vector<Particle> particles;
  for (const FittedDisc & fitted : m_Discs)
  {
    const Particle & disc = fitted.disc;
    // A faint disc that adds light is the mark of a particle in the background frames.
    const bool addsLight = std::abs(disc.contrast) < 0.6 && disc.contrast.real() > std::abs(disc.contrast.imag());
    if (!addsLight && disc.x > -0.5 && disc.y > -0.5 && disc.x < contrast.width - 0.5 && disc.y < contrast.height - 0.5)
    {
      particles.push_back(disc);
      particles.back().z = fitted.focus;
    }
  }
  std::stable_sort(
    particles.begin(), particles.end(), [](const Particle & a, const Particle & b) { return a.y < b.y; });
  return particles;
}
} // namespace itk::optics
