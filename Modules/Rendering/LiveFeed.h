// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsLiveFeed_h
#define itkOpticsLiveFeed_h

#include "Commands/Invocation.h"
#include "Rendering/Pace.h"
#include "itkOpticsLiveSource.h"

namespace itk::optics::view
{
/** The camera's side of a live pane: its newest frame, pausing, and recording. Failures are kept for the end. */
class LiveFeed
{
public:
  /** Call it before the workflow is configured. */
  LiveFeed(cli::Invocation & invocation, bool loops);

  /** Returns with the first frame. */
  void
  Start();

  /** Waits for up to so many seconds. Returns whether there is a new frame to show. */
  bool
  Await(double seconds);

  bool
  HasEnded() const
  {
    return m_Source->HasEnded();
  }

  const OpticsLiveFrame &
  Frame() const
  {
    return m_Frame;
  }

  const SeriesHeader &
  Header() const
  {
    return m_Source->GetHeader();
  }

  /** The frame is on the screen. */
  void
  NoteShown();

  /** Returns what to tell the user. */
  std::string
  ToggleRecording(const std::string & path);

  /** Writes the frame as it came. */
  void
  SaveFrame(const std::string & path) const;

  std::string
  Rates();

  /** What the user must not miss, or nothing. */
  std::string
  Alert() const;

  const std::string &
  Failure() const
  {
    return m_Invocation.earlyEnd;
  }

  /** Stops the camera, completes any recording, and reports. */
  void
  Finish();

  bool isPaused{};

private:
  void
  StopRecording();

  cli::Invocation &         m_Invocation;
  OpticsLiveSource::Pointer m_Source;
  OpticsLiveFrame           m_Frame;
  bool                      m_IsShown{};
  bool                      m_Records;
  Pace                      m_Pace;
};
} // namespace itk::optics::view

#endif
