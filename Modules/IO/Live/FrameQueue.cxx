// SPDX-License-Identifier: Apache-2.0
#include "IO/Live/FrameQueue.h"

#include "Core/detail/Error.h"

namespace itk::optics::io
{
void
FrameQueue::LoseUpTo(std::size_t end, std::size_t & count)
{
  if (end <= m_End)
  {
    return;
  }
  if (m_LostRanges.empty() || m_LostRanges.back() + 1 < m_End)
  {
    m_LostRanges.insert(m_LostRanges.end(), 2, m_End);
  }
  m_LostRanges.back() = end - 1;
  count += end - m_End;
  m_End = end;
}

void
FrameQueue::Offer(const OpticsLiveFrame & frame)
{
  const std::scoped_lock lock(m_Mutex);
  if (m_IsClosed)
  {
    return;
  }
  LoseUpTo(frame.number, m_NeverCame);
  if (m_Capacity == 0)
  {
    m_Frames.clear();
  }
  else if (m_Frames.size() == m_Capacity)
  {
    LoseUpTo(frame.number + 1, m_FoundNoRoom);
    return;
  }
  m_Frames.push_back(frame);
  m_End = frame.number + 1;
  m_HasNews.notify_one();
}

void
FrameQueue::Close(std::size_t end)
{
  const std::scoped_lock lock(m_Mutex);
  LoseUpTo(std::exchange(m_IsClosed, true) ? 0 : end, m_NeverCame);
  m_HasNews.notify_one();
}

std::optional<OpticsLiveFrame>
FrameQueue::Take(double timeout)
{
  constexpr double forEver = 1e9;
  std::unique_lock lock(m_Mutex);
  m_HasNews.wait_for(lock, std::chrono::duration<double>(std::min(timeout, forEver)), [this] {
    return m_IsClosed || !m_Frames.empty();
  });
  if (m_Frames.empty())
  {
    return {};
  }
  OpticsLiveFrame frame = std::move(m_Frames.front());
  m_Frames.pop_front();
  return frame;
}

bool
FrameQueue::HasEnded() const
{
  const std::scoped_lock lock(m_Mutex);
  return m_IsClosed && m_Frames.empty();
}

std::size_t
FrameQueue::End() const
{
  const std::scoped_lock lock(m_Mutex);
  return m_End;
}

std::size_t
FrameQueue::Lost() const
{
  const std::scoped_lock lock(m_Mutex);
  return m_NeverCame + m_FoundNoRoom;
}

void
FrameQueue::Describe(OpticsFindings & findings, const std::string & prefix, const std::string & taker) const
{
  constexpr std::size_t  mostNamed = 10;
  const std::scoped_lock lock(m_Mutex);
  findings.Set(prefix + "lost_frames", m_NeverCame + m_FoundNoRoom);
  findings.Set(prefix + "lost_ranges", m_LostRanges);
  std::string listed;
  for (std::size_t run = 0; run < std::min(m_LostRanges.size() / 2, mostNamed); ++run)
  {
    const auto [first, last] = std::pair(m_LostRanges[2 * run], m_LostRanges[2 * run + 1]);
    listed += Text(run > 0 ? ", " : "", first, last > first ? Text(" to ", last) : "");
  }
  if (!listed.empty())
  {
    findings.Warn(Text(taker,
                       " has lost ",
                       m_NeverCame + m_FoundNoRoom,
                       " of ",
                       m_End - m_First,
                       " frames (",
                       m_FoundNoRoom,
                       " by falling behind, ",
                       m_NeverCame,
                       " on their way from the camera): ",
                       listed,
                       m_LostRanges.size() > 2 * mostNamed ? " and more" : ""));
  }
}
} // namespace itk::optics::io
