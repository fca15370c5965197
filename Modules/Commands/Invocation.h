// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsInvocation_h
#define itkOpticsInvocation_h

#include "Commands/ReadingOptions.h"
#include "Commands/Report.h"
#include "Commands/Terminal.h"
#include "Commands/Workspace.h"
#include "Core/detail/Peers.h"
#include "IO/Image/BurstReader.h"
#include "IO/Image/ImageReader.h"
#include "IO/Image/ImageWriter.h"
#include "itkOpticsEnums.h"

#include <chrono>

namespace itk::optics::cli
{
class Invocation;

struct Command
{
  std::string name;
  std::string summary;
  Parameters  parameters;
  void (*run)(Invocation &); ///< null if the program itk-optics-NAME, beside this one, runs it
  std::string batchInput{};  ///< the parameter that --batch stands for; none if the command takes no batches
  bool        usesPeers{};   ///< whether all ranks of an MPI job have a part in a single run
};

/** A file that all inputs of a batch need cannot be read. */
class CalibrationError : public Error
{
public:
  using Error::Error;
};

/** One run of a command: its arguments, its files and its report. Outputs are checked before any work is done, and
 * appear together once all of it has succeeded. */
class Invocation
{
public:
  /** The parameters that every command has. */
  static Parameters
  CommonParameters();

  /** `command` must have the common parameters, and outlive the invocation. */
  Invocation(const Command & command, const std::vector<std::string> & words, Peers & peers = Peers::Alone());

  /** For one input of a batch. Unfinished outputs lie in the `subfolder` beside their places. The caller writes any
   * report. */
  Invocation(const Command & command, Arguments arguments, Workspace & workspace, std::string subfolder);

  /** --backend, or else the default. */
  static OpticsEnums::Backend
  BackendOf(const Arguments & arguments);

  bool
  IsInBatch() const
  {
    return m_Workspace != nullptr;
  }

  Peers &
  GetPeers() const
  {
    return m_Peers;
  }

  /** Of several peers, only the first has outputs. */
  bool
  Leads() const
  {
    return m_Peers.Rank() == 0;
  }

  /** A new filter or, in a batch, the one that the last input had, so every parameter that depends on the input must
   * be set. `role` tells two of one type apart. */
  template <typename TFilter>
  typename TFilter::Pointer
  Filter(const std::string & role = {})
  {
    return m_Workspace ? m_Workspace->Filter<TFilter>(role) : TFilter::New();
  }

  /** Returns make(), which in a batch runs again only when `condition` changes. That must hold all that it takes from
   * the input. It may read and warn, but not report; and its result must not be changed. */
  template <typename TMake>
  auto
  Once(const std::string & name, const std::string & condition, const TMake & make)
  {
    using Result = decltype(make());
    return m_Workspace ? std::any_cast<Result>(Recall(name, condition, [&] { return std::any(make()); })) : make();
  }

  /** Prints a line of findings or, in a batch, keeps it. */
  void
  Say(const std::string & line);

  const std::vector<std::string> &
  GetKeptLines() const
  {
    return m_Lines;
  }

  const Arguments &
  GetArguments() const
  {
    return m_Arguments;
  }

  Report &
  GetReport()
  {
    return m_Report;
  }

  OpticsEnums::Backend
  GetBackend() const
  {
    return m_Backend;
  }

  /** Goes to stderr if the command succeeds, and into the report; once, however often it is given. */
  void
  Warn(const std::string & message)
  {
    if (std::find(m_Warnings.begin(), m_Warnings.end(), message) == m_Warnings.end())
    {
      m_Warnings.push_back(message);
    }
  }

  /** The channel that is chosen for one file holds for those after it. */
  io::LoadedImage
  Read(const std::string & path);

  /** The same for a file that may have a fourth axis. */
  io::LoadedImage
  ReadSeries(const std::string & path);

  /** The same, but two floats always stay a complex field. */
  io::LoadedImage
  ReadFrames(const std::string & path);

  /** The same with all channels as slices, unless --channel picks one. */
  io::LoadedImage
  ReadPlanes(const std::string & path);

  /** The same for all the files, folders and lists of a parameter. Files that the parameters `besides` name too are
   * left out with a warning, unless they are all there is. */
  io::LoadedBurst
  ReadBurst(const std::string & name, const std::vector<std::string> & besides = {});

  /** Calls process(frame) for each frame, under one progress bar; calls may nest. */
  void
  ForEachFrame(std::size_t count, const std::function<void(std::size_t)> & process);

  /** Adds the time that `work` takes to a stage of the report. */
  void
  Timed(const std::string & stage, const std::function<void()> & work);

  /** The same for work with files, whose libraries are kept from printing. */
  void
  WithFiles(const std::string & stage, const std::function<void()> & work);

  /** Checks the filter's parameters, as a matter of usage. */
  static void
  Check(ProcessObject & filter);

  /** Checks the filter, and runs it with a progress bar. */
  void
  UpdateProcess(ProcessObject & filter);

  /** The same on the chosen back end. */
  template <typename TFilter>
  void
  Update(TFilter & filter)
  {
    filter.SetBackend(m_Backend);
    UpdateProcess(filter);
    ReportBackend(filter.GetBackendUsed());
  }

  void
  ReportBackend(OpticsEnums::Backend used)
  {
    m_Report.Set("backend", std::string(used == OpticsEnums::Backend::CUDA ? "cuda" : "cpu"));
  }

  /** Writes to the file that the parameter `name` gives, or that OpenImage gave that name. */
  template <typename TImage>
  void
  Write(const std::string & name, const TImage & image, unsigned int dimension, const io::FileLayout & layout = {})
  {
    WithFiles("write", [&] { m_Images.at(name).Write(image, m_KeepsThirdAxis ? 3 : dimension, layout); });
  }

  /** The same for a picture, from three planes between 0 and 1. */
  void
  WriteColours(const std::string & name, const io::RealImage & planes)
  {
    WithFiles("write", [&] { m_Images.at(name).WriteColours(planes); });
  }

  /** The output of a parameter that is not an image, or of OpenFile. */
  io::PendingFile &
  GetFile(const std::string & name)
  {
    return m_Files.at(name);
  }

  /** For outputs that no parameter names. */
  void
  OpenImage(const std::string & name, const std::string & path)
  {
    m_Images.try_emplace(name, path, m_Subfolder);
  }

  void
  OpenFile(const std::string & name, const std::string & path)
  {
    m_Files.try_emplace(name, path, std::filesystem::path(path).extension(), m_Subfolder);
  }

  /** Has a single plane written as a volume of one slice, which keeps its place in space. */
  void
  KeepThirdAxis()
  {
    m_KeepsThirdAxis = true;
  }

  bool
  KeepsThirdAxis() const
  {
    return m_KeepsThirdAxis;
  }

  /** Is told of each filter's progress, and where the current frame's share of the whole run starts, and its length. */
  using Observer = std::function<void(const ProcessObject &, double start, double share)>;

  void
  Observe(Observer observer)
  {
    m_Observer = std::move(observer);
  }

  const std::vector<std::string> &
  GetWarnings() const
  {
    return m_Warnings;
  }

  /** Writes the report, and gives all outputs their names. */
  void
  Commit();

  /** The same, and prints the warnings. */
  void
  Finish();

private:
  using Clock = std::chrono::steady_clock;

  void
  OpenOutputs(const Parameters & parameters);

  void
  Begin(const Command & command);

  const std::any &
  Recall(const std::string & name, const std::string & condition, const std::function<std::any()> & make);

  template <typename TRead, typename TPaths>
  auto
  ReadWith(TRead read, const TPaths & paths);

  Clock::time_point                      m_Start{ Clock::now() };
  const Parameters &                     m_Parameters;
  Arguments                              m_Arguments;
  Report                                 m_Report;
  OpticsEnums::Backend                   m_Backend{ BackendOf(m_Arguments) };
  Peers &                                m_Peers{ Peers::Alone() };
  Workspace *                            m_Workspace{};
  std::string                            m_Subfolder;
  std::vector<std::string>               m_Lines;
  std::optional<unsigned int>            m_Channel{ ChannelOf(m_Arguments) };
  io::Raw                                m_Raw{ RawOf(m_Arguments) };
  std::map<std::string, io::ImageWriter> m_Images;
  std::map<std::string, io::PendingFile> m_Files;
  std::function<void(double)>            m_ShowProgress;     ///< set during ForEachFrame, which shows its own
  std::array<double, 2>                  m_Progress{ 0, 1 }; ///< where the current frame starts, and its share
  std::map<std::string, double>          m_Seconds;
  std::vector<std::string>               m_Warnings;
  Observer                               m_Observer;
  bool                                   m_KeepsThirdAxis{};
};
} // namespace itk::optics::cli

#endif
