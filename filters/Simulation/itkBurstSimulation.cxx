// SPDX-License-Identifier: Apache-2.0
#include "itkBurstSimulation.h"

#include "Core/detail/SeriesEngine.h"
#include "Simulation/detail/Canvas.h"
#include "Simulation/detail/TestObjects.h"
#include "itkKolmogorovBurstImageFilter.h"

#include <numeric>

namespace itk
{
namespace optics
{
namespace
{
class SkySimulator final : public SeriesEngine
{
public:
  explicit SkySimulator(BurstSimulation & simulation)
    : SeriesEngine(simulation)
    , m_Settings(simulation)
  {}

private:
  bool
  UsesDevice() const override
  {
    return false;
  }

  double
  CoreSeconds() override
  {
    const double ofFrame = Input("Primary")
                             ? NanosecondEach()
                             : 1e-9 * static_cast<double>(m_Settings.GetSize()[0] * m_Settings.GetSize()[1]);
    return 200 * ofFrame * m_Settings.GetNumberOfFrames();
  }

  void
  Prepare() override
  {
    m_Settings.CheckTelescope();
    if (m_Settings.GetFriedParameter() == 0 && m_Settings.GetSeeingRatio() == 0)
    {
      throw UsageError("the seeing is missing; give `FriedParameter` or `SeeingRatio`");
    }
    const SeriesHeader given = Input("Primary") ? MainInput().header : CanvasOf(m_Settings.GetSize(), 1, sizeof(float));
    if (given.size[2] > 1)
    {
      throw Error(given.name + " is a stack, but the object is one image");
    }
    SeriesHeader burst =
      CanvasOf(MakeSize(given.size[0], given.size[1]), m_Settings.GetNumberOfFrames(), sizeof(float));
    burst.placement = given.placement;
    burst.placement.dimension = 3;
    burst.fitsCards = given.fitsCards;
    burst.fitsCards.emplace_back("HISTORY itk-optics: simulated through Kolmogorov turbulence");
    Declare(Result, burst);
    Declare("Truth", given.OfResult(PixelType::Float32));
  }

  RealImage::Pointer
  MakeObject() const
  {
    if (Input("Primary"))
    {
      const SeriesInput input = MainInput();
      input.RequireReal();
      auto image = input.ReadAll<RealImage>();
      RequireFinite(PixelsOf(*image).plane, input.header);
      return image;
    }
    const SeriesHeader & grid = Outputs().at("Truth");
    const double         centreX = std::floor(static_cast<double>(grid.size[0]) / 2);
    const double         centreY = std::floor(static_cast<double>(grid.size[1]) / 2);
    return Paint<RealImage>(grid, [&, sky = m_Settings.GetSky()](double x, double y) {
      constexpr double granule = 28; // pixels
      const double     companion =
        sky == SimulationEnums::Sky::DoubleStar && x == centreX + 6 && y == centreY + 3 ? 0.5 : 0;
      const double stars = x == centreX && y == centreY ? 1 : companion;
      if (sky == SimulationEnums::Sky::Sunspot)
      {
        return Granulation(x / granule, y / granule) * SunspotShade(std::hypot(x - centreX, y - centreY) / granule);
      }
      return sky == SimulationEnums::Sky::Granulation ? Granulation(x / granule, y / granule) : stars;
    });
  }

  void
  Compute(std::size_t) override
  {
    const SeriesHeader & grid = Outputs().at("Truth");
    const auto           object = Image<float, 2>::New();
    object->SetRegions(MakeSize(grid.size[0], grid.size[1]));
    const auto connect = [&] {
      auto filter = KolmogorovBurstImageFilter::New();
      m_Settings.GiveTelescope(*filter);
      filter->SetInput(object);
      filter->SetSeed(m_Settings.GetSeed());
      return filter;
    };
    const auto burst = connect();
    burst->SetNumberOfFrames(m_Settings.GetNumberOfFrames());
    burst->SetPhotonsPerPixel(m_Settings.GetPhotonsPerPixel());
    burst->SetSeeingGradient(m_Settings.GetSeeingGradient());
    burst->SetIsoplanaticRadius(m_Settings.GetIsoplanaticRadius());
    burst->SetCorrectedModes(m_Settings.GetCorrectedModes());
    burst->SetEfficiencies(m_Settings.GetEfficiencies());
    burst->SetLockPoint(m_Settings.GetLockPoint());
    Observe(*burst);
    Check(*burst); // before the object is painted, which takes long for a size that is refused
    object->SetPixelContainer(MakeObject()->GetPixelContainer());
    Update(*burst, *burst->GetOutput());
    Emit(Result, burst->GetOutput());

    const auto perfect = connect();
    perfect->SetFriedParameter(0);
    perfect->SetSeeingRatio(0);
    perfect->SetPhotonsPerPixel(0);
    perfect->SetNumberOfFrames(1);
    perfect->Update();
    const double light = std::accumulate(object->GetBufferPointer(), object->GetBufferPointer() + grid.Area(), 0.0);
    const double photons = m_Settings.GetPhotonsPerPixel();
    const auto   scale = static_cast<float>(photons > 0 ? photons * static_cast<double>(grid.Area()) / light : 1);
    std::for_each_n(perfect->GetOutput()->GetBufferPointer(), grid.Area(), [&](float & value) { value *= scale; });
    Emit("Truth", perfect->GetOutput());
  }

  const BurstSimulation & m_Settings;
};
} // namespace
} // namespace optics

BurstSimulation::BurstSimulation()
  : TelescopeWorkflowBase("simulate")
{
  this->AddFurtherOutput("Truth");
  this->SetEngine(std::make_unique<optics::SkySimulator>(*this));
}
} // namespace itk
