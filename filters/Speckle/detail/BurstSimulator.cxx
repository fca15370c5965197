// SPDX-License-Identifier: Apache-2.0
#include "Speckle/detail/BurstSimulator.h"

#include "Core/detail/Error.h"
#include "Core/detail/FastLength.h"
#include "Speckle/detail/PhaseScreen.h"
#include "Speckle/detail/Pupil.h"
#include "Speckle/detail/Tiles.h"

#include <algorithm>
#include <numeric>
#include <random>

namespace itk::optics
{
namespace
{
/** Between the points that have a point-spread function of their own, in pixels, if the seeing varies. */
constexpr int NodeSpacing = 64;

/** Of a mode, unless another is given. */
constexpr double UsualEfficiency = 0.8;

/** The turbulence in one direction. */
struct Beam
{
  Place inScreen; ///< the corner of its pupil
  float strength; ///< r0 in samples, to the power of -5/6
};

/** A part of the field with one point-spread function. Neighbours fade into each other linearly. */
struct Patch
{
  Place                centre;
  Beam                 beam;
  Shift                meanSlope{};
  std::vector<Complex> spectrum; ///< of the object round it
};

std::vector<double>
EfficienciesOf(const AdaptiveOptics & optics)
{
  return optics.efficiencies.empty() ? std::vector<double>(std::max(optics.modes, 0), UsualEfficiency)
                                     : optics.EachEfficiency();
}

class Simulation
{
public:
  Simulation(const Host & host, const SimulationSettings & settings, const Plane & object, double brightness)
    : m_Settings(settings)
    , m_Object(object)
    , m_Varies(settings.rightSeeing != 1 || settings.isoplanaticPixels > 0)
    , m_Plane{ SideFor(m_Varies ? 2 * NodeSpacing : std::max(object.width, object.height)) }
    , m_Fft(m_Plane.side, *host.fftwLock)
    , m_Diameter(settings.telescope.Cutoff() * m_Plane.side)
    , m_Efficiencies(EfficienciesOf(settings.adaptiveOptics))
    , m_Pupil(std::min(static_cast<int>(m_Diameter) + 2, m_Plane.side),
              m_Diameter,
              settings.telescope.obstruction,
              static_cast<int>(m_Efficiencies.size()))
    , m_Screen(ScreenSide(), *host.fftwLock)
  {
    const int columns = m_Varies ? (object.width - 2) / NodeSpacing + 2 : 1;
    const int rows = m_Varies ? (object.height - 2) / NodeSpacing + 2 : 1;
    m_Patches.resize(static_cast<std::size_t>(columns) * rows);
    host.parallelFor(columns * rows, [&](int at, int) {
      const Place node{ at % columns * NodeSpacing, at / columns * NodeSpacing };
      m_Patches[at] = MakePatch(node, static_cast<float>(brightness));
    });
    FindMeanSlopes(host);
  }

  void
  Render(int frame, float * pixels) const
  {
    const std::vector<float> screen = Screen(frame);
    const std::vector<float> mirror = MirrorFor(screen);
    const int                side = m_Plane.side;
    const std::size_t        area = static_cast<std::size_t>(side) * side;
    std::vector<Complex>     wave(area);
    std::vector<float>       square(area);
    float * const            end = pixels + static_cast<std::ptrdiff_t>(m_Object.width) * m_Object.height;
    std::fill(pixels, end, 0.f);
    for (const Patch & patch : m_Patches)
    {
      std::vector<float> wavefront = Wavefront(screen, patch.beam, mirror);
      for (int at = 0; at < m_Pupil.Side() * m_Pupil.Side(); ++at)
      {
        const auto place = std::div(at, m_Pupil.Side());
        wavefront[at] -=
          patch.meanSlope.x * static_cast<float>(place.rem) + patch.meanSlope.y * static_cast<float>(place.quot);
      }
      m_Pupil.Transfer(wavefront, m_Fft, side, wave, square);
      const float scale = 1 / (wave[0].re * static_cast<float>(area));
      for (int bin = 0; bin < m_Plane.Bins(); ++bin)
      {
        wave[bin] = wave[bin] * scale * patch.spectrum[bin];
      }
      m_Fft.Inverse(wave.data(), square.data());
      Blend(patch, square, pixels);
    }
    if (m_Settings.photons > 0)
    {
      std::mt19937_64                 random(~Seed(frame));
      std::normal_distribution<float> normal;
      std::transform(pixels, end, pixels, [&](float mean) {
        if (mean > 5000)
        {
          return std::round(mean + std::sqrt(mean) * normal(random)); // Poisson's skewness is below 0.015 here
        }
        return mean > 0 ? static_cast<float>(std::poisson_distribution<long>(mean)(random)) : 0.f;
      });
    }
  }

private:
  /** Room for the halo on every side, of at least three seeing discs. */
  int
  SideFor(int span) const
  {
    const Telescope & telescope = m_Settings.telescope;
    const double      disc =
      std::max(telescope.SeeingRatio() / std::min(m_Settings.rightSeeing, 1.0), 5.0) / telescope.Cutoff();
    if (span + 6 * disc > 16384)
    {
      throw Error(
        Text("the field and the seeing's halo span ", std::lround(span + 6 * disc), " pixels; the most is 16384"));
    }
    return FastLength(span + static_cast<int>(6 * disc));
  }

  /** How many samples the pupil moves over a single layer of turbulence for each pixel in the field. */
  double
  Parallax() const
  {
    const double ratio = m_Settings.telescope.SeeingRatio();
    return m_Settings.isoplanaticPixels > 0 && ratio > 0
             ? 0.314 * m_Diameter / std::max(ratio, 1.0) / m_Settings.isoplanaticPixels
             : 0;
  }

  int
  ScreenSide() const
  {
    const double side = m_Pupil.Side() + Parallax() * (std::max(m_Object.width, m_Object.height) + NodeSpacing) + 1;
    if (side > 16385)
    {
      throw Error("the isoplanatic radius is too small for so wide a field");
    }
    return static_cast<int>(side);
  }

  std::uint64_t
  Seed(int frame) const
  {
    return std::uint64_t{ m_Settings.seed } << 32 | static_cast<unsigned int>(frame);
  }

  std::vector<float>
  Screen(int frame) const
  {
    return m_Screen.Draw(Seed(frame));
  }

  Beam
  BeamAt(const Place & place) const
  {
    const double share = std::min(1.0 * place.x / m_Object.width, 1.0);
    const double ratio = m_Settings.telescope.SeeingRatio() / (1 + share * (m_Settings.rightSeeing - 1));
    return { { static_cast<int>(Parallax() * place.x), static_cast<int>(Parallax() * place.y) },
             static_cast<float>(std::pow(ratio / m_Diameter, 5.0 / 6)) };
  }

  /** Beyond its edges the object goes on mirrored. */
  Patch
  MakePatch(const Place & node, float brightness) const
  {
    Patch              patch{ m_Varies ? node : Place{ m_Object.width / 2, m_Object.height / 2 },
                              BeamAt(node),
                              {},
                              std::vector<Complex>(m_Plane.Bins()) };
    const int          side = m_Plane.side;
    std::vector<float> square(static_cast<std::size_t>(side) * side);
    for (int at = 0; at < side * side; ++at)
    {
      square[at] =
        brightness *
        m_Object.Row<float>(Mirror(patch.centre.y - side / 2 + at / side,
                                   m_Object.height))[Mirror(patch.centre.x - side / 2 + at % side, m_Object.width)];
    }
    m_Fft.Forward(square.data(), patch.spectrum.data());
    return patch;
  }

  std::vector<float>
  Wavefront(const std::vector<float> & screen, const Beam & beam, std::vector<float> mirror) const
  {
    for (int y = 0; y < m_Pupil.Side(); ++y)
    {
      const float * row = &screen[(beam.inScreen.y + y) * m_Screen.Side() + beam.inScreen.x];
      float *       to = &mirror[static_cast<std::size_t>(y) * m_Pupil.Side()];
      std::transform(
        row, row + m_Pupil.Side(), to, to, [&](float phase, float taken) { return beam.strength * phase - taken; });
    }
    return mirror;
  }

  /** One mirror serves all directions, and follows the wavefront of the lock point. */
  std::vector<float>
  MirrorFor(const std::vector<float> & screen) const
  {
    const std::vector<double> & given = m_Settings.adaptiveOptics.lockPoint;
    const Place                 lock = given.empty() ? Place{ m_Object.width / 2, m_Object.height / 2 }
                                                     : Place{ static_cast<int>(given[0]), static_cast<int>(given[1]) };
    return m_Pupil.MirrorFor(Wavefront(screen, BeamAt(lock), std::vector<float>(m_Pupil.Amplitudes().size())),
                             m_Efficiencies);
  }

  /** A finite burst has a mean tilt, which no reconstruction can know. Without it, its result lies on the object. */
  void
  FindMeanSlopes(const Host & host)
  {
    const auto         frames = static_cast<int>(m_Settings.frames);
    const double       middle = (m_Pupil.Side() - 1) / 2.0;
    std::vector<Shift> slopes(m_Patches.size() * frames);
    host.parallelFor(frames, [&](int frame, int) {
      const std::vector<float> screen = Screen(frame);
      const std::vector<float> mirror = MirrorFor(screen);
      for (std::size_t i = 0; i < m_Patches.size(); ++i)
      {
        const std::vector<float> wavefront = Wavefront(screen, m_Patches[i].beam, mirror);
        std::array<double, 3>    sums{};
        for (int at = 0; at < m_Pupil.Side() * m_Pupil.Side(); ++at)
        {
          const auto   place = std::div(at, m_Pupil.Side());
          const double amplitude = m_Pupil.Amplitudes()[at];
          sums = { sums[0] + amplitude * wavefront[at] * (place.rem - middle),
                   sums[1] + amplitude * wavefront[at] * (place.quot - middle),
                   sums[2] + amplitude * std::pow(place.rem - middle, 2) * frames };
        }
        slopes[i * frames + frame] = { static_cast<float>(sums[0] / sums[2]), static_cast<float>(sums[1] / sums[2]) };
      }
    });
    for (std::size_t at = 0; at < slopes.size(); ++at)
    {
      Shift & mean = m_Patches[at / frames].meanSlope;
      mean = { mean.x + slopes[at].x, mean.y + slopes[at].y };
    }
  }

  void
  Blend(const Patch & patch, const std::vector<float> & square, float * pixels) const
  {
    const int  half = m_Plane.side / 2;
    const int  reach = m_Varies ? NodeSpacing : half;
    const auto weight = [&](int distance) {
      return m_Varies ? 1 - static_cast<float>(std::abs(distance)) / NodeSpacing : 1.f;
    };
    for (int y = std::max(patch.centre.y - reach, 0); y < std::min(patch.centre.y + reach, m_Object.height); ++y)
    {
      for (int x = std::max(patch.centre.x - reach, 0); x < std::min(patch.centre.x + reach, m_Object.width); ++x)
      {
        const Place from{ x - patch.centre.x, y - patch.centre.y };
        pixels[y * m_Object.width + x] +=
          weight(from.x) * weight(from.y) * square[(half + from.y) * m_Plane.side + half + from.x];
      }
    }
  }

  const SimulationSettings & m_Settings;
  Plane                      m_Object;
  bool                       m_Varies;
  HalfPlane                  m_Plane;
  FftwSquare                 m_Fft;
  double                     m_Diameter; ///< in samples of the pupil
  std::vector<double>        m_Efficiencies;
  Pupil                      m_Pupil;
  PhaseScreen                m_Screen;
  std::vector<Patch>         m_Patches;
};
} // namespace

void
SimulationSettings::Validate() const
{
  telescope.Validate();
  if (telescope.Cutoff() > 0.99)
  {
    throw Error(Text("the cut-off is ", telescope.Cutoff(), " cycles a pixel; the simulation needs less than 1"));
  }
  const auto require = [](bool holds, const char * what) {
    if (!holds)
    {
      throw Error(what);
    }
  };
  require(frames >= 1 && frames <= 500000, "NumberOfFrames must lie between 1 and 500000");
  require(photons >= 0 && photons <= 1e9, "PhotonsPerPixel must lie between 0 and 1e9");
  require(rightSeeing >= 0.1 && rightSeeing <= 10, "SeeingGradient must lie between 0.1 and 10");
  require(isoplanaticPixels == 0 || isoplanaticPixels >= 8, "the isoplanatic angle must be at least 8 pixels");
}

void
SimulateBurst(const Host &                        host,
              const std::function<void(double)> & progress,
              const SimulationSettings &          settings,
              const Plane &                       object,
              float *                             burst)
{
  const std::ptrdiff_t area = static_cast<std::ptrdiff_t>(object.width) * object.height;
  const float *        pixels = object.Row<float>(0);
  const double         mean = std::accumulate(pixels, pixels + area, 0.0) / static_cast<double>(area);
  if (!std::all_of(pixels, pixels + area, [](float value) { return IsPlausible(value); }))
  {
    throw Error("the object has pixels that are NaN or infinite");
  }
  if (settings.photons > 0 && mean <= 0)
  {
    throw Error("the object is not bright: its mean must be above zero");
  }
  const Simulation simulation(host, settings, object, settings.photons > 0 ? settings.photons / mean : 1);
  const auto       frames = static_cast<int>(settings.frames);
  for (int first = 0; first < frames; first += 4 * host.workers)
  {
    progress(1.0 * first / frames);
    host.parallelFor(std::min(4 * host.workers, frames - first),
                     [&](int i, int) { simulation.Render(first + i, burst + (first + i) * area); });
  }
}
} // namespace itk::optics
