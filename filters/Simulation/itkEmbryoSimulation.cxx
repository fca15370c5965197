// SPDX-License-Identifier: Apache-2.0
#include "itkEmbryoSimulation.h"

#include "Measurement/detail/MeasurementEngine.h"
#include "Simulation/detail/Canvas.h"
#include "Simulation/detail/EmbryoPhantom.h"

namespace itk
{
namespace optics
{
namespace
{
class EmbryoSimulator final : public MeasurementEngine
{
public:
  explicit EmbryoSimulator(EmbryoSimulation & simulation)
    : MeasurementEngine(simulation)
    , m_Settings(simulation)
  {}

private:
  bool
  UsesDevice() const override
  {
    return false;
  }

  void
  CheckSettings() const override
  {
    if (m_Settings.GetNumberOfCells() < 1 || m_Settings.GetNumberOfCells() > 64)
    {
      throw UsageError("`NumberOfCells` must lie from 1 to 64");
    }
    const auto isShare = [](double value) { return value >= 0 && value <= 1; };
    if (!isShare(m_Settings.GetTexture()) || !isShare(m_Settings.GetFlattening()))
    {
      throw UsageError("`Texture` and `Flattening` must lie from 0 to 1");
    }
    if (!isShare(m_Settings.GetNoise() / OpticsUnits::um))
    {
      throw UsageError("`Noise` must lie from 0 to 1000 nm");
    }
  }

  void
  Prepare() override
  {
    m_Header = CanvasOf(m_Settings.GetSize(), 1, 5 * sizeof(float));
    const double fitting = 128 * OpticsUnits::um / static_cast<double>(std::min(m_Header.size[0], m_Header.size[1]));
    m_Header.SetPitch(m_Settings.GetPixelPitch().GetNorm() > 0 ? m_Settings.GetPixelPitch()
                                                               : MakeVector(fitting, fitting));
    Declare(Result, m_Header.OfResult(PixelType::Float32, "nm"));
    Declare("DIC", m_Header.OfResult(PixelType::Float32));
    m_Truth = EmptyTable();
  }

  /** Two beams, a little apart, interfere with a bias of a quarter of a wave. */
  static std::vector<float>
  DicOf(const PathMap & path)
  {
    constexpr double radiansPerSlope = 2 * Pi * 0.25 / 0.55;
    const auto       at = [&](int x, int y) {
      return path.values[static_cast<std::size_t>(std::clamp(y, 0, path.height - 1)) * path.width +
                         std::clamp(x, 0, path.width - 1)];
    };
    std::vector<float> dic;
    for (int y = 0; y < path.height; ++y)
    {
      for (int x = 0; x < path.width; ++x)
      {
        const double slope =
          ((at(x + 1, y) - at(x - 1, y)) / path.pitch[0] + (at(x, y + 1) - at(x, y - 1)) / path.pitch[1]) /
          std::sqrt(8);
        dic.push_back(static_cast<float>((1 + std::sin(radiansPerSlope * slope)) / 2));
      }
    }
    return dic;
  }

  RealImage::Pointer
  ImageOf(const std::vector<float> & values, float factor) const
  {
    return Paint<RealImage>(m_Header, [&](double x, double y) {
      return factor * values[static_cast<std::size_t>(y) * m_Header.size[0] + static_cast<std::size_t>(x)];
    });
  }

  void
  Compute(std::size_t) override
  {
    constexpr double dicNoise = 0.01;
    EmbryoPhantom    phantom({ static_cast<int>(m_Settings.GetNumberOfCells()),
                               m_Settings.GetTexture(),
                               m_Settings.GetFlattening(),
                               m_Settings.GetPolarBody(),
                               m_Settings.GetSeed() });
    const auto &     spacing = m_Header.placement.spacing;
    PathMap          path{ static_cast<int>(m_Header.size[0]),
                           static_cast<int>(m_Header.size[1]),
                           { spacing[0] / OpticsUnits::um, spacing[1] / OpticsUnits::um },
                           {} };
    const auto       truths = phantom.Project(path);
    auto             dic = DicOf(path);
    phantom.AddNoise(path.values, m_Settings.GetNoise() / OpticsUnits::um);
    phantom.AddNoise(dic, dicNoise);
    Emit(Result, ImageOf(path.values, OpticsUnits::um / OpticsUnits::nm));
    Emit("DIC", ImageOf(dic, 1));

    m_Truth = EmptyTable();
    for (std::size_t i = 0; i < truths.size(); ++i)
    {
      const EmbryoPhantom::Cell & cell = phantom.Cells()[i];
      m_Truth.AddRow({ static_cast<double>(i + 1),
                       cell.isPolarBody ? 1.0 : 0.0,
                       truths[i].centroid[0],
                       truths[i].centroid[1],
                       cell.centre[2],
                       cell.step,
                       cell.step * truths[i].volume,
                       truths[i].volume });
    }
    findings.Set("cell_count", m_Settings.GetNumberOfCells());
  }

  static OpticsTable
  EmptyTable()
  {
    return OpticsTable(
      { "cell", "is_polar_body", "x_um", "y_um", "z_um", "index_step", "optical_volume_um3", "volume_um3" });
  }

  OpticsTable
  Table() const override
  {
    return m_Truth;
  }

  const EmbryoSimulation & m_Settings;
  SeriesHeader             m_Header;
  OpticsTable              m_Truth = EmptyTable();
};
} // namespace
} // namespace optics

EmbryoSimulation::EmbryoSimulation()
  : MeasurementWorkflowBase("simulate")
{
  this->AddFurtherOutput("DIC");
  this->SetEngine(std::make_unique<optics::EmbryoSimulator>(*this));
}
} // namespace itk
