// SPDX-License-Identifier: Apache-2.0
#include "Core/detail/SeriesEngine.h"

namespace itk::optics
{
namespace
{
/** What a process takes to open and close a GPU, and to load its kernels. */
constexpr double SecondsToOpenGpu = 0.45;
} // namespace

double
SeriesEngine::NanosecondEach() const
{
  return 1e-9 * static_cast<double>(MainInput().header.Pixels());
}

std::shared_ptr<Device>
SeriesEngine::ChooseDevice()
{
  data.device = HostDevice();
  // Memory holds many cores back: sixteen do the work of seven.
  const double cores = std::min<double>(data.host.workers, 1.3 * std::pow(data.host.workers, 0.6));
  const bool   mayChoose = runsOnce && m_Filter.GetBackend() == OpticsEnums::Backend::Auto;
  return !UsesDevice() || (mayChoose && CoreSeconds() / cores < SecondsToOpenGpu) ? HostDevice()
                                                                                  : DeviceFor(m_Filter.GetBackend());
}

void
SeriesEngine::PrepareOn(const std::shared_ptr<Device> & device)
{
  data.device = device;
  m_HostPool = HostPool::For(device);
  m_Emitted.clear();
  m_Next.reset();
  SetFrameCount(1);
  Prepare();
}

bool
SeriesEngine::FitsDevice(const std::function<void()> & work)
{
  try
  {
    WithContext("", work);
    return true;
  }
  catch (const OutOfMemory &)
  {
    if (m_Filter.GetBackend() != OpticsEnums::Backend::Auto || data.device->SharesHostMemory() || peers->Size() > 1 ||
        m_IsAwaitingDelivery)
    {
      throw;
    }
  }
  if (m_Delivery.valid())
  {
    m_Delivery.get();
  }
  Rest();
  findings.Warn("the GPU has too little free memory, so the CPU does the work");
  PrepareOn(HostDevice());
  return false;
}

bool
SeriesEngine::PrepareIfModified()
{
  const auto stamp = [&] {
    std::string text = Text(m_Filter.GetMTime());
    for (const auto & input : m_Filter.GetInputs())
    {
      text += input ? ' ' + SeriesInput::StampOf(*input) : "";
    }
    return text;
  };
  if (stamp() == m_Prepared)
  {
    return false;
  }
  const std::shared_ptr<void> rest(nullptr, [this](void *) { Rest(); });
  m_Prepared.clear();
  m_Outputs.clear();
  m_Records.clear();
  m_Seconds.clear();
  findings = {};
  ConnectToFilter(data, m_Filter);
  data.host.parallelFor = [loop = data.host.parallelFor, turn = std::make_shared<std::mutex>()](int          count,
                                                                                                const auto & body) {
    const std::scoped_lock lock(*turn); // the filter has one threader, and a worker may want it too
    loop(count, body);
  };
  CheckSettings();
  acceptedSettings = true;
  RequireInputsApart();
  if (const auto size = IsPushed() ? MainInput().header.size : m_PushedSize; std::exchange(m_PushedSize, size) != size)
  {
    StartAnew();
  }
  FitsDevice([&] { PrepareOn(Continues() && data.device ? data.device : ChooseDevice()); });
  m_Prepared = stamp();
  return true;
}

void
SeriesEngine::RequireInputsApart() const
{
  const auto filesOf = [](const DataObject * input) {
    const auto * series = dynamic_cast<const OpticsSeries *>(input);
    return series ? series->GetFiles() : std::set<std::string>();
  };
  const std::set<std::string> frames = filesOf(m_Filter.GetPrimaryInput());
  for (const std::string & name : frames.size() > 1 ? m_Filter.GetInputNames() : std::vector<std::string>())
  {
    const std::set<std::string> others = filesOf(m_Filter.ProcessObject::GetInput(name));
    std::vector<std::string>    both;
    std::set_intersection(frames.begin(), frames.end(), others.begin(), others.end(), std::back_inserter(both));
    if (!both.empty() && both.size() < frames.size())
    {
      throw UsageError(
        Text(both.front(), " is among the frames, and also in `", name, "`; name the frames without it"));
    }
  }
}

std::optional<SeriesInput>
SeriesEngine::Input(const std::string & name) const
{
  const DataObject * input = m_Filter.ProcessObject::GetInput(name);
  return input ? std::optional(SeriesInput(*input, '`' + name + '`', m_Filter.m_Epoch)) : std::nullopt;
}

SeriesInput
SeriesEngine::MainInput() const
{
  if (!m_Filter.GetPrimaryInput())
  {
    throw UsageError("the input is not set");
  }
  SeriesInput input(*m_Filter.GetPrimaryInput(), "the input", m_Filter.m_Epoch);
  input.stamp += IsPushed() ? Text(' ', m_Filter.m_PushTime) : "";
  return input;
}

std::function<void()>
SeriesEngine::Override(const std::string & setting, double value, std::optional<std::size_t> element)
{
  for (const auto & listed : m_Filter.m_Listed)
  {
    if (listed.name == setting)
    {
      return listed.assign(value, element ? static_cast<int>(*element) : -1);
    }
  }
  throw UsageError(Text(m_Filter.GetNameOfClass(), " has no setting ", setting));
}

void
SeriesEngine::SetFrameCount(std::size_t frames, std::size_t resultsPerFrame)
{
  m_Frames = frames;
  m_ResultsPerFrame = resultsPerFrame;
}

void
SeriesEngine::Declare(const std::string & output, SeriesHeader header)
{
  header.notes.try_emplace(MakerKey, MakerPrefix + m_Filter.m_Command);
  m_Outputs[output] = std::move(header);
}

void
SeriesEngine::Observe(ProcessObject & stage)
{
  stage.AddObserver(ProgressEvent(), [this, &stage](const EventObject &) {
    // How many stages a result takes is not known, so each gets half of what is left.
    if (!BackgroundThread::IsCalling())
    {
      ShowProgress(m_Part[0] + m_Part[1] * (1 - m_Left * (1 - stage.GetProgress() / 2)));
    }
  });
}

void
SeriesEngine::ShowProgress(double ofResult)
{
  if (m_End > 0)
  {
    const double done = (static_cast<double>(m_Current - m_First) + ofResult) / static_cast<double>(m_End - m_First);
    data.progress(std::max<double>(done, m_Filter.GetProgress()));
  }
}

void
SeriesEngine::Check(ProcessObject & stage)
{
  try
  {
    stage.UpdateOutputInformation();
  }
  catch (const ExceptionObject & error)
  {
    throw UsageError(CauseOf(error));
  }
}

void
SeriesEngine::Update(ProcessObject & stage, DataObject & output)
{
  if (computeLimit && !m_Computing)
  {
    m_Computing = std::unique_lock(*computeLimit);
  }
  stage.SetNumberOfWorkUnits(m_Filter.GetNumberOfWorkUnits());
  Timed("compute", [&] { Timed(Text("stages/", stage.GetNameOfClass()), [&] { output.Update(); }); });
  if (!BackgroundThread::IsCalling())
  {
    m_Left /= 2;
  }
}

void
SeriesEngine::Timed(const std::string & stage, const std::function<void()> & work)
{
  const auto start = std::chrono::steady_clock::now();
  work();
  const std::scoped_lock lock(m_SecondsMutex);
  m_Seconds[stage] += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void
SeriesEngine::Record(const std::string & key, std::size_t index, double value)
{
  std::vector<double> & values = m_Records[key];
  values.resize(std::max(values.size(), index + 1), NAN);
  values[index] = value;
}

std::vector<double>
SeriesEngine::Recorded(const std::string & key) const
{
  return m_Records.count(key) > 0 ? m_Records.at(key) : std::vector<double>{};
}

void
SeriesEngine::Stream(std::size_t first, std::size_t end, const SeriesSink & sink)
{
  const std::shared_ptr<void> rest(nullptr, [this](void *) { Rest(); });
  if (!FitsDevice([&] { StreamFrom(first, end, sink); }))
  {
    StreamFrom(std::max(first, m_Current), end, sink);
  }
}

void
SeriesEngine::StreamFrom(std::size_t first, std::size_t end, const SeriesSink & sink)
{
  m_First = m_Next > first ? 0 : m_Next.value_or(first);
  m_End = end;
  for (m_Current = m_First; m_Current < end; ++m_Current)
  {
    StartPart(0, 1);
    const bool isInOrder = m_Next.has_value();
    m_Next = isInOrder ? std::optional<std::size_t>(0) : std::nullopt; // after a failure, all starts again
    InFrame(m_Current / m_ResultsPerFrame, [&] { Compute(m_Current); });
    m_Next = isInOrder ? std::optional(m_Current + 1) : std::nullopt;
    if (m_Current >= first)
    {
      Deliver(m_Current, sink);
    }
    ShowProgress(1);
  }
}

std::function<void()>
SeriesEngine::Dispatch(const std::string & output, std::size_t result, const SeriesSink & sink, bool isLater)
{
  StoredPixels pixels = PixelsOf(*m_Emitted.at(output));
  Outbox &     outbox = m_Outboxes[output];
  const auto   bytes = pixels.plane.DenseBytes();
  const auto * take = sink.take.count(output) > 0 ? &sink.take.at(output) : nullptr;
  void *       place = take ? nullptr : sink.place.at(output)(result * (m_Outputs.at(output).size[2] / ResultCount()));
  if (isLater)
  {
    outbox.copy.Resize(pixels.device, bytes);
    const Plane copy = pixels.plane.At(outbox.copy.Write());
    pixels.device->ThreadQueue()->Copy(pixels.plane, copy);
    pixels.device->ThreadQueue()->Finish();
    pixels.plane = copy;
  }
  if (take && pixels.device != HostDevice())
  {
    // Pinning pays only if the memory is used again.
    if (std::exchange(outbox.hostBytes, 0) != bytes)
    {
      outbox.host = (isLater || m_HostPool->KeepsAllBlocks() ? m_HostPool : HostPool::For(HostDevice()))->Lease(bytes);
    }
    outbox.hostBytes = bytes;
    place = outbox.host.get();
  }
  return [this, pixels, take, place] {
    if (place)
    {
      Timed("download", [&] { pixels.device->ThreadQueue()->Download(pixels.plane, pixels.plane.At(place)); });
    }
    if (take)
    {
      Timed("write", [&] { (*take)(place ? pixels.plane.At(place) : pixels.plane); });
    }
  };
}

void
SeriesEngine::Deliver(std::size_t result, const SeriesSink & sink)
{
  if (m_Computing)
  {
    Timed("compute", [&] { data.device->ThreadQueue()->Finish(); });
    m_Computing.unlock();
  }
  if (m_Delivery.valid())
  {
    m_IsAwaitingDelivery = true;
    m_Delivery.get();
    m_IsAwaitingDelivery = false;
  }
  const std::size_t                  frame = result / m_ResultsPerFrame;
  std::vector<std::function<void()>> later;
  for (const auto & [name, header] : m_Outputs)
  {
    const bool isTaken = sink.take.count(name) > 0;
    if (isTaken || sink.place.count(name) > 0)
    {
      const bool isLater = result + 1 < m_End && (isTaken || PixelsOf(*m_Emitted.at(name)).device != HostDevice());
      const auto task = Dispatch(name, result, sink, isLater);
      isLater ? later.push_back(task) : InFrame(frame, task);
    }
  }
  if (!later.empty())
  {
    m_Delivery = m_Writer.Submit(
      [=] { std::for_each(later.begin(), later.end(), [&](const auto & task) { InFrame(frame, task); }); });
  }
}

void
SeriesEngine::Rest()
{
  m_Computing = {};
  m_Worker.Join();
  m_Reader.Join();
  m_Writer.Join();
  m_Delivery = {};
  m_IsAwaitingDelivery = false;
  m_End = 0;
}

OpticsFindings
SeriesEngine::Findings() const
{
  OpticsFindings all = findings;
  if (m_Prepared.empty())
  {
    return all;
  }
  all.Set("backend", data.device->SharesHostMemory() ? "cpu" : "cuda");
  for (const auto & input : m_Filter.GetInputs())
  {
    const auto * series = dynamic_cast<const OpticsSeries *>(input.GetPointer());
    for (const std::string & warning : series ? series->GetWarnings() : std::vector<std::string>{})
    {
      all.Warn(warning);
    }
  }
  Conclude(all);
  const std::scoped_lock lock(m_SecondsMutex);
  for (const auto & [stage, seconds] : m_Seconds)
  {
    all.Set("seconds/" + stage, seconds);
  }
  return all;
}
} // namespace itk::optics
