// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsThreads_h
#define itkOpticsThreads_h

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <thread>

namespace itk::optics
{
/** Does tasks in turn. It is one thread throughout, since each new thread would get a new stream on the GPU. */
class BackgroundThread
{
public:
  BackgroundThread() = default;
  BackgroundThread(const BackgroundThread &) = delete;
  BackgroundThread &
  operator=(const BackgroundThread &) = delete;
  ~BackgroundThread() { Join(); }

  /** Starts the thread if need be. The future throws what the task has thrown. */
  std::future<void>
  Submit(std::function<void()> task);

  /** Finishes all tasks, and ends the thread. */
  void
  Join();

  /** Whether the caller is a task of any such thread. */
  static bool
  IsCalling();

private:
  std::mutex                             m_Mutex;
  std::condition_variable                m_HasTasks;
  std::deque<std::packaged_task<void()>> m_Tasks; ///< an empty one ends the thread
  std::thread                            m_Thread;
};

/** Lets so many threads in at a time. lock and unlock are named for std::unique_lock. */
class Semaphore
{
public:
  explicit Semaphore(unsigned int count)
    : m_Free(count)
  {}

  void
  lock();

  void
  unlock();

  /** Beyond the places that waiting threads are about to take. */
  bool
  HasRoom();

private:
  std::mutex              m_Mutex;
  std::condition_variable m_Freed;
  unsigned int            m_Free;
  unsigned int            m_Waiting{};
};
} // namespace itk::optics

#endif
