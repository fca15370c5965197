// SPDX-License-Identifier: Apache-2.0
#include "itkSceneSimulation.h"

#include "Camera/detail/Spectra.h"
#include "Simulation/detail/Canvas.h"
#include "Simulation/detail/ColourChart.h"
#include "Workflow/detail/SceneStages.h"
#include "itkOpticsSpectrum.h"

namespace itk
{
namespace optics
{
namespace
{
/** The reflectances of a row at one wavelength. */
using Painter = std::function<void(std::size_t y, double wavelength, float * row)>;

Painter
Chart(std::size_t width, std::size_t height)
{
  return [=, nodes = WavelengthsInSteps(380, 10, 730)](std::size_t y, double wavelength, float * row) {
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
Edge(std::size_t width, std::size_t height, double slant)
{
  const double slope = std::tan(slant);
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
PhotonsOf(SimulationEnums::Illuminant illuminant, double wavelength)
{
  const double energy =
    illuminant == SimulationEnums::Illuminant::D65 ? OpticsSpectrum::GetDaylight(wavelength) / 100 : 1;
  return 1e-3 * energy /
         OpticsSpectrum::GetPhotonEnergy(illuminant == SimulationEnums::Illuminant::EqualPhotons ? 560 * Nanometre
                                                                                                 : wavelength);
}

class SceneSimulator final : public SeriesEngine
{
public:
  explicit SceneSimulator(SceneSimulation & simulation)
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
    if (m_Settings.GetPointSpacing() == 0)
    {
      throw UsageError("`PointSpacing` must be positive");
    }
    m_Wavelengths =
      m_Settings.GetWavelengths().empty() ? WavelengthsInSteps(400, 10, 700) : m_Settings.GetWavelengths();
    SeriesHeader header = CanvasOf(m_Settings.GetSize(), m_Wavelengths.size(), sizeof(float));
    header.placement.dimension = 3;
    header.SetWavelengths(m_Wavelengths);
    header.notes[ValueUnitKey] = "photons/(s sr nm m^2)";
    if (m_Settings.HasFieldOfView())
    {
      header.notes[FieldOfViewKey] = NoteOf(m_Settings.GetFieldOfView() * 180 / Pi);
    }
    if (m_Settings.HasSceneDistance())
    {
      header.notes[DistanceKey] = NoteOf(m_Settings.GetSceneDistance());
    }
    Declare(Result, header);
  }

  void
  Compute(std::size_t) override
  {
    const SeriesHeader & header = Outputs().at(Result);
    const auto [width, height, bands] = header.size;
    const auto scene = ImageOnGrid<RealImage>(header, bands);
    header.GiveMetaData(scene->GetMetaDataDictionary());
    const Painter paint = std::array{ Chart(width, height),
                                      Points(width, height, m_Settings.GetPointSpacing()),
                                      Edge(width, height, m_Settings.GetSlant()) }
                            .at(static_cast<std::size_t>(m_Settings.GetPattern()));
    for (std::size_t row = 0; row < height * bands; ++row)
    {
      paint(row % height, m_Wavelengths[row / height], scene->GetBufferPointer() + row * width);
    }
    ScaleBands(*scene, [&](double wavelength) { return PhotonsOf(m_Settings.GetIlluminant(), wavelength); });
    if (const double own = OpticsSpectrum::GetMeanLuminance(scene); own > 0)
    {
      ScaleBands(*scene, [&](double) { return m_Settings.GetMeanLuminance() / own; });
    }
    else
    {
      findings.Warn("none of the wavelengths is visible, so white has about 1 mW/(sr nm m^2) in place of a luminance");
    }
    Emit(Result, scene);
  }

  const SceneSimulation & m_Settings;
  std::vector<double>     m_Wavelengths;
};
} // namespace
} // namespace optics

SceneSimulation::SceneSimulation()
  : OpticsSeriesFilter("simulate")
{
  this->SetEngine(std::make_unique<optics::SceneSimulator>(*this));
}
} // namespace itk
