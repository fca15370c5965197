// SPDX-License-Identifier: Apache-2.0
#include "Commands/Commands.h"
#include "Commands/Frames.h"
#include "Commands/TestObjects.h"
#include "Core/detail/HostDevice.h"
#include "IO/Optics/TransformFile.h"

#include <random>

namespace itk::optics::cli
{
namespace
{
using Kind = Parameter::Kind;
using Position = std::array<double, 2>;

/** The exposures that a calibration frame is the mean of. */
constexpr double CalibrationExposures = 16;
constexpr double ReadNoise = 3;
constexpr double IndexContrast = 0.02;

/** What stands before the cameras, in pixels of the common grid. */
class Specimen
{
public:
  Specimen(const Arguments & arguments, const io::RealImage & grid)
    : m_Centre{ arguments.Numbers("size").front() / 2, arguments.Numbers("size").back() / 2 }
    , m_Radius(0.76 * std::min(m_Centre[0], m_Centre[1]))
    , m_RadiansPerRadius(2 * Pi * IndexContrast * m_Radius * grid.GetSpacing()[0] / arguments.Number("wavelength"))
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

/** Opens and writes the file `name` in the folder, with value(position) in each pixel. */
void
WriteFrame(Invocation &                                    invocation,
           const std::string &                             name,
           io::RealImage &                                 frame,
           const std::function<double(const Position &)> & value)
{
  const auto size = frame.GetBufferedRegion().GetSize();
  float *    pixel = frame.GetBufferPointer();
  for (SizeValueType y = 0; y < size[1]; ++y)
  {
    for (SizeValueType x = 0; x < size[0]; ++x)
    {
      *pixel++ = static_cast<float>(value({ static_cast<double>(x), static_cast<double>(y) }));
    }
  }
  invocation.OpenImage(name, std::filesystem::path(invocation.GetArguments().Word("FOLDER")) / (name + ".nrrd"));
  invocation.Write(name, frame, 2);
}

void
WriteCamera(Invocation &      invocation,
            const Specimen &  scene,
            int               camera,
            const AffineMap & map,
            io::RealImage &   frame,
            std::mt19937 &    random)
{
  const Arguments & arguments = invocation.GetArguments();
  const double      photons = arguments.Number("photons");
  const bool        noisy = !arguments.Has("no-noise");
  const AffineMap   toScene = InverseOf(map);
  const auto record = [&](const char * kind, double exposures, const std::function<double(const Position &)> & light) {
    WriteFrame(invocation, Text(kind, camera), frame, [&](const Position & at) {
      const double dark = 100 + 10 * camera + 8 * std::sin((1.3 + camera) * at[0]) + 5 * std::sin(0.9 * at[1]);
      const double mean = light(
        { toScene[0] * at[0] + toScene[1] * at[1] + toScene[2], toScene[3] * at[0] + toScene[4] * at[1] + toScene[5] });
      if (!noisy)
      {
        return dark + mean;
      }
      const auto count = std::poisson_distribution<std::int64_t>(std::max(exposures * mean, 1e-9))(random);
      return dark + static_cast<double>(count) / exposures +
             std::normal_distribution<double>(0, ReadNoise / std::sqrt(exposures))(random);
    });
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
RunSimulateQuadrature(Invocation & invocation)
{
  const Arguments & arguments = invocation.GetArguments();
  const auto &      sides = arguments.Numbers("size");
  if (!HostMemoryHolds(2 * sizeof(float) * sides.front() * sides.back()))
  {
    throw Error(Text("memory cannot hold a simulation of ", sides.front(), " x ", sides.back(), " pixels"));
  }
  const auto frame = io::RealImage::New();
  frame->SetRegions(MakeSize(std::lround(sides.front()), std::lround(sides.back()), 1));
  ApplyPitch(invocation, *frame);
  frame->Allocate();

  const Specimen scene(arguments, *frame);
  WriteFrame(invocation, "phase", *frame, [&](const Position & at) { return scene.Phase(at); });
  std::mt19937                             random(static_cast<std::uint32_t>(arguments.Number("seed")));
  std::array<AffineMap, CameraCount>       maps{ IdentityMap };
  std::vector<CameraAlignment::MatrixType> inSpace;
  std::generate(
    maps.begin() + 1, maps.end(), [&] { return Misalign(scene.Centre(), arguments.Number("misalignment"), random); });
  for (int camera = 0; camera < CameraCount; ++camera)
  {
    WriteCamera(invocation, scene, camera, maps[camera], *frame, random);
    invocation.GetReport().Set(Text("matrices/", camera),
                               std::vector<double>(maps[camera].begin(), maps[camera].end()));
    inSpace.push_back(CameraAlignment(CameraAlignment::MatrixType(maps[camera])).GetMatrixInSpace(*frame, *frame));
  }
  invocation.OpenFile("cameras", std::filesystem::path(arguments.Word("FOLDER")) / "cameras.tfm");
  io::WriteTransforms(invocation.GetFile("cameras"), inSpace);
}
} // namespace

Command
SimulateQuadratureCommand()
{
  Parameter wavelength = WavelengthParameter().Default("632.8");
  wavelength.required = false;
  return {
    "simulate quadrature",
    "Makes the frames of an embryo through four misaligned, noisy cameras.",
    {
      Parameter("FOLDER",
                Kind::OutputFolder,
                "Gets mixed0.nrrd to mixed3.nrrd, and likewise signal, reference, dark and target; the true "
                "phase.nrrd; and the true cameras.tfm."),
      wavelength,
      PitchParameter("The pixel pitch at the sample, which with --size sets the embryo's size and so its phase.")
        .Values(1, 1, "um")
        .Default("0.25"),
      Parameter("size", Kind::Integer, "The cameras' size in pixels.")
        .Values(1, 2, "W[,H]")
        .Within(32, 16384)
        .Default("640,480"),
      Parameter("misalignment",
                Kind::Number,
                "The most that cameras 1 to 3 are shifted, in pixels; they are turned and stretched by as much.")
        .Within(0, 1000)
        .Default("3"),
      Parameter("photons", Kind::Number, "The reference beam's count in a pixel.").Within(1e-3, 1e9).Default("1000"),
      Parameter("no-noise", Kind::Switch, "Leaves out shot noise and read noise."),
      Parameter("seed", Kind::Integer, "Of the noise and the misalignment.").Within(0, 4e9).Default("1"),
    },
    RunSimulateQuadrature
  };
}
} // namespace itk::optics::cli
