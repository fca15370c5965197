// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsInvocation_h
#define itkOpticsInvocation_h

#include "Commands/Report.h"
#include "IO/ImageReader.h"
#include "IO/ImageWriter.h"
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
  void (*run)(Invocation &);
};

/** One run of a command: its arguments, its files and its report. Outputs are checked before any work is done, and
 * appear together once all of it has succeeded. */
class Invocation
{
public:
  /** The parameters that every command has. */
  static Parameters
  CommonParameters();

  /** `command` must have the common parameters. */
  Invocation(const Command & command, const std::vector<std::string> & words);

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

  /** Goes to stderr if the command succeeds, and into the report. */
  void
  Warn(const std::string & message)
  {
    m_Warnings.push_back(message);
  }

  /** The channel that is chosen for one file holds for those after it. */
  io::LoadedImage
  Read(const std::string & path);

  /** Checks the filter's parameters, as a matter of usage, and runs it with a progress bar. */
  template <typename TFilter>
  void
  Update(TFilter & filter)
  {
    filter.SetBackend(m_Backend);
    UpdateProcess(filter);
    m_Report.Set("backend", std::string(filter.GetBackendUsed() == OpticsEnums::Backend::CUDA ? "cuda" : "cpu"));
  }

  /** Writes to the file that the parameter `name` gives. */
  template <typename TImage>
  void
  Write(const std::string & name, const TImage & image, unsigned int dimension)
  {
    WithFiles("write", [&] { m_Images.at(name).Write(image, dimension); });
  }

  /** Writes the report, and gives all outputs their names. */
  void
  Finish();

private:
  using Clock = std::chrono::steady_clock;

  void
  OpenOutputs(const Parameters & parameters);

  void
  UpdateProcess(ProcessObject & filter);

  void
  Timed(const std::string & stage, const std::function<void()> & work);

  void
  WithFiles(const std::string & stage, const std::function<void()> & work);

  Clock::time_point                      m_Start{ Clock::now() };
  Arguments                              m_Arguments;
  Report                                 m_Report;
  OpticsEnums::Backend                   m_Backend{};
  std::optional<unsigned int>            m_Channel;
  std::map<std::string, io::ImageWriter> m_Images;
  std::optional<io::PendingFile>         m_ReportFile;
  std::map<std::string, double>          m_Seconds;
  std::vector<std::string>               m_Warnings;
};
} // namespace itk::optics::cli

#endif
