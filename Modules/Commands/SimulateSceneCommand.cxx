// SPDX-License-Identifier: Apache-2.0
#include "Camera/detail/Spectra.h"
#include "Commands/ColourChart.h"
#include "Commands/Commands.h"
#include "Commands/Spectral.h"
#include "IO/Support/NumberText.h"
#include "itkOpticsSpectrum.h"

namespace itk::optics::cli
{
namespace
{
using Kind = Parameter::Kind;

/** The reflectances of a row at one wavelength. */
using Painter = std::function<void(std::size_t y, double wavelength, float * row)>;

Painter
Chart(std::size_t width, std::size_t height)
{
  return [=, nodes = io::Scaled(io::Stepping(380, 10, 730), Nanometre)](std::size_t y, double wavelength, float * row) {
    const Blend blend = Locate(nodes, wavelength);
    for (std::size_t x = 0; x < width; ++x)
    {
      row[x] =
        static_cast<float>(Blended(ChartReflectances.at(4 * y / height * 6 + 6 * x / width).data(), blend) / 1000);
    }
  };
}

Painter
Points(std::size_t width, std::size_t height, std::size_t step)
{
  return [=](std::size_t y, double, float * row) {
    for (std::size_t x = 0; x < width; ++x)
    {
      row[x] = x % step == width / 2 % step && y % step == height / 2 % step ? 1 : 0;
    }
  };
}

/** Each pixel has the exact share of either side, at the contrast of 4 to 1 that ISO 12233 asks for. */
Painter
Edge(std::size_t width, std::size_t height, double degrees)
{
  const double slope = std::tan(degrees * Pi / 180);
  const double run = std::max(std::abs(slope), 1e-6); // how far the edge moves within a row
  const auto   integral = [](double t) {
    return (std::pow(std::max(t, 0.0), 2) - std::pow(std::max(t - 1, 0.0), 2)) / 2;
  };
  return [=](std::size_t y, double, float * row) {
    const double edge =
      static_cast<double>(width) / 2 + slope * (static_cast<double>(height) / 2 - static_cast<double>(y) - 0.5);
    for (std::size_t x = 0; x < width; ++x)
    {
      const double beyond = std::clamp(static_cast<double>(x) + 1 - edge, -run, 1 + run);
      row[x] = static_cast<float>(0.2 + 0.6 * (integral(beyond + run / 2) - integral(beyond - run / 2)) / run);
    }
  };
}

double
PhotonsOf(const std::string & illuminant, double wavelength)
{
  const double energy = illuminant == "d65" ? OpticsSpectrum::GetDaylight(wavelength) / 100 : 1;
  return 1e-3 * energy / OpticsSpectrum::GetPhotonEnergy(illuminant == "equal-photons" ? 560 * Nanometre : wavelength);
}

void
RunSimulateScene(Invocation & invocation)
{
  const Arguments & arguments = invocation.GetArguments();
  const auto &      wavelengths = arguments.Numbers("wavelengths");
  const auto        width = static_cast<std::size_t>(arguments.Numbers("size").front());
  const auto        height = static_cast<std::size_t>(arguments.Numbers("size").back());
  const auto        scene = io::RealImage::New();
  scene->SetRegions(MakeSize(width, height, wavelengths.size()));
  scene->Allocate();
  OpticsSpectrum::SetWavelengths(scene->GetMetaDataDictionary(), wavelengths);
  NoteGeometry(arguments, *scene);

  const std::map<std::string, Painter> painters{
    { "chart", Chart(width, height) },
    { "points", Points(width, height, static_cast<std::size_t>(arguments.Number("step"))) },
    { "edge", Edge(width, height, arguments.Number("slant")) }
  };
  const Painter & paint = painters.at(arguments.Word("object"));
  for (std::size_t row = 0; row < height * wavelengths.size(); ++row)
  {
    paint(row % height, wavelengths[row / height], scene->GetBufferPointer() + row * width);
  }
  ScaleBands(*scene, [&](double wavelength) { return PhotonsOf(arguments.Word("illuminant"), wavelength); });
  if (OpticsSpectrum::GetMeanLuminance(scene) > 0)
  {
    SetMeanLuminance(arguments, *scene, "the scene");
  }
  else
  {
    invocation.Warn("none of the wavelengths is visible, so white has about 1 mW/(sr nm m^2) in place of a luminance");
  }
  WriteSpectral(invocation, "OUT", *scene);
}
} // namespace

Command
SimulateSceneCommand()
{
  return {
    "simulate scene",
    "Makes a spectral scene: a colour chart, a grid of points or a slanted edge.",
    {
      Parameter("OUT",
                Kind::OutputFile,
                "A .png gets a picture; .mat, .nrrd, .mha, .nii, .fits and .tif get photons/(s sr nm m^2)."),
      Parameter("object", Kind::Choice, "The chart has the 24 patches of a ColorChecker.")
        .OneOf({ "chart", "points", "edge" })
        .Default("chart"),
      Parameter("size", Kind::Integer, "In pixels.").Within(1, 20000).Values(1, 2, "W[,H]").Default("384,256"),
      WavelengthsParameter("The bands.").Default("400:10:700"),
      Parameter("illuminant", Kind::Choice, "The light.")
        .OneOf({ "d65", "equal-energy", "equal-photons" })
        .Default("d65"),
      MeanLuminanceParameter("In cd/m^2.").Default("100"),
      Parameter("step", Kind::Integer, "Between the points, in pixels; one is at (W / 2, H / 2).")
        .Within(1, 20000)
        .Default("32"),
      Parameter("slant", Kind::Degrees, "Of the edge, clockwise from upright.").In("deg").Within(-45, 45).Default("5"),
      FieldOfViewParameter("The full horizontal angle, to be stored with it."),
      SceneDistanceParameter("The distance, to be stored with it."),
      ExposureParameter(),
    },
    RunSimulateScene
  };
}
} // namespace itk::optics::cli
