// SPDX-License-Identifier: Apache-2.0
#include "Speckle/detail/Film/Film.h"

#include "Core/detail/Checks.h"

#include <algorithm>
#include <utility>

namespace itk::optics
{
void
FilmSettings::Validate(std::size_t width, std::size_t height) const
{
  RequireWithin("`PatchSize`", patchSize, 16, 1024);
  RequireWithin("`TrendLength`", window, 3, 1001);
  if (std::min(width, height) < 16 || width * height > Lattice::MostPixels)
  {
    throw Error(
      Text("the frames have ", width, " x ", height, " pixels; they need 16 each way, and at most 2^29 in all"));
  }
}

Film::Film(const DataManager &                data,
           SpeckleKernels &                   kernels,
           const FilmSettings &               settings,
           const std::array<std::size_t, 3> & size)
  : m_Data(data)
  , m_Kernels(kernels)
  , m_Settings(settings)
  , m_Size(size)
  , m_Registration(data, kernels, static_cast<int>(size[0]), static_cast<int>(size[1]), settings.patchSize)
{
  m_Scene.whole.stretch = m_Scene.jitter = std::vector<Complex>(m_Registration.Grid().Count());
}

std::pair<std::size_t, std::size_t>
Film::WindowOf(std::size_t frame) const
{
  const std::size_t length = m_Settings.destretches ? std::min<std::size_t>(m_Settings.window, m_Size[2]) : 1;
  const std::size_t first = std::min(frame - std::min(frame, length / 2), m_Size[2] - length);
  return { first, first + length };
}

std::optional<std::size_t>
Film::Lacks(std::size_t frame) const
{
  const std::size_t next = m_FirstHeld + m_Frames.size();
  return next < WindowOf(frame).second ? std::optional(next) : std::nullopt;
}

std::vector<Complex>
Film::JitterOf(std::size_t frame, std::pair<std::size_t, std::size_t> window)
{
  // A weighted line, which at the ends of the film follows a steady flow as it does in the middle.
  const auto lagOf = [&](std::size_t other) { return static_cast<double>(other) - static_cast<double>(frame); };
  const auto weightOf = [&](std::size_t other) {
    const double place =
      static_cast<double>(other + 1 - window.first) / static_cast<double>(window.second + 1 - window.first);
    return At(other).fate == Fate::Registered ? std::sin(Pi * place) : 0;
  };
  std::array<double, 3> moments{};
  for (std::size_t other = window.first; other < window.second; ++other)
  {
    moments = { moments[0] + weightOf(other),
                moments[1] + weightOf(other) * lagOf(other),
                moments[2] + weightOf(other) * std::pow(lagOf(other), 2) };
  }
  const double         determinant = moments[0] * moments[2] - moments[1] * moments[1];
  std::vector<Complex> jitter(m_Scene.jitter.size());
  for (std::size_t other = window.first; other < window.second && determinant > 1e-9; ++other)
  {
    const auto share = static_cast<float>(weightOf(other) * (moments[2] - moments[1] * lagOf(other)) / determinant);
    for (std::size_t node = 0; node < jitter.size(); ++node)
    {
      jitter[node] = jitter[node] + (At(frame).whole.stretch[node] - At(other).whole.stretch[node]) * share;
    }
  }
  return jitter;
}

Film::Fate
Film::Register(std::shared_ptr<Registration::Likeness> likeness)
{
  std::optional<Displacement> step;
  if (m_Scene.last)
  {
    const auto matches = [&](const std::shared_ptr<Registration::Likeness> & earlier) {
      step = earlier ? m_Registration.Measure(*earlier, *likeness) : std::nullopt;
      return step.has_value();
    };
    if (!matches(m_Scene.last) && matches(m_Former.last))
    {
      m_Scene = std::exchange(m_Former, {});
    }
    if (!step && matches(m_Stranger))
    {
      m_Former = m_Scene.frames > m_Former.frames ? m_Scene : m_Former;
      m_Scene.frames = 0;
    }
    if (!step)
    {
      m_Stranger = std::move(likeness);
      return Fate::Unlike;
    }
    for (int node = 0; node < m_Registration.Grid().Count(); ++node)
    {
      const auto shown = m_Scene.whole.motion(m_Registration.PlaceOf(node)) +
                         RigidMotion::Point(m_Scene.jitter[node].re, m_Scene.jitter[node].im);
      m_Scene.whole.stretch[node] = m_Scene.whole.stretch[node] * PhaseFactor(step->motion.angle / (2 * Pi)) +
                                    m_Registration.Interpolate(step->stretch, shown);
    }
    m_Scene.whole.motion = step->motion.After(m_Scene.whole.motion);
  }
  m_Scene.last = std::move(likeness);
  ++m_Scene.frames;
  m_Stranger.reset();
  return Fate::Registered;
}

void
Film::Add(std::deque<Buffer> channels)
{
  Frame & frame = m_Frames.emplace_back();
  frame.channels = std::move(channels);
  frame.fate = frame.channels.empty() ? Fate::Lost : Fate::Registered;
  if (frame.fate == Fate::Registered && m_Settings.registers)
  {
    auto likeness = m_Registration.LikenessOf(static_cast<const float *>(frame.channels[0].Read()));
    frame.fate = likeness->detail.empty() ? Fate::Blank : Register(std::move(likeness));
  }
  frame.whole = m_Scene.whole;
  if (const std::size_t end = m_FirstHeld + m_Frames.size(); frame.fate == Fate::Registered)
  {
    m_Scene.jitter = JitterOf(end - 1, { m_FirstHeld, end });
  }
}

Film::Findings
Film::Show(std::size_t frame, const std::vector<float *> & channels)
{
  for (; m_FirstHeld < WindowOf(frame).first; ++m_FirstHeld)
  {
    m_Frames.pop_front();
  }
  Frame &            shown = At(frame);
  const Displacement displacement{ shown.whole.motion,
                                   shown.fate == Fate::Registered ? JitterOf(frame, WindowOf(frame))
                                                                  : std::vector<Complex>(m_Scene.jitter.size()) };
  for (std::size_t channel = 0; channel < channels.size(); ++channel)
  {
    if (shown.channels.empty())
    {
      m_Kernels.Run({ { static_cast<int>(m_Size[0]), static_cast<int>(m_Size[1]), 1 } },
                    ClearValues{ channels[channel], m_Settings.fill });
    }
    else if (!m_Settings.registers)
    {
      const Plane target =
        Plane::Dense(channels[channel], PixelType::Float32, static_cast<int>(m_Size[0]), static_cast<int>(m_Size[1]));
      m_Data.device->ThreadQueue()->Copy(target.At(shown.channels[channel].Read()), target);
    }
    else
    {
      m_Registration.Undo(
        displacement, static_cast<const float *>(shown.channels[channel].Read()), m_Settings.fill, channels[channel]);
    }
  }
  shown.channels.clear();
  double squares = 0;
  std::for_each(displacement.stretch.begin(), displacement.stretch.end(), [&](const Complex & node) {
    squares += Intensity(node);
  });
  return { shown.fate, displacement.motion, std::sqrt(squares / static_cast<double>(displacement.stretch.size())) };
}
} // namespace itk::optics
