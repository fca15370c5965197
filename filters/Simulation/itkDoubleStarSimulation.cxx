// SPDX-License-Identifier: Apache-2.0
#include "itkDoubleStarSimulation.h"

#include "Core/detail/SeriesEngine.h"
#include "Simulation/detail/Canvas.h"
#include "Workflow/detail/CutoffSettings.h"
#include "itkKolmogorovBurstImageFilter.h"

#include <iomanip>

namespace itk
{
namespace optics
{
namespace
{
class PairSimulator final : public SeriesEngine
{
public:
  explicit PairSimulator(DoubleStarSimulation & simulation)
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
  CheckSettings() const override
  {
    m_Settings.CheckTelescope();
    if (m_Settings.GetFriedParameter() + m_Settings.GetSeeingRatio() == 0)
    {
      throw UsageError("speckles need seeing; give `FriedParameter` or `SeeingRatio`");
    }
    if (const double cutoff = ApertureOf(m_Settings).Cutoff(); cutoff > 0.5)
    {
      throw UsageError(Text("the cut-off is ", cutoff, " cycles a pixel; a star between pixels needs at most 0.5"));
    }
    const auto side = static_cast<double>(std::min(m_Settings.GetSize()[0], m_Settings.GetSize()[1]));
    if (!(m_Settings.GetSeparation() >= 0 && m_Settings.GetSeparation() <= 0.8 * side))
    {
      throw UsageError(Text("`Separation` must lie from 0 to ", 0.8 * side, " pixels, for that `Size`"));
    }
    if (!(m_Settings.GetMagnitudeDifference() >= 0 && m_Settings.GetPhotonsPerFrame() > 0 &&
          std::isfinite(m_Settings.GetPositionAngle())))
    {
      throw UsageError(
        "`MagnitudeDifference` must not be negative, `PhotonsPerFrame` must be positive, and `PositionAngle` finite");
    }
  }

  void
  Prepare() override
  {
    SeriesHeader burst = CanvasOf(m_Settings.GetSize(), m_Settings.GetNumberOfFrames(), sizeof(float));
    burst.fitsCards = { "ROWORDER= 'BOTTOM-UP'", "HISTORY itk-optics: a simulated double star" };
    if (const double degrees = m_Settings.GetPixelScale() * 180 / Pi; degrees > 0)
    {
      const auto card = [](const char * start, double value) {
        return Text(start, std::uppercase, std::scientific, std::setprecision(12), std::setw(20), value);
      };
      burst.fitsCards.insert(
        burst.fitsCards.begin(),
        { "CTYPE1  = 'RA---TAN'", "CTYPE2  = 'DEC--TAN'", card("CDELT1  = ", -degrees), card("CDELT2  = ", degrees) });
    }
    Declare(Result, burst);
  }

  /** A point between pixels: it has all frequencies that they can hold, alike. */
  static std::vector<double>
  PointAt(double place, std::size_t count)
  {
    std::vector<double> samples(count);
    for (std::size_t i = 0; i < count; ++i)
    {
      const double angle = Pi * (static_cast<double>(i) - place);
      const auto   period = static_cast<double>(count + count % 2);
      samples[i] = std::abs(angle) < 1e-9 ? 1 : std::sin(angle) / (period * std::tan(angle / period));
    }
    return samples;
  }

  void
  Compute(std::size_t) override
  {
    const Size<2> size = m_Settings.GetSize();
    const auto    offset = std::polar(m_Settings.GetSeparation(), m_Settings.GetPositionAngle() + Pi / 2);
    const double  ratio = std::pow(10, -0.4 * m_Settings.GetMagnitudeDifference());
    const auto    object = Image<float, 2>::New();
    object->SetRegions(size);
    object->Allocate(true);
    for (const auto & [side, light] : { std::pair{ -0.5, 1.0 }, { 0.5, ratio } })
    {
      const auto columns = PointAt(static_cast<double>(size[0]) / 2 + side * offset.real(), size[0]);
      const auto rows = PointAt(static_cast<double>(size[1]) / 2 + side * offset.imag(), size[1]);
      for (std::size_t at = 0; at < size[0] * size[1]; ++at)
      {
        object->GetBufferPointer()[at] += static_cast<float>(light * columns[at % size[0]] * rows[at / size[0]]);
      }
    }
    const auto burst = KolmogorovBurstImageFilter::New();
    m_Settings.GiveTelescope(*burst);
    burst->SetInput(object);
    burst->SetSeed(m_Settings.GetSeed());
    burst->SetNumberOfFrames(m_Settings.GetNumberOfFrames());
    burst->SetPhotonsPerPixel(m_Settings.GetPhotonsPerFrame() / static_cast<double>(size[0] * size[1]));
    Observe(*burst);
    Check(*burst);
    Update(*burst, *burst->GetOutput());
    Emit(Result, burst->GetOutput());
    findings.Set("offset_x_px", offset.real());
    findings.Set("offset_y_px", offset.imag());
  }

  const DoubleStarSimulation & m_Settings;
};
} // namespace
} // namespace optics

DoubleStarSimulation::DoubleStarSimulation()
  : TelescopeWorkflowBase("simulate")
{
  this->SetEngine(std::make_unique<optics::PairSimulator>(*this));
}
} // namespace itk
