// SPDX-License-Identifier: Apache-2.0
#include "itkOpticsReplaySource.h"

#include "Core/detail/SeriesInput.h"
#include "IO/Live/Grabber.h"

#include <thread>

namespace itk
{
namespace optics::io
{
namespace
{
class Replay final : public Grabber
{
public:
  Replay(const DataObject & series, double rate)
    : m_Input(series, "the input")
    , m_Rate(rate)
  {
    if (!m_Input.ReadsOnAnyThread())
    {
      throw UsageError("the input is a filter's output; update it, and call its DisconnectPipeline()");
    }
    const SeriesHeader & stored = m_Input.header;
    header.name = stored.name;
    header.size = { stored.size[0], stored.size[1], 1 };
    header.type = stored.type;
    header.fullScale = stored.fullScale;
    header.isCalibrated = stored.isCalibrated;
    std::copy_n(stored.placement.spacing.begin(), 2, header.placement.spacing.begin());
    warnings = m_Input.Warnings();
  }

  void
  Start() override
  {
    m_Start = std::chrono::steady_clock::now();
  }

  std::optional<Stamp>
  Grab(void * pixels) override
  {
    using namespace std::chrono_literals;
    const double time = static_cast<double>(m_Number) / m_Rate;
    const auto   due = m_Start + std::chrono::duration<double>(time);
    if (due > std::chrono::steady_clock::now() + 100ms)
    {
      std::this_thread::sleep_for(50ms);
      return {};
    }
    m_Input.Read(m_Number % m_Input.header.size[2], 1, pixels);
    std::this_thread::sleep_until(due);
    return Stamp{ m_Number++, time };
  }

private:
  SeriesInput                           m_Input;
  double                                m_Rate;
  std::size_t                           m_Number{};
  std::chrono::steady_clock::time_point m_Start;
};
} // namespace
} // namespace optics::io

std::unique_ptr<optics::io::Grabber>
OpticsReplaySource::Open()
{
  if (!m_Input || !std::isfinite(m_FrameRate) || m_FrameRate <= 0)
  {
    throw optics::UsageError("a replay needs an input, and a positive `FrameRate`");
  }
  return std::make_unique<optics::io::Replay>(*m_Input, m_FrameRate);
}

void
OpticsReplaySource::PrintSelf(std::ostream & os, Indent indent) const
{
  Superclass::PrintSelf(os, indent);
  os << indent << "Input: " << m_Input.GetPointer() << '\n';
  os << indent << "FrameRate: " << m_FrameRate << '\n';
}
} // namespace itk
