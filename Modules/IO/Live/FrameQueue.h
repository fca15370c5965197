// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsFrameQueue_h
#define itkOpticsFrameQueue_h

#include "itkOpticsLiveSource.h"

#include <condition_variable>
#include <deque>
#include <mutex>

namespace itk::optics::io
{
/** Takes frames from the thread that grabs them to one that uses them, and lists those that never get there. */
class FrameQueue
{
public:
  /** It begins at frame `first`. With a capacity of zero it keeps the newest, and those that it passes over are not
   * lost. */
  FrameQueue(std::size_t capacity, std::size_t first)
    : m_Capacity(capacity)
    , m_First(first)
    , m_End(first)
  {}

  /** Never waits. */
  void
  Offer(const OpticsLiveFrame & frame);

  /** No frame from `end` on will come. Only the first call counts. */
  void
  Close(std::size_t end);

  /** Nothing after so many seconds, or after the last. */
  std::optional<OpticsLiveFrame>
  Take(double timeout = INFINITY);

  bool
  HasEnded() const;

  /** The frame after the last that has been offered or lost. */
  std::size_t
  End() const;

  std::size_t
  Lost() const;

  /** Sets lost_frames, and lost_ranges with the first and the last of each run. `taker` is what may fall behind. */
  void
  Describe(OpticsFindings & findings, const std::string & prefix, const std::string & taker) const;

private:
  void
  LoseUpTo(std::size_t end, std::size_t & count);

  std::size_t                 m_Capacity;
  std::size_t                 m_First;
  std::size_t                 m_End;
  std::size_t                 m_NeverCame{};
  std::size_t                 m_FoundNoRoom{};
  std::vector<std::size_t>    m_LostRanges;
  std::deque<OpticsLiveFrame> m_Frames;
  bool                        m_IsClosed{};
  mutable std::mutex          m_Mutex;
  std::condition_variable     m_HasNews;
};
} // namespace itk::optics::io

#endif
