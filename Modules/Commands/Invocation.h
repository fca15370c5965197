// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsInvocation_h
#define itkOpticsInvocation_h

#include "Core/detail/Peers.h"
#include "Core/detail/Threads.h"
#include "IO/Image/SeriesFile.h"
#include "Options/Table.h"

#include <chrono>

namespace itk::optics::cli
{
class Invocation;

struct Command : Table
{
  void (*run)(Invocation &){}; ///< null if the program itk-optics-NAME, beside this one, runs it
  bool usesPeers{};            ///< whether all ranks of an MPI job have a part in a single run
  bool (*setsPrecedent)(
    const Arguments &){}; ///< optional; whether the inputs of a batch wait for one to choose for all
  bool takesCamera{};
  void (*revise)(Arguments &){}; ///< optional; before any file is opened, and not in a batch
  std::string jointTable{};      ///< optional; the name of the file in which a batch joins the tables of its inputs
};

/** What one worker of a batch keeps from input to input: a workflow with its plans, memory and calibration. */
struct Workspace
{
  Semaphore *                 computeLimit{};
  OpticsSeriesFilter::Pointer workflow{};
  InputFiles                  files{};
};

/** One run of a command: its arguments, its files and its findings. Outputs are checked before any work is done, and
 * appear together once all of it has succeeded. */
class Invocation
{
public:
  /** The parameters that every command has. With `readsImages`, those for raw frames too. */
  static Parameters
  CommonParameters(bool readsImages);

  /** --backend, or else the default. */
  static OpticsEnums::Backend
  BackendOf(const Arguments & arguments);

  /** `command` must have the common parameters, and outlive the invocation. */
  Invocation(const Command & command, const std::vector<std::string> & words, Peers & ranks = Peers::Alone());

  /** For one input of a batch. Unfinished outputs lie in the `subfolder` beside their places. The caller writes any
   * report. */
  Invocation(const Command & command, Arguments given, Workspace & workspace, std::string subfolder);

  /** Runs the command. Its failure and its warnings name options where the workflow names its settings. */
  void
  Run();

  /** Of several peers, only the first has outputs. */
  bool
  Leads() const
  {
    return peers.Rank() == 0;
  }

  InputFiles &
  GetFiles()
  {
    return m_Workspace.files;
  }

  /** The command's workflow, with all options set. */
  OpticsSeriesFilter &
  Configure();

  /** Streams a workflow's outputs to their files, and takes its findings. The image `besides` is left to the caller. */
  void
  Write(OpticsSeriesFilter & workflow, const std::string & besides = {});

  /** Prints a line of findings or, in a batch, keeps it in `lines`. */
  void
  Say(const std::string & line);

  /** By the name of the workflow's output, or else of the parameter. */
  io::SeriesFile &
  GetImage(const std::string & name)
  {
    return m_Images.at(name);
  }

  const std::map<std::string, io::SeriesFile> &
  GetImages() const
  {
    return m_Images;
  }

  /** For an output that the command has seen to itself. */
  void
  Withdraw(const std::string & name)
  {
    m_Images.erase(name);
    m_Files.erase(name);
  }

  /** The output of a parameter that is not an image. */
  io::PendingFile &
  GetFile(const std::string & name)
  {
    return m_Files.at(name);
  }

  /** Null if none is to be written. */
  io::PendingFile *
  GetTable();

  /** For outputs that no parameter names. */
  void
  OpenImage(const std::string & name, const std::string & path)
  {
    Claim(path);
    m_Images.try_emplace(name, path, m_Subfolder);
  }

  io::PendingFile &
  OpenFile(const std::string & name, const std::string & path)
  {
    Claim(path);
    return m_Files.try_emplace(name, path, std::filesystem::path(path).extension(), m_Subfolder).first->second;
  }

  /** In the words of the options. */
  std::vector<std::string>
  GetWarnings() const;

  /** As JSON. */
  std::string
  GetReport() const;

  /** Writes the report, and gives all outputs their names. */
  void
  Commit();

  Arguments                   arguments;
  Peers &                     peers{ Peers::Alone() };
  OpticsFindings              findings;
  OpticsFindings              precedent; ///< see SeriesEngine
  std::string                 earlyEnd;  ///< what has cut a live run short: a failure, though the outputs stand
  std::vector<std::string>    lines;
  bool                        keepsThirdAxis{}; ///< see SeriesFile
  std::function<void(double)> showProgress;     ///< in place of the progress bar

private:
  bool
  IsInBatch() const
  {
    return &m_Workspace != &m_OwnWorkspace;
  }

  /** A shell's pattern matches an earlier result among the frames too. */
  void
  LeaveOutOwnResults();

  /** Throws if an output may not replace what is there. */
  void
  Claim(const std::string & path);

  void
  Begin();

  void
  OpenOutputs();

  std::chrono::steady_clock::time_point  m_Start{ std::chrono::steady_clock::now() };
  const Command &                        m_Command;
  Workspace                              m_OwnWorkspace;
  Workspace &                            m_Workspace{ m_OwnWorkspace };
  std::string                            m_Subfolder;
  std::vector<std::string>               m_Claimed;
  std::map<std::string, io::SeriesFile>  m_Images;
  std::map<std::string, io::PendingFile> m_Files;
};
} // namespace itk::optics::cli

#endif
