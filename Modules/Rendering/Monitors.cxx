// SPDX-License-Identifier: Apache-2.0
#include "Rendering/Monitors.h"

#include "Core/detail/SeriesInput.h"

namespace itk::optics::view
{
namespace
{
/** Grey, or `mark` where isMarked(x, y, value). */
template <typename TIsMarked>
std::vector<std::uint8_t>
Painted(const Miniature & picture, const std::array<std::uint8_t, 3> & mark, const TIsMarked & isMarked)
{
  std::vector<std::uint8_t> colours;
  for (int at = 0; at < picture.width * picture.height; ++at)
  {
    const float value = picture.values[at];
    const auto  grey = static_cast<std::uint8_t>(255 * std::fmin(std::fmax(value, 0.f), 1.f));
    const auto colour = isMarked(at % picture.width, at / picture.width, value) ? mark : std::array{ grey, grey, grey };
    colours.insert(colours.end(), colour.begin(), colour.end());
  }
  return colours;
}
} // namespace

Monitors::Monitors()
  : m_Pictures{ Thumbnail(*m_Renderer), Thumbnail(*m_Renderer) }
  , m_Titles{ Label(*m_Renderer, Label::Anchor::TopLeft, false),
              Label(*m_Renderer, Label::Anchor::TopLeft, false),
              Label(*m_Renderer, Label::Anchor::TopLeft, false) }
  , m_Ground(*m_Renderer, { 0, 0, 0 })
  , m_Curve(*m_Renderer, ProfileColour)
  , m_Top(*m_Renderer, Label::Anchor::TopLeft, true)
{
  m_Renderer->SetBackground(0.11, 0.115, 0.13);
  m_Renderer->InteractiveOff();
}

auto
Monitors::LookAt(const Plane & frame, double fullScale, const std::array<double, 3> & sideband) -> Look
{
  const Exposure  exposure = ExposureOf(frame, fullScale);
  const Miniature spectrum = SpectrumOf(frame);
  const double    side = spectrum.width;
  const auto      isOnRing = [&](int x, int y, float) {
    const double away = std::hypot(std::remainder(x - side * (0.5 + sideband[0]), side),
                                   std::remainder(y - side * (0.5 + sideband[1]), side));
    return sideband[2] > 0 && std::abs(away - side * sideband[2]) < std::max(side / 200, 0.6);
  };
  return { { Painted(exposure.miniature, { 255, 40, 40 }, [](int, int, float value) { return std::isinf(value); }),
             Painted(spectrum, { 80, 230, 120 }, isOnRing) },
           { exposure.miniature.width, spectrum.width },
           exposure.saturatedShare };
}

void
Monitors::Show(const Look & look)
{
  m_Pictures[0].Load(look.colours[0], look.widths[0]);
  m_Pictures[1].Load(look.colours[1], look.widths[1]);
  m_SaturatedShare = look.saturatedShare;
}

void
Monitors::Watch(const OpticsLiveFrame & frame, double fullScale, const std::array<double, 3> & sideband, bool atOnce)
{
  using namespace std::chrono_literals;
  const auto now = std::chrono::steady_clock::now();
  const auto look = [=] { return LookAt(PixelsOf(*frame.image).plane, fullScale, sideband); };

  if (m_Look.valid() && (atOnce || m_Look.wait_for(0s) == std::future_status::ready))
  {
    Show(m_Look.get());
  }
  if (atOnce)
  {
    Show(look());
  }
  else if (!m_Look.valid() && now - m_Looked > 200ms)
  {
    m_Look = std::async(std::launch::async, look);
    m_Looked = now;
  }
}

void
Monitors::Plot(std::vector<float> profile, const std::array<double, 2> & range, const std::string & unit)
{
  m_Profile = std::move(profile);
  std::for_each(m_Profile.begin(), m_Profile.end(), [&](float & value) {
    value = static_cast<float>(std::clamp((value - range[0]) / (range[1] - range[0]), 0.0, 1.0));
  });
  m_TopText = ValueText(range[1], unit);
}

void
Monitors::Arrange()
{
  constexpr double                 inset = 10;
  constexpr double                 titleHeight = 20;
  const int *                      size = m_Renderer->GetSize();
  const double                     width = size[0] - 2 * inset;
  const double                     room = std::max(size[1] - 4 * inset - 3 * titleHeight, 3.0);
  const std::array<std::string, 3> titles{ "frame", "spectrum", "profile" };
  double                           top = size[1] - inset;
  for (std::size_t row = 0; row < 3; ++row)
  {
    m_Titles[row].Set(titles[row], inset, top, width);
    top -= titleHeight;
    if (row < 2)
    {
      const double height = std::round(std::min(room * (row == 0 ? 0.32 : 0.4), width / m_Pictures[row].Aspect()));
      m_Pictures[row].Place({ inset, top - height, inset + std::round(height * m_Pictures[row].Aspect()), top });
      top -= height + inset;
    }
  }
  const Boxes::Box plot{ inset, std::max(inset, top - width), inset + width, top };
  m_Ground.Set({ plot });
  m_Top.Set(top - inset > titleHeight ? m_TopText : "", inset + 3, top - 3);
  m_Curve.Set(m_Profile, plot);
}
} // namespace itk::optics::view
