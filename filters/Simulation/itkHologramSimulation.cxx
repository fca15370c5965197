// SPDX-License-Identifier: Apache-2.0
#include "itkHologramSimulation.h"

#include "Simulation/detail/Canvas.h"
#include "Simulation/detail/TestObjects.h"
#include "Workflow/detail/QuantityStage.h"
#include "itkFresnelPropagationImageFilter.h"

#include <numeric>
#include <random>

namespace itk
{
namespace optics
{
namespace
{
class HologramSimulator final : public SeriesEngine
{
public:
  explicit HologramSimulator(HologramSimulation & simulation)
    : SeriesEngine(simulation)
    , m_Settings(simulation)
  {}

private:
  using Propagation = FresnelPropagationImageFilter<ComplexImage>;

  bool
  IsDiffuse() const
  {
    return m_Settings.GetObjectType() == HolographyEnums::ObjectType::Speckle;
  }

  /** The object's centre pixel lies on the axis of a sensor whose first pixel is the origin. */
  double
  Centre(int axis) const
  {
    return std::floor(static_cast<double>(m_Object.size[axis]) / 2);
  }

  void
  Prepare() override
  {
    RequireQuantity(m_Settings.GetQuantity(), { Quantity::Intensity, Quantity::Field });
    if (!m_Settings.HasWavelength() || !m_Settings.HasObjectDistance() || m_Settings.GetPixelPitch().GetNorm() == 0)
    {
      throw UsageError("`Wavelength`, `ObjectDistance` and `PixelPitch` are required");
    }
    if (m_Settings.GetNumberOfFrames() == 0)
    {
      throw UsageError("`NumberOfFrames` must be positive");
    }
    m_Object = CanvasOf(m_Settings.GetSize(), 1, 2.5 * sizeof(Complex)).OfResult(PixelType::Complex64);
    m_Object.SetPitch(m_Settings.GetPixelPitch());
    const double lambdaD =
      m_Settings.GetWavelength() / m_Settings.GetRefractiveIndex() * std::abs(m_Settings.GetObjectDistance());
    if (IsDiffuse() && lambdaD == 0)
    {
      throw UsageError("a speckled object needs a `ObjectDistance` that is not zero");
    }
    // The grid that the direct method maps on to the sensor's.
    for (int axis = 0; IsDiffuse() && axis < 2; ++axis)
    {
      double &     spacing = m_Object.placement.spacing[axis];
      const double pitch = std::exchange(spacing, lambdaD / (static_cast<double>(m_Object.size[axis]) * spacing));
      m_Object.placement.origin[axis] = Centre(axis) * (pitch - spacing);
    }
    const auto outline = ComplexImage::New();
    m_Object.GiveGrid(*outline, 1);
    auto & filter = Stage<Propagation>();
    filter.SetInput(outline);
    filter.SetMethod(IsDiffuse() ? HolographyEnums::Method::Direct : HolographyEnums::Method::AngularSpectrum);
    filter.SetWavelength(m_Settings.GetWavelength());
    filter.SetRefractiveIndex(m_Settings.GetRefractiveIndex());
    filter.SetDistance(m_Settings.GetObjectDistance());
    Check(filter);
    // The phase of a rough surface is random, so no chirp on it can be undersampled.
    if (!IsDiffuse() && !filter.GetSamplingWarning().empty())
    {
      findings.Warn(
        Text("light wraps round the simulated field beyond ", filter.GetMaximumValidDistance(), " mm; raise `Size`"));
    }
    SeriesHeader sensor = m_Object;
    sensor.TakeGrid(*filter.GetOutput());
    const std::size_t frames = m_Settings.GetNumberOfFrames();
    SetFrameCount(frames);
    Declare(Result, SeriesOf(QuantityStage::HeaderOf(sensor, m_Settings.GetQuantity()), frames));
    Declare("TrueField", SeriesOf(m_Object, frames));
  }

  ComplexImage::Pointer
  MakeObject(std::size_t frame, std::mt19937 & random) const
  {
    constexpr double orbit = 0.05;
    const double     turn = 2 * Pi * static_cast<double>(frame) / m_Settings.GetNumberOfFrames();
    const auto       shift = std::polar(orbit, turn) - orbit;

    // Each pixel of a rough surface sums many scatterers.
    std::normal_distribution<double> scatter(0, std::sqrt(0.5));
    return Paint<ComplexImage>(m_Object, [&](double column, double row) -> std::complex<double> {
      const double x = (column - Centre(0)) / static_cast<double>(m_Object.size[0]) - shift.real();
      const double y = (row - Centre(1)) / static_cast<double>(m_Object.size[1]) - shift.imag();
      if (m_Settings.GetObjectType() == HolographyEnums::ObjectType::Phase)
      {
        return std::polar(1.0, m_Settings.GetPeakPhase() * Cells(x, y));
      }
      return IsDiffuse() ? Die(x, y) * std::complex<double>{ scatter(random), scatter(random) } : BarTarget(x, y);
    });
  }

  /** What a camera records of the field, in units of the mean or in photons. */
  RealImage::Pointer
  Expose(const std::complex<float> * field, std::mt19937 & random) const
  {
    // A diffuse object needs a reference wave. An in-line hologram brings its own: the light that missed the object.
    const auto   add = [](double sum, std::complex<float> value) { return sum + std::norm(value); };
    const double mean =
      std::accumulate(field, field + m_Object.Area(), 0.0, add) / static_cast<double>(m_Object.Area());
    const double offAxis = m_Settings.HasSideband() ? 1 : 0;
    const double reference = IsDiffuse() ? 4 * std::sqrt(mean) : offAxis;
    const double photons = m_Settings.GetPhotonsPerPixel() / (mean + reference * reference);
    const auto   sideband = m_Settings.GetSideband();
    return Paint<RealImage>(m_Object, [&](double x, double y) {
      const double turns = sideband[0] * x / static_cast<double>(m_Object.size[0]) +
                           sideband[1] * y / static_cast<double>(m_Object.size[1]);
      const double intensity = std::norm(std::complex<double>(*field++) + std::polar(reference, -2 * Pi * turns));
      return photons > 0 && intensity > 0
               ? static_cast<double>(std::poisson_distribution<std::int64_t>(photons * intensity)(random))
               : intensity;
    });
  }

  void
  Compute(std::size_t frame) override
  {
    std::mt19937 random(m_Settings.GetSeed() + (frame << 16));
    auto &       filter = Stage<Propagation>();
    filter.SetInput(MakeObject(frame, random));
    Emit("TrueField", filter.GetInput());
    Emit(Result, RunTo(false, filter));
    if (m_Settings.GetQuantity() == Quantity::Intensity)
    {
      Emit(Result, Expose(filter.GetOutput()->GetBufferPointer(), random));
    }
  }

  const HologramSimulation & m_Settings;
  SeriesHeader               m_Object;
};
} // namespace
} // namespace optics

HologramSimulation::HologramSimulation()
  : OpticsSeriesFilter("simulate")
{
  this->AddFurtherOutput("TrueField");
  this->SetEngine(std::make_unique<optics::HologramSimulator>(*this));
}
} // namespace itk
