// SPDX-License-Identifier: Apache-2.0
#include "itkQuadratureSimulation.h"

#include "Simulation/detail/Canvas.h"
#include "Simulation/detail/TestObjects.h"
#include "Workflow/detail/CameraMatrices.h"

#include <random>

namespace itk
{
namespace optics
{
namespace
{
using Position = std::array<double, 2>;

/** The exposures that a calibration frame is the mean of. */
constexpr double CalibrationExposures = 16;
constexpr double ReadNoise = 3;
constexpr double IndexContrast = 0.02;

constexpr std::array FrameKinds{ "mixed", "signal", "reference", "dark", "target" };

/** What stands before the cameras, in pixels of the common grid. */
class Specimen
{
public:
  Specimen(const SeriesHeader & grid, double wavelength)
    : m_Centre{ static_cast<double>(grid.size[0]) / 2, static_cast<double>(grid.size[1]) / 2 }
    , m_Radius(0.76 * std::min(m_Centre[0], m_Centre[1]))
    , m_RadiansPerRadius(2 * Pi * IndexContrast * m_Radius * grid.placement.spacing[0] / wavelength)
  {}

  const Position &
  Centre() const
  {
    return m_Centre;
  }

  double
  Phase(const Position & at) const
  {
    return m_RadiansPerRadius * Thickness(at);
  }

  /** Of a beam, relative to its middle. */
  double
  Beam(const Position & at) const
  {
    return std::exp(-0.1 * (std::pow(at[0] / m_Centre[0] - 1, 2) + std::pow(at[1] / m_Centre[1] - 1, 2)));
  }

  double
  Transmission(const Position & at) const
  {
    return std::exp(-0.3 * Thickness(at));
  }

  /** The transmission of the calibration target: a soft dot somewhere in each square of a grid. */
  static double
  Target(const Position & at)
  {
    constexpr double side = 16;
    const Position   square{ std::floor(at[0] / side), std::floor(at[1] / side) };
    const auto       chance = [&](double salt) {
      const double wild = 43758.5453 * std::sin(12.9898 * square[0] + 78.233 * square[1] + salt);
      return wild - std::floor(wild);
    };
    const double radius = 3 + 4 * chance(0);
    const auto   offset = [&](int axis) {
      return at[axis] - square[axis] * side - radius - chance(1 + axis) * (side - 2 * radius);
    };
    const double inside = std::max(1 - (offset(0) * offset(0) + offset(1) * offset(1)) / (radius * radius), 0.0);
    return 1 - 0.9 * inside * inside;
  }

private:
  double
  Thickness(const Position & at) const
  {
    return Embryo((at[0] - m_Centre[0]) / m_Radius, (at[1] - m_Centre[1]) / m_Radius);
  }

  Position m_Centre;
  double   m_Radius;
  double   m_RadiansPerRadius;
};

/** Shifts by up to `pixels`, and turns, scales and shears by about as much again at the corners. */
AffineMap
Misalign(const Position & centre, double pixels, std::mt19937 & random)
{
  const auto   draw = [&](double most) { return std::uniform_real_distribution<double>(-1, 1)(random) * most; };
  const double slope = pixels / std::hypot(centre[0], centre[1]);
  AffineMap    map{ 1 + draw(slope), draw(slope), draw(pixels), draw(slope), 1 + draw(slope), draw(pixels) };
  map[2] += centre[0] - map[0] * centre[0] - map[1] * centre[1];
  map[5] += centre[1] - map[3] * centre[0] - map[4] * centre[1];
  return map;
}

class QuadratureSimulator final : public SeriesEngine
{
public:
  explicit QuadratureSimulator(QuadratureSimulation & simulation)
    : SeriesEngine(simulation)
    , m_Settings(simulation)
  {}

private:
  bool
  UsesDevice() const override
  {
    return false;
  }

  void
  Prepare() override
  {
    m_Grid = CanvasOf(m_Settings.GetSize(), 1, sizeof(float) * 2 * (FrameKinds.size() * CameraCount + 1));
    m_Grid.SetPitch(m_Settings.GetPixelPitch());
    m_Grid.isCalibrated = false; // the transforms are in the frames' space
    Declare(Result, m_Grid.OfResult(PixelType::Float32, "rad"));
    for (int output = 0; output < static_cast<int>(FrameKinds.size()) * CameraCount; ++output)
    {
      Declare(Text(FrameKinds[output / CameraCount], output % CameraCount), m_Grid);
    }
  }

  void
  ExposeCamera(const Specimen & scene, int camera, const AffineMap & map, std::mt19937 & random)
  {
    const double    photons = m_Settings.GetPhotonsPerPixel();
    const AffineMap toScene = InverseOf(map);
    const auto      record =
      [&](const char * kind, double exposures, const std::function<double(const Position &)> & light) {
        Emit(Text(kind, camera), Paint<RealImage>(m_Grid, [&](double x, double y) {
               const double dark = 100 + 10 * camera + 8 * std::sin((1.3 + camera) * x) + 5 * std::sin(0.9 * y);
               const double mean =
                 light({ toScene[0] * x + toScene[1] * y + toScene[2], toScene[3] * x + toScene[4] * y + toScene[5] });
               if (!m_Settings.GetNoise())
               {
                 return dark + mean;
               }
               const auto count = std::poisson_distribution<std::int64_t>(std::max(exposures * mean, 1e-9))(random);
               return dark + static_cast<double>(count) / exposures +
                      std::normal_distribution<double>(0, ReadNoise / std::sqrt(exposures))(random);
             }));
      };
    // The splitters share the reference out unevenly, which the quadrature sum makes up for.
    const double share = std::array{ 1.0, 0.85, 1.15, 0.95 }[camera];
    const auto   reference = [&](const Position & at) { return photons * share * scene.Beam(at); };
    const auto   signal = [&](const Position & at) { return 0.5 * photons * scene.Beam(at) * scene.Transmission(at); };
    record("mixed", 1, [&](const Position & at) {
      return std::norm(std::sqrt(reference(at)) + std::polar(std::sqrt(signal(at)), scene.Phase(at) + camera * Pi / 2));
    });
    record("signal", CalibrationExposures, signal);
    record("reference", CalibrationExposures, reference);
    record("dark", CalibrationExposures, [](const Position &) { return 0; });
    record("target", CalibrationExposures, [&](const Position & at) {
      return 0.5 * photons * scene.Beam(at) * Specimen::Target(at);
    });
  }

  void
  Compute(std::size_t) override
  {
    const Specimen scene(m_Grid, m_Settings.GetWavelength());
    Emit(Result, Paint<RealImage>(m_Grid, [&](double x, double y) { return scene.Phase({ x, y }); }));
    std::mt19937         random(m_Settings.GetSeed());
    PerCamera<AffineMap> maps{ IdentityMap };
    std::generate(
      maps.begin() + 1, maps.end(), [&] { return Misalign(scene.Centre(), m_Settings.GetMisalignment(), random); });
    for (int camera = 0; camera < CameraCount; ++camera)
    {
      ExposeCamera(scene, camera, maps[camera], random);
      NoteMatrix(findings, camera, CameraAlignment::MatrixType(maps[camera]), m_Grid, m_Grid);
    }
  }

  const QuadratureSimulation & m_Settings;
  SeriesHeader                 m_Grid;
};
} // namespace
} // namespace optics

QuadratureSimulation::QuadratureSimulation()
  : OpticsSeriesFilter("simulate")
{
  for (int output = 0; output < static_cast<int>(optics::FrameKinds.size()) * optics::CameraCount; ++output)
  {
    this->AddFurtherOutput(
      optics::Text(optics::FrameKinds[output / optics::CameraCount], output % optics::CameraCount));
  }
  this->SetPixelPitch(0.25e-3);
  this->SetEngine(std::make_unique<optics::QuadratureSimulator>(*this));
}
} // namespace itk
