// SPDX-License-Identifier: Apache-2.0
#include "itkParticleWorkflow.h"

#include "Core/detail/Quantile.h"
#include "Measurement/detail/MeasurementEngine.h"
#include "Measurement/detail/Particles/ParticleSearch.h"
#include "Measurement/detail/Particles/ParticleTable.h"
#include "Measurement/detail/Tally.h"
#include "Workflow/detail/HologramPitch.h"

namespace itk
{
namespace optics
{
namespace
{
class ParticleEngine final : public MeasurementEngine
{
public:
  explicit ParticleEngine(ParticleWorkflow & workflow)
    : MeasurementEngine(workflow)
    , m_Settings(workflow)
  {}

private:
  static constexpr std::size_t LeastSide = 32;

  void
  CheckSettings() const override
  {
    if (!(m_Settings.GetWavelength() > 0) || !(m_Settings.GetRefractiveIndex() > 0))
    {
      throw UsageError("`Wavelength` is missing, or it or `RefractiveIndex` is not positive");
    }
    if (const auto range = m_Settings.GetDepthRange();
        m_Settings.HasDepthRange() && !(range[0] >= 0 && range[1] > range[0]))
    {
      throw UsageError("`DepthRange` takes two distances in front of the sensor, the lesser first");
    }
  }

  double
  CoreSeconds() override
  {
    return 5000 * NanosecondEach();
  }

  std::string
  Range() const
  {
    return Text(m_Depths[0] * m_Pitch, " to ", m_Depths[1] * m_Pitch, " mm");
  }

  /** The means of so many pixels each way. */
  Fringes
  Binned(const float * pixels) const
  {
    Fringes binned{ static_cast<int>(m_Grid.size[0]),
                    static_cast<int>(m_Grid.size[1]),
                    std::vector<float>(m_Grid.Area()) };
    for (int y = 0; y < binned.height * m_Bin; ++y)
    {
      for (int x = 0; x < binned.width * m_Bin; ++x)
      {
        binned.At(x / m_Bin, y / m_Bin) += pixels[y * m_Input.header.size[0] + x] / static_cast<float>(m_Bin * m_Bin);
      }
    }
    return binned;
  }

  /** Empty if there is no such input. */
  const Fringes &
  MeanOf(const std::string & name)
  {
    const auto frames = Input(name);
    return m_Means[name].Get(Text(frames ? frames->stamp : "none", ' ', m_Bin, ' ', m_Grid.Area()), [&] {
      if (!frames)
      {
        return Fringes();
      }
      frames->RequireReal();
      RequireSameFrameSize(frames->header, m_Input.header);
      RequireSameDepth(frames->header, m_Input.header);
      return Binned(frames->Mean()->GetBufferPointer());
    });
  }

  void
  ChooseGrid()
  {
    m_Grid = m_Input.header;
    ResolveHologramPitch(m_Grid, m_Settings.GetPixelPitch(), m_Settings.GetMagnification(), true, findings);
    const double pitch = m_Grid.placement.spacing[0];
    if (std::abs(m_Grid.placement.spacing[1] / pitch - 1) > 1e-3)
    {
      throw UsageError("particles need square pixels, and `PixelPitch` differs between x and y");
    }
    const double wavelength = m_Settings.GetWavelength() / m_Settings.GetRefractiveIndex();
    m_Bin = static_cast<int>(std::clamp(wavelength / (2 * RingOptics::WidestSine * pitch), 1.0, 1e3));
    for (int axis = 0; axis < 2; ++axis)
    {
      m_Grid.size[axis] /= m_Bin;
      m_Grid.placement.origin[axis] += (m_Bin - 1) * pitch / 2;
      m_Grid.placement.spacing[axis] *= m_Bin;
    }
    if (std::min(m_Grid.size[0], m_Grid.size[1]) < LeastSide)
    {
      throw Error(Text(m_Grid.name, " is too small: it takes ", LeastSide * m_Bin, " pixels each way at this pitch"));
    }
    m_Grid.ForgetPlace();
    m_Grid.time.volumes = m_Grid.size[2];
    m_Pitch = pitch * m_Bin;
    const auto   side = static_cast<double>(std::min(m_Grid.size[0], m_Grid.size[1]));
    const double sine = std::min(wavelength / m_Pitch / 2, 0.7);
    const auto   range = m_Settings.GetDepthRange() / m_Pitch;
    m_Depths = { range[0], m_Settings.HasDepthRange() ? range[1] : side * std::sqrt(1 - sine * sine) / sine };
    constexpr double mostPlanes = 20000;
    if ((m_Depths[1] - m_Depths[0]) * wavelength / m_Pitch > 6 * mostPlanes)
    {
      throw UsageError(
        Text("`DepthRange` is over ", mostPlanes, " depths of field long; check its unit, and `PixelPitch`"));
    }
    const double diagonal = std::hypot(m_Grid.size[0], m_Grid.size[1]);
    m_Optics = m_KeptOptics
                 .Get(Text(wavelength / m_Pitch, ' ', m_Depths[1], ' ', diagonal),
                      [&] { return std::make_shared<const RingOptics>(wavelength / m_Pitch, m_Depths[1], diagonal); })
                 .get();
  }

  void
  Prepare() override
  {
    m_Input = MainInput();
    m_Input.RequireReal();
    m_Input.RequireMemory(1, 16 * sizeof(float));
    ChooseGrid();
    m_Interval = FrameInterval(m_Settings.GetFrameInterval(), m_Grid);
    SetFrameCount(m_Grid.size[2]);
    ComputeInOrder();
    Declare(Result, m_Grid.OfResult(PixelType::Float32));
    findings.Set("depth_range_mm", std::array{ m_Depths[0] * m_Pitch, m_Depths[1] * m_Pitch });
    if (!Continues())
    {
      Restart();
    }
  }

  void
  Restart()
  {
    m_Tally = Tally();
    m_Records.clear();
  }

  /** The intensity over the illumination, less 1. */
  Fringes
  Contrast(std::size_t frame)
  {
    std::vector<float> pixels(m_Input.header.Area());
    Timed("read", [&] { m_Input.ReadAs(frame, 1, pixels.data()); });
    Fringes         ratio = Binned(pixels.data());
    const Fringes & dark = MeanOf("Dark");
    const Fringes & background = MeanOf("Background");
    const double    unlit = 0.02 * (Median(background.values) - Median(dark.values));
    for (std::size_t at = 0; at < ratio.values.size(); ++at)
    {
      const float floor = dark.values.empty() ? 0 : dark.values[at];
      const float light = background.values.empty() ? 1 : background.values[at] - floor;
      ratio.values[at] = background.values.empty() || light > unlit ? (ratio.values[at] - floor) / light : NAN;
    }
    // A pixel without light or data shows no fringe.
    const float usual = Median(ratio.values);
    if (!(usual > 0))
    {
      throw BadFrame("it has no light; a hologram is an intensity, with its mean");
    }
    std::replace_if(ratio.values.begin(), ratio.values.end(), [](float value) { return !std::isfinite(value); }, usual);
    const Fringes trend = ratio.Trend();
    std::transform(ratio.values.begin(),
                   ratio.values.end(),
                   trend.values.begin(),
                   ratio.values.begin(),
                   [=](float value, float light) { return light > 0.05f * usual ? value / light - 1 : 0; });
    return ratio;
  }

  void
  Link(std::size_t time, const std::vector<Particle> & particles)
  {
    // Depth is measured less well, and spans more.
    constexpr double ofDepth = 0.25;
    const double spacing = std::sqrt(static_cast<double>(m_Grid.Area()) / static_cast<double>(particles.size() + 8));
    std::vector<Sighting> sightings;
    sightings.reserve(particles.size());
    for (const Particle & disc : particles)
    {
      sightings.push_back({ { disc.x, disc.y, disc.z * std::min(ofDepth, 2 * m_Optics->Wavelength()) },
                            std::max(spacing, 4 * disc.radius),
                            disc.radius });
    }
    const std::vector<int> tracks = m_Tally.Add(sightings);
    const double           micrometres = m_Pitch / OpticsUnits::um;
    const double           first = (m_Bin - 1.0) / (2 * m_Bin);
    for (std::size_t i = 0; i < particles.size(); ++i)
    {
      const Particle & disc = particles[i];
      m_Records.push_back({ time,
                            tracks[i],
                            { (disc.x + first) * micrometres,
                              (disc.y + first) * micrometres,
                              disc.z * micrometres,
                              disc.radius * micrometres,
                              disc.contrast } });
    }
  }

  void
  Compute(std::size_t frame) override
  {
    if (frame == 0 && !Continues())
    {
      Restart();
    }
    const std::size_t time = m_Tally.FrameCount();
    const auto        result = ImageOnGrid<RealImage>(m_Grid, 1);
    Emit(Result, result);
    try
    {
      m_Contrast = Contrast(frame);
    }
    catch (const BadFrame & bad)
    {
      m_Tally.PassOver(bad.what(), frame + 1 == ResultCount(), m_Grid.name);
      result->FillBuffer(NAN);
      m_Contrast.values.assign(m_Contrast.values.size(), NAN);
      return;
    }
    data.progress((static_cast<double>(frame) + 0.1) / static_cast<double>(ResultCount()));
    std::vector<Particle> particles;
    Timed("compute", [&] { particles = m_Search.Run(data, *m_Optics, m_Contrast, m_Depths); });
    // Those beyond the range have been fitted, so that their fringes pass for nothing else.
    const auto isBeyond = [&](const Particle & disc) {
      const double slack = disc.radius * disc.radius / m_Optics->Wavelength() / 4;
      return disc.z < m_Depths[0] - slack || disc.z > m_Depths[1] + slack;
    };
    if (const auto beyond = std::remove_if(particles.begin(), particles.end(), isBeyond); beyond != particles.end())
    {
      particles.erase(beyond, particles.end());
      findings.Warn(Text("some particles lie outside ", Range(), ", and are left out; `DepthRange` sets that"));
    }
    Link(time, particles);
    const Fringes & residual = m_Search.Residual();
    Record("explained", frame, std::max(1 - residual.MeanSquare() / (m_Contrast.MeanSquare() + 1e-30), 0.0));
    std::copy(residual.values.begin(), residual.values.end(), result->GetBufferPointer());
  }

  void
  Conclude(OpticsFindings & all) const override
  {
    if (m_Tally.FrameCount() == 0)
    {
      return;
    }
    m_Tally.Describe("particle_count", all);
    all.Set("explained", Median(Recorded("explained")));
    all.Warn(m_Records.empty() ? "no particle was found in " + Range() + "; `DepthRange` sets that" : "");
  }

  OpticsTable
  Table() const override
  {
    return TableOfParticles(m_Records, m_Interval);
  }

  /** The fringes with the particles, and beside them what is left. */
  Sketch
  Overview() const override
  {
    if (m_Contrast.values.empty())
    {
      return {};
    }
    const auto         limit = static_cast<float>(4 * std::sqrt(m_Contrast.MeanSquare()));
    Sketch             sketch(m_Contrast.values.data(), m_Contrast.width, m_Contrast.height, { -limit, limit });
    const double       micrometres = m_Pitch / OpticsUnits::um;
    const double       first = (m_Bin - 1.0) / (2 * m_Bin);
    std::vector<Trail> trails;
    for (const auto & [frame, track, disc] : m_Records)
    {
      trails.push_back({ frame, track, { disc.x / micrometres - first, disc.y / micrometres - first } });
      if (const double radius = disc.radius / micrometres; frame + 1 == m_Tally.FrameCount())
      {
        sketch.Ellipse(trails.back().place, { radius, radius }, 0, Sketch::ColourOf(track));
      }
    }
    sketch.DrawTracks(trails, m_Tally.FrameCount() - 1, 18);
    sketch.Append({ m_Search.Residual().values.data(), m_Contrast.width, m_Contrast.height, { -limit, limit } });
    return sketch;
  }

  const ParticleWorkflow &                  m_Settings;
  SeriesInput                               m_Input;
  SeriesHeader                              m_Grid; ///< binned
  int                                       m_Bin{ 1 };
  double                                    m_Pitch{};
  double                                    m_Interval{ NAN };
  std::array<double, 2>                     m_Depths{}; ///< in those pixels
  Cached<std::shared_ptr<const RingOptics>> m_KeptOptics;
  const RingOptics *                        m_Optics{};
  std::map<std::string, Cached<Fringes>>    m_Means;
  Fringes                                   m_Contrast;
  ParticleSearch                            m_Search;
  Tally                                     m_Tally;
  std::vector<ParticleRecord>               m_Records;
};
} // namespace
} // namespace optics

ParticleWorkflow::ParticleWorkflow()
  : MeasurementWorkflowBase("particles")
{
  this->SetEngine(std::make_unique<optics::ParticleEngine>(*this));
}
} // namespace itk
