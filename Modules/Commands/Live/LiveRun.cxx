// SPDX-License-Identifier: Apache-2.0
#include "Commands/Live/LiveRun.h"

#include "Commands/Failure.h"
#include "Commands/Interruption.h"
#include "Commands/Live/LiveInput.h"
#include "Commands/Live/LiveResults.h"
#include "Commands/Terminal.h"
#include "Workflow/detail/BadFrames.h"
#include "Workflow/detail/BlankFrames.h"

namespace itk::optics::cli
{
namespace
{
class LiveRun
{
public:
  explicit LiveRun(Invocation & invocation)
    : m_Invocation(invocation)
    , m_Source(OpenLiveSource(invocation, false))
    , m_Workflow(invocation.Configure())
    , m_Results(invocation, m_Source->GetCount())
  {}

  void
  Run()
  {
    m_Workflow.GetEngine().runsOnce = false;
    m_Workflow.GetEngine().CheckSettings();
    m_Source->Start();
    FinishOnInterruption();
    Surviving([&] { TakeAll(); });
    m_Source->Stop();
    Surviving([&] { m_Results.Flush(); });
    Surviving([&] { m_Source->StopRecording(); });
    if (!m_Results.HaveBegun())
    {
      GiveUp();
    }
    const bool hasAll = m_Source->HasEnded();
    m_Invocation.findings.Add(m_Found);
    m_Invocation.findings.Add(m_Source->GetFindings());
    m_Invocation.findings.Set("frames_computed", m_Computed);
    m_BadFrames.Describe(m_Invocation.findings);
    if (m_Invocation.arguments.Has("autofocus"))
    {
      m_Invocation.findings.Set("frames/distance_mm", m_Distances);
    }
    const std::size_t frames = m_Results.Finish(hasAll ? m_Source->GetStatus().frames : 0);
    if (m_Failure)
    {
      m_Invocation.earlyEnd =
        Text(m_Failure->cause, "; ", m_Invocation.arguments.Word("OUT"), " has the ", frames, " frames up to then");
    }
  }

private:
  /** Keeps the first failure for the end. */
  void
  Surviving(const std::function<void()> & work)
  try
  {
    work();
  }
  catch (const std::exception &)
  {
    m_Failure = m_Failure.value_or(Failure::Current());
  }

  [[noreturn]] void
  GiveUp() const
  {
    if (m_Failure && m_Failure->status == 2 && m_Computed == 0 && m_Invocation.arguments.Has("record"))
    {
      // It holds a moment, and would be in the way of the command that is right.
      std::filesystem::remove(m_Invocation.arguments.Word("record"));
      std::filesystem::remove(io::GrowingSeries::TimesOf(m_Invocation.arguments.Word("record")));
    }
    m_Failure.value_or(Failure{ 1, m_Computed > 0 ? m_BadFrames.LastCause() : "no frame has come" }).Throw();
  }

  void
  TakeAll()
  {
    ProgressBar bar;
    while (!m_Source->HasEnded())
    {
      if (IsInterrupted() || (m_Invocation.arguments.Has("record") && !m_Source->GetStatus().isRecording))
      {
        m_Source->Stop();
      }
      if (const auto frame = m_Source->Next(0.1))
      {
        Take(*frame);
        if (m_Source->GetCount() > 0)
        {
          bar.Show(static_cast<double>(frame->number + 1) / static_cast<double>(m_Source->GetCount()));
        }
      }
    }
  }

  /** Only a frame with light shows that those before it had none. */
  void
  NoteDarkStart()
  {
    if (m_Workflow.GetEngine().findings.Has("earlier_frames_were_dark"))
    {
      m_Results.Disown();
      m_Found = {};
      std::fill(m_Distances.begin(), m_Distances.end(), NAN);
      for (std::size_t frame = 0; frame < m_Computed; ++frame)
      {
        m_BadFrames.Add(frame, BlankFrames::Cause);
      }
    }
  }

  /** The last frame's findings, and the first warnings. */
  void
  TakeFindings()
  {
    constexpr std::size_t mostWarnings = 20;
    const OpticsFindings  own = m_Workflow.GetFindings();
    const bool            warns = m_Found.GetWarnings().size() < mostWarnings && !own.Has("earlier_frames_were_dark");
    std::for_each(own.GetEntries().begin(), own.GetEntries().end(), [&](const auto & entry) {
      m_Found.Set(entry.first, entry.second);
    });
    std::for_each_n(own.GetWarnings().begin(), warns ? own.GetWarnings().size() : 0, [&](const std::string & warning) {
      m_Found.Warn(warning);
    });
  }

  void
  Take(const OpticsLiveFrame & frame)
  {
    double distance = NAN;
    try
    {
      m_Results.Take(m_Workflow.GetEngine(), frame, [&](const SeriesSink & sink) {
        WithContext("", [&] { m_Workflow.PushTo(frame.image, sink); });
        NoteDarkStart();
      });
      TakeFindings();
      distance = m_Found.GetNumber("distance_mm");
    }
    catch (const BadFrame & error)
    {
      NoteDarkStart();
      m_BadFrames.Add(m_Computed, error.what());
      m_Results.AppendNothing(frame);
      if (m_BadFrames.AreHopeless(m_Computed) && HasTerminal())
      {
        PrintDiagnostic(
          "warning",
          InWordsOfOptions(Text("no frame has had an answer yet: ", error.what()), HologramTable().parameters));
      }
    }
    ++m_Computed;
    if (m_Invocation.arguments.Has("autofocus"))
    {
      m_Distances.push_back(distance);
    }
  }

  Invocation &              m_Invocation;
  OpticsLiveSource::Pointer m_Source;
  OpticsSeriesFilter &      m_Workflow;
  LiveResults               m_Results;
  OpticsFindings            m_Found;
  BadFrames                 m_BadFrames;
  std::size_t               m_Computed{};
  std::vector<double>       m_Distances;
  std::optional<Failure>    m_Failure;
};
} // namespace

void
RunLive(Invocation & invocation)
{
  LiveRun(invocation).Run();
}
} // namespace itk::optics::cli
