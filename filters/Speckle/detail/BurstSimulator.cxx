// SPDX-License-Identifier: Apache-2.0
#include "Speckle/detail/BurstSimulator.h"

#include "Core/detail/Error.h"
#include "Core/detail/FastLength.h"
#include "Core/detail/HostDevice.h"
#include "Speckle/detail/PhaseScreen.h"
#include "Speckle/detail/Pupil.h"
#include "Speckle/detail/Tiles.h"

#include <algorithm>
#include <iomanip>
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

/** The sizes of a simulation's arrays. Throws for those beyond its limits. */
struct SimulationGrids
{
  SimulationGrids(const SimulationSettings & settings, int width, int height)
    : varies(settings.rightSeeing != 1 || settings.isoplanaticPixels > 0)
    , columns(varies ? (width - 2) / NodeSpacing + 2 : 1)
    , rows(varies ? (height - 2) / NodeSpacing + 2 : 1)
  {
    // Room for the halo on every side, of at least three seeing discs.
    const double cutoff = settings.telescope.Cutoff();
    const double ratio = settings.telescope.SeeingRatio();
    const int    span = varies ? 2 * NodeSpacing : std::max(width, height);
    const double disc = std::max(ratio / std::min(settings.rightSeeing, 1.0), 5.0) / cutoff;
    if (span + 6 * disc > 16384)
    {
      throw Error(
        Text("the field and the seeing's halo span ", std::lround(span + 6 * disc), " pixels; the most is 16384"));
    }
    plane = FastLength(span + static_cast<int>(6 * disc));
    diameter = cutoff * plane;
    pupil = std::min(static_cast<int>(diameter) + 2, plane);
    parallax = settings.isoplanaticPixels > 0 && ratio > 0
                 ? 0.314 * diameter / std::max(ratio, 1.0) / settings.isoplanaticPixels
                 : 0;
    const double swept = pupil + parallax * (std::max(width, height) + NodeSpacing) + 1;
    if (swept > 16385)
    {
      throw Error("the isoplanatic radius is too small for so wide a field");
    }
    screen = static_cast<int>(swept);
  }

  bool   varies;
  int    columns; ///< of patches
  int    rows;
  int    plane{}; ///< the sides of squares
  int    pupil{};
  int    screen{};
  double diameter{}; ///< in samples of the pupil
  double parallax{}; ///< how many samples the pupil moves over a single layer of turbulence for each pixel in the field
};

class Simulation
{
public:
  Simulation(const Host & host, const SimulationSettings & settings, const Plane & object, double brightness)
    : m_Settings(settings)
    , m_Object(object)
    , m_Grids(settings, object.width, object.height)
    , m_Plane{ m_Grids.plane }
    , m_Fft(m_Plane.side, *host.fftwLock)
    , m_Efficiencies(EfficienciesOf(settings.adaptiveOptics))
    , m_Pupil(m_Grids.pupil, m_Grids.diameter, settings.telescope.obstruction, static_cast<int>(m_Efficiencies.size()))
    , m_Screen(m_Grids.screen, *host.fftwLock)
  {
    const int columns = m_Grids.columns;
    const int rows = m_Grids.rows;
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
    return { { static_cast<int>(m_Grids.parallax * place.x), static_cast<int>(m_Grids.parallax * place.y) },
             static_cast<float>(std::pow(ratio / m_Grids.diameter, 5.0 / 6)) };
  }

  /** Beyond its edges the object goes on mirrored. */
  Patch
  MakePatch(const Place & node, float brightness) const
  {
    Patch              patch{ m_Grids.varies ? node : Place{ m_Object.width / 2, m_Object.height / 2 },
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
    const int  reach = m_Grids.varies ? NodeSpacing : half;
    const auto weight = [&](int distance) {
      return m_Grids.varies ? 1 - static_cast<float>(std::abs(distance)) / NodeSpacing : 1.f;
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
  SimulationGrids            m_Grids;
  HalfPlane                  m_Plane;
  FftwSquare                 m_Fft;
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
SimulationSettings::RequireMemory(int width, int height, unsigned int threads) const
{
  const SimulationGrids grids(*this, width, height);
  const auto            square = [](double side) { return side * side; };
  const double          patches = 1.0 * grids.columns * grids.rows;
  const double          screen = square(FastLength(2 * grids.screen));
  const auto            modes = static_cast<double>(EfficienciesOf(adaptiveOptics).size());
  // In floats. A thread draws its screen first, and then needs the planes.
  const double ofAll = 1.0 * width * height * (frames + 2) + patches * (square(grids.plane) + 2.0 * frames) + screen +
                       (modes + 2) * square(grids.pupil);
  const double ofThread =
    square(grids.screen) + std::max(2 * screen, 3 * square(grids.plane) + 2 * square(grids.pupil));
  if (const double bytes = sizeof(float) * (ofAll + std::min(threads, frames) * ofThread); !HostMemoryHolds(bytes))
  {
    throw Error(Text(std::setprecision(3),
                     "memory cannot hold a simulation of ",
                     width,
                     " x ",
                     height,
                     " x ",
                     frames,
                     " pixels, which takes ",
                     bytes / 1e9,
                     " GB of its ",
                     static_cast<double>(HostMemoryBytes()) / 1e9));
  }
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
