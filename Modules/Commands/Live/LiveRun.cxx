// SPDX-License-Identifier: Apache-2.0
#include "Commands/Live/LiveRun.h"

#include "Commands/Failure.h"
#include "Commands/Interruption.h"
#include "Commands/Live/LiveInput.h"
#include "Commands/Live/LiveResults.h"
#include "Commands/Terminal.h"
#include "Workflow/detail/BadFrames.h"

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

  void
  Take(const OpticsLiveFrame & frame)
  {
    double distance = NAN;
    try
    {
      WithContext("", [&] { m_Results.Compute(m_Workflow, frame); });
      constexpr std::size_t mostWarnings = 20;
      OpticsFindings &      all = m_Invocation.findings;
      const OpticsFindings  own = m_Workflow.GetFindings();
      std::for_each(own.GetEntries().begin(), own.GetEntries().end(), [&](const auto & entry) {
        all.Set(entry.first, entry.second);
      });
      std::for_each_n(own.GetWarnings().begin(),
                      all.GetWarnings().size() < mostWarnings ? own.GetWarnings().size() : 0,
                      [&](const std::string & warning) { all.Warn(warning); });
      distance = own.GetNumber("distance_mm");
    }
    catch (const BadFrame & error)
    {
      m_BadFrames.Add(m_Computed, error.what());
      m_Results.AppendNothing(frame);
      if (m_BadFrames.AreHopeless(m_Computed) && !m_Invocation.arguments.Has("record"))
      {
        throw;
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
