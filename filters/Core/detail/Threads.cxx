// SPDX-License-Identifier: Apache-2.0
#include "Core/detail/Threads.h"

namespace itk::optics
{
namespace
{
thread_local bool isInBackground = false;
} // namespace

bool
BackgroundThread::IsCalling()
{
  return isInBackground;
}

std::future<void>
BackgroundThread::Submit(std::function<void()> task)
{
  const auto next = [this] {
    std::unique_lock lock(m_Mutex);
    m_HasTasks.wait(lock, [&] { return !m_Tasks.empty(); });
    auto first = std::move(m_Tasks.front());
    m_Tasks.pop_front();
    return first;
  };
  if (!m_Thread.joinable())
  {
    m_Thread = std::thread([next] {
      isInBackground = true;
      for (auto work = next(); work.valid(); work = next())
      {
        work();
      }
    });
  }
  const std::scoped_lock lock(m_Mutex);
  m_HasTasks.notify_one();
  return m_Tasks.emplace_back(std::move(task)).get_future();
}

void
BackgroundThread::Join()
{
  if (m_Thread.joinable())
  {
    {
      const std::scoped_lock lock(m_Mutex);
      m_Tasks.emplace_back();
      m_HasTasks.notify_one();
    }
    m_Thread.join();
  }
}

void
Semaphore::lock()
{
  std::unique_lock lock(m_Mutex);
  ++m_Waiting;
  m_Freed.wait(lock, [&] { return m_Free > 0; });
  --m_Waiting;
  --m_Free;
}

void
Semaphore::unlock()
{
  const std::scoped_lock lock(m_Mutex);
  ++m_Free;
  m_Freed.notify_one();
}

bool
Semaphore::HasRoom()
{
  const std::scoped_lock lock(m_Mutex);
  return m_Free > m_Waiting;
}
} // namespace itk::optics
