// SPDX-License-Identifier: Apache-2.0
#include "itkOpticsLiveSource.h"

#include "Core/detail/SeriesInput.h"
#include "IO/Live/Grabber.h"
#include "IO/Live/Recorder.h"
#include "IO/Support/PendingFile.h"
#include "itksys/SystemTools.hxx"

namespace itk
{
namespace optics::io
{
namespace
{
DataObject::ConstPointer
ImageIn(const std::shared_ptr<void> & memory, const SeriesHeader & header)
{
  const auto make = [&](auto pixel) -> DataObject::ConstPointer {
    const auto image = Image<decltype(pixel), 3>::New();
    header.GiveGrid(*image, 1);
    image->SetPixelContainer(OpticsPixelContainer<decltype(pixel)>::Hold(memory, header.Area()));
    return image;
  };
  return VisitPixelType(header.type, [&](auto pixel) {
    if constexpr (std::is_arithmetic_v<decltype(pixel)>)
    {
      return make(pixel);
    }
    else
    {
      return make(std::complex<decltype(pixel.re)>{});
    }
  });
}
} // namespace
} // namespace optics::io

/** All that lasts from one Start() to the next. */
struct OpticsLiveSource::Run
{
  Run() = default;
  Run(const Run &) = delete;
  Run &
  operator=(const Run &) = delete;
  ~Run() { Stop(); }

  void
  Stop()
  {
    isStopped = true;
    if (thread.joinable())
    {
      thread.join();
    }
  }

  /** Up to the frame `end`. */
  void
  Acquire(optics::io::Grabber & grabber, std::size_t end)
  {
    std::optional<double> firstTime;
    while (!isStopped && frames < end)
    {
      const std::shared_ptr<void> memory = pool->Lease(bytes);
      const auto                  stamp = grabber.Grab(memory.get());
      const std::scoped_lock      lock(mutex);
      frames = stamp ? std::min(stamp->number + 1, end) : frames.load();
      if (stamp && stamp->isWhole && stamp->number < end)
      {
        firstTime = firstTime.value_or(stamp->time);
        const OpticsLiveFrame frame{ optics::io::ImageIn(memory, header),
                                     stamp->number,
                                     stamp->time - *firstTime,
                                     std::chrono::steady_clock::now(),
                                     std::chrono::system_clock::now() };
        first = first ? first : std::pair(frame.number, frame.arrival);
        last = { frame.number, frame.arrival };
        queue->Offer(frame);
        if (recorder)
        {
          recorder->queue.Offer(frame);
        }
      }
    }
  }

  void
  AcquireAndClose(optics::io::Grabber & grabber, std::size_t end)
  {
    try
    {
      Acquire(grabber, end);
    }
    catch (const std::exception &)
    {
      failure = std::current_exception();
    }
    const std::scoped_lock lock(mutex);
    hasEnded = true;
    queue->Close(frames);
    if (recorder)
    {
      recorder->queue.Close(frames);
    }
  }

  /** From now on, or if it has ended, from the next start. */
  void
  Record(const std::string & path)
  {
    const std::scoped_lock lock(mutex);
    if (hasEnded)
    {
      recordingToCome = path;
    }
    else
    {
      recorder = std::make_unique<optics::io::Recorder>(path, header, capacity, frames);
    }
  }

  using Arrival = std::pair<std::size_t, std::chrono::steady_clock::time_point>;

  optics::SeriesHeader                    header;
  std::size_t                             bytes{};
  std::size_t                             capacity{};
  std::shared_ptr<optics::HostPool>       pool;
  std::unique_ptr<optics::io::FrameQueue> queue;
  std::string                             recordingToCome;
  OpticsFindings                          findings; ///< with the warnings of earlier recordings
  std::exception_ptr                      failure;  ///< set before the queue is closed
  std::atomic<std::size_t>                frames{};
  std::atomic<bool>                       isStopped{};

  mutable std::mutex                    mutex; ///< for the next four
  std::unique_ptr<optics::io::Recorder> recorder;
  std::optional<Arrival>                first;
  Arrival                               last;
  bool                                  hasEnded{ true };
  std::thread                           thread;
};

OpticsLiveSource::OpticsLiveSource()
  : m_Run(std::make_unique<Run>())
{}

OpticsLiveSource::~OpticsLiveSource() = default;

void
OpticsLiveSource::Start()
try
{
  this->Stop();
  auto run = std::make_unique<Run>();
  // Opening a GPU and pinning memory take long, so they come before the first frame.
  run->pool = std::make_shared<optics::HostPool>(optics::DeviceFor(m_Backend));
  run->pool->KeepAllBlocks();
  auto grabber = this->Open();
  run->header = grabber->header;
  run->header.SetPitch(m_PixelPitch);
  run->bytes = run->header.Area() * SizeOf(run->header.type);
  run->capacity = std::max<std::size_t>(m_BufferSize / run->bytes, 1);
  run->queue = std::make_unique<optics::io::FrameQueue>(m_NewestOnly ? 0 : run->capacity, 0);
  constexpr std::size_t              readyBytes = 100'000'000;
  std::vector<std::shared_ptr<void>> ready(std::min({ run->capacity, readyBytes / run->bytes, std::size_t{ 16 } }));
  std::generate(ready.begin(), ready.end(), [&] { return run->pool->Lease(run->bytes); });
  ready.clear();
  run->findings.Set("camera", run->header.name);
  std::for_each(
    grabber->warnings.begin(), grabber->warnings.end(), [&](const std::string & text) { run->findings.Warn(text); });

  grabber->Start();
  run->hasEnded = false;
  if (!m_Run->recordingToCome.empty())
  {
    run->Record(m_Run->recordingToCome);
  }
  m_Run = std::move(run);
  m_Run->thread = std::thread([own = m_Run.get(), camera = std::move(grabber), end = m_Count > 0 ? m_Count : SIZE_MAX] {
    own->AcquireAndClose(*camera, end);
  });
}
catch (...)
{
  optics::RethrowForItk(*this);
}

void
OpticsLiveSource::Stop()
{
  m_Run->Stop();
}

std::optional<OpticsLiveFrame>
OpticsLiveSource::Next(double timeout)
try
{
  auto frame = m_Run->queue ? m_Run->queue->Take(timeout) : throw optics::UsageError("it has not been started");
  if (!frame && m_Run->queue->HasEnded() && m_Run->failure)
  {
    std::rethrow_exception(std::exchange(m_Run->failure, nullptr));
  }
  return frame;
}
catch (...)
{
  optics::RethrowForItk(*this);
}

bool
OpticsLiveSource::HasEnded() const
{
  return !m_Run->queue || (m_Run->queue->HasEnded() && !m_Run->failure);
}

void
OpticsLiveSource::StartRecording(const std::string & fileName)
try
{
  if (!itksys::SystemTools::StringEndsWith(itksys::SystemTools::LowerCase(fileName), ".nrrd"))
  {
    throw optics::UsageError("a recording is a .nrrd, which stays valid as it grows; not " + fileName);
  }
  const optics::io::PendingFile trial(fileName);
  this->StopRecording();
  m_Run->Record(fileName);
}
catch (...)
{
  optics::RethrowForItk(*this);
}

void
OpticsLiveSource::StopRecording()
try
{
  m_Run->recordingToCome.clear();
  if (m_Run->recorder)
  {
    {
      // A frame that has been counted reaches the queue first.
      const std::scoped_lock lock(m_Run->mutex);
      m_Run->recorder->queue.Close(0);
    }
    m_Run->recorder->Describe(m_Run->findings);
    m_Run->recorder->Finish();
  }
}
catch (...)
{
  optics::RethrowForItk(*this);
}

auto
OpticsLiveSource::GetStatus() const -> Status
{
  const optics::io::Recorder * recorder = m_Run->recorder.get();
  Status                       status{ m_Run->frames, m_Run->queue ? m_Run->queue->Lost() : 0 };
  if (recorder)
  {
    status.isRecording = recorder->IsRunning();
    status.recorded = recorder->Frames();
    status.lostToRecording = recorder->queue.Lost();
  }
  return status;
}

OpticsFindings
OpticsLiveSource::GetFindings() const
{
  const Run &            run = *m_Run;
  const std::scoped_lock lock(run.mutex);
  OpticsFindings         findings = run.findings;
  findings.Set("camera_frames", run.frames.load());
  if (run.first && run.last.first > run.first->first)
  {
    findings.Set("frames_per_second_in",
                 static_cast<double>(run.last.first - run.first->first) /
                   std::chrono::duration<double>(run.last.second - run.first->second).count());
  }
  if (run.queue)
  {
    run.queue->Describe(findings, "", "the work");
  }
  if (run.recorder)
  {
    run.recorder->Describe(findings);
  }
  return findings;
}

const optics::SeriesHeader &
OpticsLiveSource::GetHeader() const
{
  return m_Run->header;
}

void
OpticsLiveSource::PrintSelf(std::ostream & os, Indent indent) const
{
  Superclass::PrintSelf(os, indent);
  os << indent << "Count: " << m_Count << '\n';
  os << indent << "BufferSize: " << m_BufferSize << '\n';
  os << indent << "NewestOnly: " << m_NewestOnly << '\n';
  os << indent << "PixelPitch: " << m_PixelPitch << '\n';
  os << indent << "Backend: " << m_Backend << '\n';
}
} // namespace itk
