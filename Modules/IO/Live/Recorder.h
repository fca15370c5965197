// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsRecorder_h
#define itkOpticsRecorder_h

#include "IO/Live/FrameQueue.h"
#include "IO/Live/GrowingSeries.h"

#include <atomic>
#include <future>

namespace itk::optics::io
{
/** A thread that takes frames from a queue of its own to the disk. */
class Recorder
{
public:
  Recorder(const std::string & path, const SeriesHeader & ofFrame, std::size_t capacity, std::size_t first);
  Recorder(const Recorder &) = delete;
  Recorder &
  operator=(const Recorder &) = delete;
  ~Recorder() { queue.Close(0); }

  /** Waits for the frames in the queue. Throws, once, if the recording has failed. */
  void
  Finish();

  bool
  IsRunning() const
  {
    return m_Writing.valid() && m_Writing.wait_for(std::chrono::seconds(0)) != std::future_status::ready;
  }

  std::size_t
  Frames() const
  {
    return m_Frames;
  }

  void
  Describe(OpticsFindings & findings) const;

  FrameQueue queue;

private:
  void
  Write();

  std::string              m_Path;
  GrowingSeries            m_File;
  std::atomic<std::size_t> m_Frames{};
  std::future<void>        m_Writing;
};
} // namespace itk::optics::io

#endif
