// SPDX-License-Identifier: Apache-2.0
#include "itkParticleSimulation.h"

#include "Core/detail/FastLength.h"
#include "Measurement/detail/MeasurementEngine.h"
#include "Measurement/detail/Particles/ParticleTable.h"
#include "Simulation/detail/Canvas.h"
#include "itkFresnelPropagationImageFilter.h"

#include <random>

namespace itk
{
namespace optics
{
namespace
{
class ParticleSimulator final : public MeasurementEngine
{
public:
  // NOLINTNEXTLINE(bugprone-random-generator-seed): each run seeds it
  explicit ParticleSimulator(ParticleSimulation & simulation)
    : MeasurementEngine(simulation)
    , m_Settings(simulation)
  {}

private:
  void
  Prepare() override
  {
    const auto depths = m_Settings.GetDepthRange();
    const auto pitch = m_Settings.GetPixelPitch();
    if (!(m_Settings.GetWavelength() > 0) || !(depths[0] >= 0 && depths[1] > 0 && depths[1] >= depths[0]) ||
        !(pitch[0] > 0) || pitch[0] != pitch[1])
    {
      throw UsageError("`Wavelength`, a `PixelPitch` of square pixels and a rising `DepthRange` are required");
    }
    m_Diameters = m_Settings.HasDiameters() ? m_Settings.GetDiameters() : MakeVector(4 * pitch[0], 10 * pitch[0]);
    m_Sensor = CanvasOf(m_Settings.GetSize(), 1, 100);
    if (!(m_Diameters[0] > 0 && m_Diameters[1] >= m_Diameters[0]) || !(m_Settings.GetPhotonsPerPixel() > 0) ||
        4 * m_Diameters[1] / pitch[0] > static_cast<double>(std::min(m_Sensor.size[0], m_Sensor.size[1])) ||
        m_Settings.GetNumberOfFrames() == 0)
    {
      throw UsageError(
        "`Diameters` must rise, up to a quarter of the sensor; `PhotonsPerPixel` and `NumberOfFrames` be positive");
    }
    m_Sensor.SetPitch(pitch);
    m_Beam = m_Sensor;
    // So wide that the steepest light, or else what goes twice as far as the sensor is wide, does not wrap round.
    const double sine = std::min(m_Settings.GetWavelength() / m_Settings.GetRefractiveIndex() / (2 * pitch[0]), 0.9);
    for (int axis = 0; axis < 2; ++axis)
    {
      const auto side = static_cast<double>(m_Sensor.size[axis]);
      m_Beam.size[axis] = FastLength(
        static_cast<int>(1.25 * side + std::min(depths[1] * std::tan(std::asin(sine)) / pitch[0], 2 * side)));
    }
    SetFrameCount(m_Settings.GetNumberOfFrames());
    ComputeInOrder();
    Declare(Result, SeriesOf(m_Sensor, m_Settings.GetNumberOfFrames(), m_Settings.GetFrameInterval()));
  }

  double
  Pitch() const
  {
    return m_Sensor.placement.spacing[0] / OpticsUnits::um;
  }

  double
  Side(int axis) const
  {
    return static_cast<double>(m_Sensor.size[axis] - 1) * Pitch();
  }

  ParticleRecord
  Born()
  {
    const auto between = [&](double least, double most) {
      return std::uniform_real_distribution<double>(least, most)(m_Random);
    };
    const auto depths = m_Settings.GetDepthRange() / OpticsUnits::um;
    return { 0,
             ++m_Tracks,
             { between(0, Side(0)),
               between(0, Side(1)),
               between(depths[0], depths[1]),
               between(m_Diameters[0], m_Diameters[1]) / OpticsUnits::um / 2,
               -1 } };
  }

  void
  Advance()
  {
    std::normal_distribution<double> jitter(0, 0.5 * Pitch());
    const std::complex<double>       middle{ Side(0) / 2, Side(1) / 2 };
    const auto                       turn = std::polar(1.0, 8 * Pitch() / std::abs(middle));
    for (ParticleRecord & record : m_Present)
    {
      Particle & disc = record.particle;
      const auto place = middle + (std::complex(disc.x, disc.y) - middle) * turn;
      disc = { place.real() + jitter(m_Random),
               place.imag() + jitter(m_Random),
               std::abs(disc.z + jitter(m_Random)),
               disc.radius,
               disc.contrast };
      record = disc.x < 0 || disc.y < 0 || disc.x > Side(0) || disc.y > Side(1) ? Born() : record;
    }
  }

  /** Each pixel loses the share of its light that the disc covers. */
  void
  Shade(const Particle & disc, ComplexImage & field) const
  {
    constexpr int parts = 8;
    const double  radius = disc.radius / Pitch();
    const auto    width = static_cast<long>(m_Beam.size[0]);
    const auto    height = static_cast<long>(m_Beam.size[1]);
    const auto    reach = std::lround(radius) + 2;
    for (long at = 0; at < 4 * reach * reach; ++at)
    {
      const long x = std::lround(disc.x / Pitch()) + at % (2 * reach) - reach;
      const long y = std::lround(disc.y / Pitch()) + at / (2 * reach) - reach;
      float      light = 0;
      for (int part = 0; part < parts * parts; ++part)
      {
        const double dx = static_cast<double>(x) + (part % parts + 0.5) / parts - 0.5 - disc.x / Pitch();
        const double dy =
          static_cast<double>(y) + (std::floor(1.0 * part / parts) + 0.5) / parts - 0.5 - disc.y / Pitch();
        light += dx * dx + dy * dy < radius * radius ? 0 : 1.f / (parts * parts);
      }
      field.GetBufferPointer()[(y + height) % height * width + (x + width) % width] *= light;
    }
    field.Modified();
  }

  void
  Compute(std::size_t frame) override
  {
    if (frame == 0)
    {
      m_Random.seed(m_Settings.GetSeed());
      m_Tracks = 0;
      m_Records.clear();
      m_Present.resize(m_Settings.GetNumberOfParticles());
      std::generate(m_Present.begin(), m_Present.end(), [&] { return Born(); });
    }
    else
    {
      Advance();
    }
    std::sort(
      m_Present.begin(), m_Present.end(), [](const auto & a, const auto & b) { return a.particle.z > b.particle.z; });
    const auto field = Paint<ComplexImage>(m_Beam, [](double, double) { return 1.f; });
    auto &     filter = Stage<FresnelPropagationImageFilter<ComplexImage>>();
    filter.SetInput(field);
    filter.SetWavelength(m_Settings.GetWavelength());
    filter.SetRefractiveIndex(m_Settings.GetRefractiveIndex());
    for (std::size_t i = 0; i < m_Present.size(); ++i)
    {
      const Particle & disc = m_Present[i].particle;
      m_Records.push_back({ frame, m_Present[i].track, disc });
      Shade(disc, *field);
      filter.SetDistance((disc.z - (i + 1 < m_Present.size() ? m_Present[i + 1].particle.z : 0)) * OpticsUnits::um);
      RunTo(false, filter);
      std::copy_n(filter.GetOutput()->GetBufferPointer(), m_Beam.Area(), field->GetBufferPointer());
    }
    Emit(Result, Paint<RealImage>(m_Sensor, [&](double x, double y) {
           const double beam =
             1 - 0.4 * (std::pow(x * Pitch() / Side(0) - 0.5, 2) + std::pow(y * Pitch() / Side(1) - 0.5, 2));
           const double mean = m_Settings.GetPhotonsPerPixel() * beam *
                               std::norm(field->GetPixel(MakeIndex(std::lround(x), std::lround(y), 0L)));
           return std::poisson_distribution<std::int64_t>(mean + 1e-9)(m_Random);
         }));
  }

  OpticsTable
  Table() const override
  {
    return TableOfParticles(m_Records, m_Settings.GetFrameInterval());
  }

  const ParticleSimulation &  m_Settings;
  SeriesHeader                m_Sensor;
  SeriesHeader                m_Beam;
  Vector<double, 2>           m_Diameters;
  std::mt19937                m_Random;
  int                         m_Tracks{};
  std::vector<ParticleRecord> m_Present;
  std::vector<ParticleRecord> m_Records;
};
} // namespace
} // namespace optics

ParticleSimulation::ParticleSimulation()
  : MeasurementWorkflowBase("simulate")
{
  this->SetEngine(std::make_unique<optics::ParticleSimulator>(*this));
}
} // namespace itk
