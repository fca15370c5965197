// SPDX-License-Identifier: Apache-2.0
#include "itkEchoSimulation.h"

#include "Core/detail/ScanNotes.h"
#include "Measurement/detail/MeasurementEngine.h"
#include "Simulation/detail/Canvas.h"

#include <random>

namespace itk
{
namespace optics
{
namespace
{
class EchoSimulator final : public MeasurementEngine
{
public:
  explicit EchoSimulator(EchoSimulation & simulation)
    : MeasurementEngine(simulation)
    , m_Settings(simulation)
  {}

private:
  using Place = std::array<double, 3>;

  bool
  UsesDevice() const override
  {
    return false;
  }

  void
  Prepare() override
  {
    const std::vector<double> times = m_Settings.GetEchoTimes();
    if (times.empty() || !(m_Settings.GetSignalToNoise() > 0))
    {
      throw UsageError("`EchoTimes` are required, and `SignalToNoise` must be positive");
    }
    m_Volume =
      CanvasOf(m_Settings.GetSize(), m_Settings.GetNumberOfSlices(), 4.0 + 16.0 * static_cast<double>(times.size()));
    const Place span{ 192, 208, 150 };
    for (int axis = 0; axis < 3; ++axis)
    {
      m_Volume.placement.spacing[axis] = span[axis] / static_cast<double>(m_Volume.size[axis]);
      m_Volume.placement.origin[axis] = (m_Volume.placement.spacing[axis] - span[axis]) / 2;
    }
    m_Volume.isCalibrated = true;
    SeriesHeader echoes = m_Volume;
    echoes.size[2] *= times.size();
    echoes.time = { true, times.size() };
    for (const double time : times)
    {
      AddEchoTimes(NoteOf(time), echoes.notes);
    }
    Declare("Magnitude", echoes);
    echoes.notes[ValueUnitKey] = "rad";
    Declare(Result, echoes);
    Declare("Truth", m_Volume.OfResult(PixelType::Float32, "Hz"));
  }

  /** In parts per million; NaN outside the tissue. */
  static double
  ShiftAt(const Place & place)
  {
    constexpr double airOverTissue = 9.4;
    constexpr double bone = 6;
    // The centre and the radius of each ball of air.
    constexpr std::array<std::array<double, 4>, 4> cavities{
      { { 0, -58, -42, 13 }, { 0, -22, -58, 11 }, { -60, 8, -42, 8 }, { 60, 8, -42, 8 } }
    };
    const auto [x, y, z] = place;
    double shift = 0.15 * (x * x - y * y) / 6400 + 0.1 * z / 60;
    for (const auto & cavity : cavities)
    {
      const double far = std::hypot(x - cavity[0], y - cavity[1], z - cavity[2]);
      const double cosine = (z - cavity[2]) / far;
      shift +=
        far < cavity[3] + bone ? NAN : airOverTissue / 3 * std::pow(cavity[3] / far, 3) * (3 * cosine * cosine - 1);
    }
    return std::hypot(x / 72, y / 88, z / 60) < 1 ? shift : NAN;
  }

  void
  Compute(std::size_t) override
  {
    constexpr double          hertzEach = 42.577;
    const std::vector<double> times = m_Settings.GetEchoTimes();
    const std::size_t         slices = m_Volume.size[2];
    const auto                truth = ImageOnGrid<RealImage>(m_Volume, slices);
    const auto                phase = ImageOnGrid<RealImage>(m_Volume, slices * times.size());
    const auto                magnitude = ImageOnGrid<RealImage>(m_Volume, slices * times.size());
    data.host.parallelFor(static_cast<int>(slices), [&](int slice, int) {
      std::mt19937                    random(m_Settings.GetSeed() + (static_cast<unsigned int>(slice) << 16));
      std::normal_distribution<float> noise(0, static_cast<float>(1 / m_Settings.GetSignalToNoise()));
      for (std::size_t at = slice * m_Volume.Area(); at < (slice + 1) * m_Volume.Area(); ++at)
      {
        const auto point =
          truth->TransformIndexToPhysicalPoint<double>(truth->ComputeIndex(static_cast<OffsetValueType>(at)));
        const double hertz = hertzEach * m_Settings.GetFieldStrength() * ShiftAt({ point[0], point[1], point[2] });
        const double shading =
          std::isnan(hertz) ? 0 : 1 + point[1] / 300 + 0.15 * std::sin(point[0] / 9) * std::sin(point[2] / 7);
        const double offset = 1 + point[0] / 70 - point[1] * point[2] / 4000;
        truth->GetBufferPointer()[at] = static_cast<float>(hertz);
        for (std::size_t echo = 0; echo < times.size(); ++echo)
        {
          const double  angle = offset + static_cast<double>(echo % 2) * m_Settings.GetOddEchoOffset() * point[0] / 96;
          const double  decay = std::exp(-times[echo] * (10 + 4 * m_Settings.GetFieldStrength()));
          const Complex signal =
            shading > 0 ? PhaseFactor(angle / (2 * Pi) + hertz * times[echo]) * static_cast<float>(shading * decay)
                        : Complex{};
          const Complex seen = signal + Complex{ noise(random), noise(random) };
          phase->GetBufferPointer()[echo * m_Volume.Pixels() + at] = static_cast<float>(2 * Pi) * TurnsOf(seen);
          magnitude->GetBufferPointer()[echo * m_Volume.Pixels() + at] = std::sqrt(Intensity(seen));
        }
      }
    });
    Emit(Result, phase);
    Emit("Magnitude", magnitude);
    Emit("Truth", truth);
  }

  const EchoSimulation & m_Settings;
  SeriesHeader           m_Volume;
};
} // namespace
} // namespace optics

EchoSimulation::EchoSimulation()
  : MeasurementWorkflowBase("simulate")
{
  this->AddFurtherOutput("Magnitude");
  this->AddFurtherOutput("Truth");
  this->SetEngine(std::make_unique<optics::EchoSimulator>(*this));
}
} // namespace itk
