// SPDX-License-Identifier: Apache-2.0
#include "Rendering/LiveFeed.h"

#include "Commands/Failure.h"
#include "Commands/Interruption.h"
#include "Commands/Live/LiveInput.h"
#include "Core/detail/SeriesInput.h"
#include "IO/Formats/Encoders.h"

#include <thread>

namespace itk::optics::view
{
LiveFeed::LiveFeed(cli::Invocation & invocation, bool loops)
  : m_Invocation(invocation)
  , m_Source(cli::OpenLiveSource(invocation, loops))
  , m_Records(invocation.arguments.Has("record"))
{
  m_Source->NewestOnlyOn();
  const cli::Arguments & arguments = invocation.arguments;
  const bool             isSnapshot =
    m_Source->GetCount() == 0 && arguments.Has("screenshot") && !arguments.Has("film") && !m_Records;
  m_Source->SetCount(arguments.NumberOr<SizeValueType>("benchmark", isSnapshot ? 1 : m_Source->GetCount()));
}

void
LiveFeed::Start()
{
  m_Source->Start();
  m_Frame = m_Source->Next().value_or(OpticsLiveFrame{});
  if (!m_Frame.image)
  {
    throw Error("no frame has come");
  }
  cli::FinishOnInterruption();
}

bool
LiveFeed::Await(double seconds)
{
  if (m_Records && !m_Source->GetStatus().isRecording)
  {
    StopRecording();
  }
  if (HasEnded())
  {
    std::this_thread::sleep_for(std::chrono::duration<double>(seconds));
    return false;
  }
  try
  {
    const auto frame = m_Source->Next(seconds);
    if (frame && !isPaused)
    {
      m_Frame = *frame;
      m_IsShown = false;
      return true;
    }
  }
  catch (const ExceptionObject &)
  {
    m_Invocation.earlyEnd = cli::Failure::Current().cause;
  }
  return false;
}

void
LiveFeed::NoteShown()
{
  if (!std::exchange(m_IsShown, true))
  {
    m_Pace.NotePicture(m_Frame.arrival);
  }
}

void
LiveFeed::StopRecording()
try
{
  m_Records = false;
  m_Source->StopRecording();
  const OpticsFindings found = m_Source->GetFindings();
  std::cout << "recorded " << found.GetText("recording/file") << ": " << m_Source->GetStatus().recorded << " frames\n"
            << std::flush;
}
catch (const ExceptionObject &)
{
  m_Invocation.earlyEnd = cli::Failure::Current().cause;
}

std::string
LiveFeed::ToggleRecording(const std::string & path)
{
  if (m_Records)
  {
    StopRecording();
    return Text("recorded ", m_Source->GetStatus().recorded, " frames");
  }
  if (HasEnded())
  {
    return "no more frames will come";
  }
  m_Source->StartRecording(path);
  m_Records = true;
  return "recording to " + path;
}

void
LiveFeed::SaveFrame(const std::string & path) const
{
  io::PendingFile file(path);
  file.Write([&](const std::string & temporary) {
    const auto encoder = io::StartNrrd(temporary, Header());
    encoder->Append(PixelsOf(*m_Frame.image).plane);
    encoder->Close();
  });
  file.Commit();
}

std::string
LiveFeed::Rates()
{
  const auto status = m_Source->GetStatus();
  return m_Pace.RatesAt(status.frames - status.lost) + (status.lost > 0 ? Text(", lost ", status.lost) : "");
}

std::string
LiveFeed::Alert() const
{
  const auto status = m_Source->GetStatus();
  // In round numbers, since each new text has to be rasterised.
  const SizeValueType step = status.recorded < 100 ? 1 : 10;
  const std::string   lost = status.lostToRecording > 0 ? Text(", lost ", status.lostToRecording) : "";
  return Text(isPaused ? "paused  " : "",
              m_Records ? Text("recording ", status.recorded / step * step, lost, "  ") : "");
}

void
LiveFeed::Finish()
{
  m_Source->Stop();
  if (m_Records)
  {
    StopRecording();
  }
  m_Invocation.findings.Add(m_Source->GetFindings());
  m_Pace.Describe(m_Invocation.findings);
}
} // namespace itk::optics::view
