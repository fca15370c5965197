// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsSeriesEngine_h
#define itkOpticsSeriesEngine_h

#include "Core/detail/Peers.h"
#include "Core/detail/SeriesInput.h"
#include "Core/detail/Threads.h"
#include "itkOpticsSeriesFilter.h"

#include <typeindex>

namespace itk::optics
{
/** Keeps a value for as long as the key, which holds all that it was made of, stays the same. */
template <typename TValue>
class Cached
{
public:
  template <typename TMake>
  const TValue &
  Get(const std::string & key, const TMake & make)
  {
    if (key != m_Key)
    {
      m_Key.clear();
      m_Value = make();
      m_Key = key;
    }
    return m_Value;
  }

private:
  std::string m_Key;
  TValue      m_Value{};
};

/** Where the results of a stream go. `take` is called in order, but on any thread. */
struct SeriesSink
{
  /** By the outputs' names. Each gives the memory for the slices from `first` on. */
  std::map<std::string, std::function<void *(std::size_t first)>> place;

  /** For outputs without a place. Each gets the next slices, on the host. */
  std::map<std::string, std::function<void(const Plane &)>> take;
};

/** The algorithm behind an OpticsSeriesFilter. A workflow implements Prepare, Compute and Conclude with the services
 * here; Stream calls them, and downloads one result while the next is computed.
 *
 * A result is what one call of Compute makes: a frame, a volume, or one slice of a focus stack. Each output is divided
 * evenly among the results. */
class SeriesEngine
{
public:
  /** The name of the main output. */
  static constexpr const char * Result = "Result";

  explicit SeriesEngine(OpticsSeriesFilter & filter)
    : m_Filter(filter)
  {}
  virtual ~SeriesEngine() = default;

  /** Calls Prepare, unless settings and inputs are as they were. Returns whether it did. */
  bool
  PrepareIfModified();

  const std::map<std::string, SeriesHeader> &
  Outputs() const
  {
    return m_Outputs;
  }

  std::size_t
  ResultCount() const
  {
    return m_Frames * m_ResultsPerFrame;
  }

  /** Computes the results from `first` to before `end`. */
  void
  Stream(std::size_t first, std::size_t end, const SeriesSink & sink);

  /** The main output of the last result, where it was computed. */
  const DataObject *
  LastResult() const
  {
    return m_Emitted.at(Result);
  }

  OpticsFindings
  Findings() const;

  /** Throws a UsageError for settings that no input could make right. */
  virtual void
  CheckSettings() const
  {}

  /** Whether CheckSettings has ever passed. */
  bool acceptedSettings{};

  /** Whether the process ends with this job, so that opening a GPU must pay within it. */
  bool runsOnce{};

  /** Where the stages run; never Auto. */
  OpticsEnums::Backend
  Backend() const
  {
    return data.device->SharesHostMemory() ? OpticsEnums::Backend::CPU : OpticsEnums::Backend::CUDA;
  }

  /** The processes that share each result. Only the first has all of it. */
  Peers * peers{ &Peers::Alone() };

  /** What an earlier input of the same run has chosen, under the keys of its findings. */
  OpticsFindings precedent;

  /** If there is one, it is held while computing, and not while reading or writing. */
  Semaphore * computeLimit{};

  /** The filter's input of that name. */
  std::optional<SeriesInput>
  Input(const std::string & name) const;

  SeriesInput
  MainInput() const;

  bool
  HasMainInput() const
  {
    return m_Filter.GetPrimaryInput() != nullptr;
  }

  /** Gives a setting of the filter a number, without counting as a change of it, and returns what undoes that. A list
   * gets it as one element, or else as its only one. */
  std::function<void()>
  Override(const std::string & setting, double value, std::optional<std::size_t> element);

  /** Whether the input was pushed, and whether after another frame of the same recording. */
  bool
  IsPushed() const
  {
    return m_Filter.m_Pushes > 0;
  }

  bool
  Continues() const
  {
    return m_Filter.m_Pushes > 1 && m_Filter.GetMTime() == m_Filter.m_PushTime;
  }

  /** For Prepare: the frame that is pushed counts as the first. */
  void
  StartAnew()
  {
    m_Filter.m_Pushes = 1;
  }

  /** For Prepare. */
  void
  SetFrameCount(std::size_t frames, std::size_t resultsPerFrame = 1);

  /** For Prepare: each result depends on those before it, so a stream that starts later computes them too. */
  void
  ComputeInOrder()
  {
    m_Next = 0;
  }

  void
  Declare(const std::string & output, SeriesHeader header);

  /** For Compute: an output's part of the result, on the host or on the device. It must stay as it is until then. */
  void
  Emit(const std::string & output, const DataObject * image)
  {
    m_Emitted[output] = image;
  }

  /** One filter for each type and role, kept with its plans and memory. */
  template <typename TFilter>
  TFilter &
  Stage(const std::string & role = {})
  {
    const std::scoped_lock   lock(m_StagesMutex);
    ProcessObject::Pointer & kept = m_Stages[{ typeid(TFilter), role }];
    if (!kept)
    {
      const auto made = TFilter::New();
      made->SetWarningDisplay(false); // the workflow passes on those that count
      kept = made;
      Observe(*kept);
    }
    return static_cast<TFilter &>(*kept);
  }

  /** Checks a stage's parameters, as a matter of usage, and computes its geometry. */
  static void
  Check(ProcessObject & stage);

  /** Checks a stage, and queues its work. */
  template <typename TFilter>
  auto *
  Run(TFilter & stage, std::optional<OpticsEnums::Backend> backend = {})
  {
    RunTo(true, stage, backend);
    return stage.GetDeviceOutput();
  }

  /** As Run, or else for a result on the host. */
  template <typename TFilter>
  auto *
  RunTo(bool staysOnDevice, TFilter & stage, std::optional<OpticsEnums::Backend> backend = {})
  {
    typename TFilter::OutputBaseType * output = stage.GetOutput();
    output = staysOnDevice ? stage.GetDeviceOutput() : output;
    stage.SetBackend(backend.value_or(Backend()));
    Check(stage);
    output->SetRequestedRegionToLargestPossibleRegion();
    Update(stage, *output);
    return output;
  }

  /** Computes the requested region of a stage's output. */
  void
  Update(ProcessObject & stage, DataObject & output);

  /** Returns work(), whose failure names the frame if there are several. */
  template <typename TWork>
  auto
  InFrame(std::size_t frame, const TWork & work) const
  {
    return WithContext(m_Frames > 1 ? Text("frame ", frame, ": ") : "", work);
  }

  /** Whether the running stream reaches that frame. */
  bool
  WillCompute(std::size_t frame) const
  {
    return frame * m_ResultsPerFrame < m_End;
  }

  /** Has another thread read. It has finished when the stream ends. */
  std::future<void>
  ReadAhead(std::function<void()> read)
  {
    return m_Reader.Submit(std::move(read));
  }

  /** Has a third thread run stages, which the others leave alone until it has finished. */
  std::future<void>
  WorkAhead(std::function<void()> work)
  {
    return m_Worker.Submit(std::move(work));
  }

  /** Adds the time that `work` takes to a stage of the findings. Any thread may call it. */
  void
  Timed(const std::string & stage, const std::function<void()> & work);

  /** Notes a finding of one result, or of one frame. */
  void
  Record(const std::string & key, std::size_t index, double value);

  /** Those numbers so far, with NaN for any that were passed over. */
  std::vector<double>
  Recorded(const std::string & key) const;

  OpticsFindings findings;

  /** The device and the threads, for steps that are no filter of their own. */
  DataManager data;

protected:
  /** If not, the GPU is not even opened. */
  virtual bool
  UsesDevice() const
  {
    return true;
  }

  /** About what the whole job takes on one core of a CPU. The device is the host meanwhile. */
  virtual double
  CoreSeconds()
  {
    return 0;
  }

  /** For that: the seconds of a nanosecond for each pixel of the input. */
  double
  NanosecondEach() const;

  /** For a Compute that takes the stages through several parts: shows that so many are done. */
  void
  StartPart(int done, int parts)
  {
    m_Part = { static_cast<double>(done) / parts, 1.0 / parts };
    m_Left = 1;
  }

  /** Has a stage's progress count towards the filter's. */
  void
  Observe(ProcessObject & stage);

  /** Checks the settings against the inputs, and declares the outputs. It may compute what it needs of frame 0. */
  virtual void
  Prepare() = 0;

  /** Emits each output. */
  virtual void
  Compute(std::size_t result) = 0;

  /** Adds what follows from all results so far. */
  virtual void
  Conclude(OpticsFindings & /*all*/) const
  {}

private:
  /** Holds an output's result while the next is computed. */
  struct Outbox
  {
    Buffer                copy;
    std::shared_ptr<void> host;
    std::size_t           hostBytes{};
  };

  std::shared_ptr<Device>
  ChooseDevice();

  void
  PrepareOn(const std::shared_ptr<Device> & device);

  /** Calls `work`. If the GPU has too little memory for it and the back end is Auto, prepares on the CPU and returns
   * false. */
  bool
  FitsDevice(const std::function<void()> & work);

  void
  StreamFrom(std::size_t first, std::size_t end, const SeriesSink & sink);

  void
  ShowProgress(double ofResult);

  /** Throws if one of the main input's files is also in another input, as a dark frame in their folder is. */
  void
  RequireInputsApart() const;

  /** Returns the work that takes an output of a result to its place or its taker. With `isLater` the pixels are put
   * aside first. */
  std::function<void()>
  Dispatch(const std::string & output, std::size_t result, const SeriesSink & sink, bool isLater);

  void
  Deliver(std::size_t result, const SeriesSink & sink);

  /** Lets others compute, and waits for the reader and the writer. It is also the way out of a failure. */
  void
  Rest();

  OpticsSeriesFilter &                            m_Filter;
  std::string                                     m_Prepared; ///< the stamp of all that counts
  std::map<std::string, SeriesHeader>             m_Outputs;
  std::map<std::string, DataObject::ConstPointer> m_Emitted;
  std::map<std::string, Outbox>                   m_Outboxes;
  std::map<std::pair<std::type_index, std::string>, ProcessObject::Pointer> m_Stages;
  std::mutex                                                                m_StagesMutex;
  std::map<std::string, std::vector<double>>                                m_Records;
  std::map<std::string, double>                                             m_Seconds;
  mutable std::mutex                                                        m_SecondsMutex;
  std::shared_ptr<HostPool>                                                 m_HostPool;
  std::array<std::size_t, 3>                                                m_PushedSize{};
  std::size_t                                                               m_Frames{ 1 };
  std::size_t                                                               m_ResultsPerFrame{ 1 };
  std::size_t                                                               m_First{};
  std::size_t                                                               m_Current{};
  std::optional<std::size_t>  m_Next;         ///< the result that follows, if they go in order
  std::size_t                 m_End{};        ///< zero outside a stream
  double                      m_Left{ 1 };    ///< of the current part, for the progress
  std::array<double, 2>       m_Part{ 0, 1 }; ///< where that starts within the result, and its length
  std::unique_lock<Semaphore> m_Computing;
  std::future<void>           m_Delivery;
  bool                        m_IsAwaitingDelivery{}; ///< a failure then has lost an earlier result
  BackgroundThread            m_Reader;
  BackgroundThread            m_Writer;
  BackgroundThread            m_Worker;
};
} // namespace itk::optics

#endif
