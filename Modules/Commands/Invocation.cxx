// SPDX-License-Identifier: Apache-2.0
#include "Commands/Invocation.h"

#include "Commands/Overwriting.h"
#include "Commands/Report.h"
#include "Commands/Terminal.h"
#include "Core/detail/SeriesEngine.h"
#include "IO/Image/FileList.h"
#include "IO/Image/Raster.h"
#include "IO/Live/GrowingSeries.h"
#include "Options/MeasurementTables.h"
#include "itksys/SystemTools.hxx"

#include <fstream>

namespace itk::optics::cli
{
Parameters
Invocation::CommonParameters(bool readsImages)
{
  return Parameters{
    BackendParameter(),
    Parameter("report", Kind::OutputFile, "Writes the parameters, the back end, times and findings as JSON.")
      .NotAnImage(),
    Parameter("overwrite", Kind::Switch, "Lets outputs replace files that are not results of itk-optics.")
  } + ReadingParameters(readsImages);
}

OpticsEnums::Backend
Invocation::BackendOf(const Arguments & arguments)
{
  InputFiles none;
  return arguments.Has("backend") ? Given{ BackendParameter(), arguments, none }.As<OpticsEnums::Backend>()
                                  : OpticsBackends::GetDefault();
}

Invocation::Invocation(const Command & command, const std::vector<std::string> & words, Peers & ranks)
  : arguments(command.parameters, words)
  , peers(ranks)
  , m_Command(command)
{
  if (command.revise)
  {
    command.revise(arguments);
  }
  Begin();
}

Invocation::Invocation(const Command & command, Arguments given, Workspace & workspace, std::string subfolder)
  : arguments(std::move(given))
  , m_Command(command)
  , m_Workspace(workspace)
  , m_Subfolder(std::move(subfolder))
{
  Begin();
}

void
Invocation::LeaveOutOwnResults()
{
  if (m_Command.input.empty() || m_Command.input == "mixed")
  {
    return;
  }
  std::vector<std::string> frames;
  std::vector<std::string> results;
  const auto &             named = arguments.Texts(m_Command.input);
  std::partition_copy(
    named.begin(), named.end(), std::back_inserter(results), std::back_inserter(frames), [&](const std::string & path) {
      return named.size() > 1 && m_Command.name != "convert" && io::MakerOf(path) == m_Command.name;
    });
  if (!results.empty() && !frames.empty())
  {
    findings.Warn(io::SayLeftOut(results) + " of the frames, for being a result");
    arguments.SetFiles(m_Command.input, frames);
  }
}

void
Invocation::Claim(const std::string & path)
{
  if (!IsInBatch()) // which has its records too
  {
    RequireReplaceable(path, m_Command.name, arguments);
  }
  m_Claimed.push_back(path);
}

void
Invocation::Begin()
{
  LeaveOutOwnResults();
  if (Leads())
  {
    OpenOutputs();
  }
  RequireNeeds(m_Command.parameters, arguments);
  for (const Parameter & parameter : m_Command.parameters)
  {
    if (parameter.kind != Kind::InputFile || !arguments.Has(parameter.name))
    {
      continue;
    }
    if (std::vector<std::string> paths = arguments.Texts(parameter.name); io::UndoShellOrder(paths))
    {
      findings.Warn(
        Text("the files of ", parameter.Label(), " are taken in the order of their numbers, not as they were given"));
      arguments.SetFiles(parameter.name, paths);
    }
  }
  if (BackendOf(arguments) == OpticsEnums::Backend::CUDA && m_Command.name != "info")
  {
    DeviceFor(OpticsEnums::Backend::CUDA); // fails before a large file is read
  }
  findings.Set("backend", "cpu");
  GetFiles().Begin(arguments);
}

void
Invocation::OpenOutputs()
{
  if (!IsInBatch())
  {
    RequireOutputsApart(m_Command, arguments);
  }
  for (const Parameter & parameter : m_Command.parameters)
  {
    if (parameter.kind == Kind::OutputFolder)
    {
      const std::string & folder = arguments.Word(parameter.name);
      if (std::error_code error; !std::filesystem::create_directories(folder, error) && error)
      {
        throw Error(Text("cannot make the folder ", folder, ": ", error.message()));
      }
    }
    if (parameter.kind != Kind::OutputFile || !arguments.Has(parameter.name) ||
        (IsInBatch() && parameter.name == "report"))
    {
      continue;
    }
    if (parameter.isImage)
    {
      OpenImage(parameter.output.empty() ? parameter.name : parameter.output, arguments.Word(parameter.name));
    }
    else
    {
      if (IsTableParameter(parameter) &&
          !itksys::SystemTools::StringEndsWith(itksys::SystemTools::LowerCase(arguments.Word(parameter.name)), ".csv"))
      {
        throw UsageError("cannot write " + arguments.Word(parameter.name) + ": the name of a table must end in .csv");
      }
      OpenFile(parameter.name, arguments.Word(parameter.name));
    }
  }
}

void
Invocation::Run()
{
  const io::ReadLog log;
  Rewording([&] { m_Command.run(*this); },
            [&](const std::string & cause) { return InWordsOfOptions(cause, m_Command.parameters); });
  std::for_each(
    m_Claimed.begin(), m_Claimed.end(), [&](const std::string & path) { RequireUnread(path, log.GetFiles()); });
  findings.Add(GetFiles().findings);
  findings.Warn(IsInBatch() ? "" : UnusableGpuWarning());
  WarnOfUnused(m_Command.parameters, arguments, GetFiles(), findings);
}

OpticsSeriesFilter &
Invocation::Configure()
{
  const MutedStderr             muted;
  OpticsSeriesFilter::Pointer & workflow = m_Workspace.workflow;
  workflow = workflow ? workflow : m_Command.create();
  workflow->GetEngine().peers = &peers;
  workflow->GetEngine().precedent = precedent;
  workflow->GetEngine().runsOnce = !IsInBatch() && m_Command.name != "view";
  workflow->GetEngine().computeLimit = m_Workspace.computeLimit;
  cli::Configure(m_Command, arguments, GetFiles(), *workflow);
  return *workflow;
}

void
Invocation::Write(OpticsSeriesFilter & workflow, const std::string & besides)
{
  const MutedStderr                       muted;
  std::map<std::string, io::SeriesFile *> files;
  for (auto & [name, file] : m_Images)
  {
    file.keepsThirdAxis = keepsThirdAxis;
    files[name] = &file;
  }
  files.erase(besides);
  ProgressBar bar;
  if (!IsInBatch())
  {
    workflow.AddObserver(ProgressEvent(), [&](const EventObject &) {
      showProgress ? showProgress(workflow.GetProgress()) : bar.Show(workflow.GetProgress());
    });
  }
  io::WriteSeries(workflow, files);
  workflow.RemoveAllObservers();
  findings.Add(workflow.GetFindings());
}

io::PendingFile *
Invocation::GetTable()
{
  const auto table = std::find_if(m_Command.parameters.begin(), m_Command.parameters.end(), IsTableParameter);
  return table != m_Command.parameters.end() && m_Files.count(table->name) > 0 ? &GetFile(table->name) : nullptr;
}

void
Invocation::Say(const std::string & line)
{
  if (IsInBatch())
  {
    lines.push_back(line);
  }
  else if (Leads())
  {
    std::cout << line << '\n';
  }
}

std::vector<std::string>
Invocation::GetWarnings() const
{
  std::vector<std::string> warnings = findings.GetWarnings();
  std::for_each(warnings.begin(), warnings.end(), [&](std::string & warning) {
    warning = InWordsOfOptions(warning, m_Command.parameters);
  });
  return warnings;
}

std::string
Invocation::GetReport() const
{
  Json report = ReportOf(m_Command.name, m_Command.parameters, arguments, findings);
  report["seconds"]["total"] = std::chrono::duration<double>(std::chrono::steady_clock::now() - m_Start).count();
  report["warnings"] = GetWarnings();
  HideScannersNames(m_Command.parameters, arguments, report);
  return TextOf(report, 2) + '\n';
}

void
Invocation::Commit()
{
  if (m_Files.count("report") > 0)
  {
    GetFile("report").Write([&](const std::string & path) { std::ofstream(path) << GetReport(); });
  }
  for (auto & [name, image] : m_Images)
  {
    image.Commit();
    if (const std::string times = io::GrowingSeries::TimesOf(image.Path()); io::GrowingSeries::IsTable(times))
    {
      std::filesystem::remove(times); // they were those of the file that has been replaced
    }
  }
  for (auto & [name, file] : m_Files)
  {
    file.Commit();
  }
}
} // namespace itk::optics::cli
