// SPDX-License-Identifier: Apache-2.0
#include "Commands/Batch/Batch.h"

#include "Commands/Batch/Inputs.h"
#include "Commands/Batch/Precedent.h"
#include "Commands/Batch/Scheduler.h"
#include "Commands/Overwriting.h"
#include "Commands/Terminal.h"
#include "Core/detail/HostDevice.h"
#include "Core/detail/HostPool.h"
#include "Core/detail/SeriesEngine.h"
#include "IO/Image/FilePattern.h"
#include "IO/Image/Raster.h"
#include "Options/MeasurementTables.h"
#include "Options/SharedRows.h"
#include "itkMeasurementWorkflowBase.h"

#include <fstream>

namespace itk::optics::cli
{
Parameters
BatchParameters(const Command & command)
{
  const auto isTable = [](const Parameter & parameter) {
    return parameter.name == "OUT" && IsTableParameter(parameter);
  };
  std::vector<std::string> formats{ "nrrd", "mha", "nii", "nii.gz", "fits", "mat", "npy", "tif", "tiff", "png" };
  if (std::any_of(command.parameters.begin(), command.parameters.end(), isTable))
  {
    formats = { "csv" };
  }
  return {
    Parameter(
      "batch", Kind::InputFile, "Lists with an input on each line, patterns such as 'night/*.fits', folders or files.")
      .Values(1, SIZE_MAX, "LIST...")
      .OrAfterOptions()
      .Required(),
    Parameter("outdir", Kind::OutputFolder, "Gets the outputs, which are named after the inputs.")
      .Values(1, 1, "DIR")
      .Required(),
    Parameter("format", Kind::Choice, "Of the outputs.").OneOf(formats).Default(formats.front()),
    Parameter("resume", Kind::Switch, "Skips what is finished with the same parameters and files."),
    Parameter(
      "jobs", Kind::Integer, "The inputs that a process works on at a time. Default: as cores and memory allow.")
      .Within(1, 256),
  };
}

namespace
{
const Parameter &
InputOf(const Command & command)
{
  return *std::find_if(command.parameters.begin(), command.parameters.end(), [&](const Parameter & parameter) {
    return parameter.name == command.input;
  });
}

Parameters
TableOfBatch(const Command & command)
{
  Parameters table = BatchParameters(command);
  std::copy_if(command.parameters.begin(),
               command.parameters.end(),
               std::back_inserter(table),
               [&](const Parameter & parameter) { return parameter.name != command.input && parameter.name != "OUT"; });
  return table;
}

Arguments
ParseBatch(const Command & command, const Parameters & table, const std::vector<std::string> & words)
try
{
  return { table, words };
}
catch (const UsageError & error)
{
  const std::string cause = error.what();
  const std::string input = InputOf(command).Label();
  const bool isSingle = cause.rfind("unexpected argument", 0) == 0 || cause.rfind("unknown option " + input, 0) == 0;
  throw UsageError(cause +
                   (isSingle ? "; in a batch, --batch and --outdir take the place of " + input + " and OUT" : ""));
}

/** Throws a UsageError for options that no input could make right. */
void
CheckOptions(const Command & command, Arguments arguments)
{
  arguments.SetFiles("OUT", { "a." + arguments.Word("format") });
  RequireNeeds(command.parameters, arguments);
}

std::vector<Item>
PlanItems(const Command & command, const Arguments & arguments, const Naming & naming)
{
  for (const Parameter & parameter : command.parameters)
  {
    const bool isShared = parameter.kind == Kind::InputFile && arguments.Has(parameter.name);
    for (const std::string & path : isShared ? arguments.Texts(parameter.name) : std::vector<std::string>{})
    {
      if (io::FileStamp::Of(io::SplitExtension(path).first).bytes < 0 &&
          (!io::IsPattern(path) || io::Match(path).empty()))
      {
        throw Error(Text("cannot read ", path, ": ", std::generic_category().message(errno)));
      }
    }
  }
  const Parameter & input = InputOf(command);
  const InputKind   single = input.name == "BURST" ? InputKind::Burst : InputKind::File;
  const bool        takesSets = input.leastCount > 1 || IsPhaseShifted(arguments);
  std::vector<Item> items = CollectInputs(
    arguments.Texts("batch"), takesSets ? InputKind::Set : single, input.leastCount, naming, RawOf(arguments));
  if (std::none_of(
        items.begin(), items.end(), [&](const Item & item) { return item.files.size() >= input.leastCount; }))
  {
    throw UsageError(
      Text("each input of the batch is ",
           input.leastCount,
           " files: list them on one line, or give a pattern in quotes such as 'run*/mixed{0,1,2,3}.tif'"));
  }
  naming.Name(items);
  const bool chooses = command.setsPrecedent && command.setsPrecedent(arguments);
  std::for_each(items.begin(), items.end(), [&](Item & item) { item.precedent = chooses ? "" : "{}"; });
  return items;
}

/** Takes items through a command, on any thread. */
class ItemRunner
{
public:
  ItemRunner(const Command & command,
             Arguments       arguments,
             const Naming &  naming,
             const Records & records,
             Device &        device)
    : m_Command(command)
    , m_Arguments(std::move(arguments))
    , m_Naming(naming)
    , m_Records(records)
    , m_Device(device)
  {
    m_Arguments.SetFiles("batch", {});
  }

  Outcome
  operator()(const Item & item, Workspace & workspace) const
  {
    const io::ReadLog log;
    Outcome           outcome{ item.number };
    try
    {
      Run(item, workspace, log, outcome);
      if (IsOpen(item.precedent))
      {
        outcome.precedent = PrecedentIn(m_Records.ReportOn(m_Naming.OutputsOf(item).at("OUT")));
      }
    }
    catch (const std::exception & error)
    {
      outcome.failure = Failure::Current();
      const auto * unread = dynamic_cast<const ReadError *>(&error);
      const bool isCalibration = unread && (m_Naming.IsSharedInput(unread->path) ||
                                            m_Naming.IsSharedInput(std::filesystem::path(unread->path).parent_path()));
      const bool isMisuse = outcome.failure.status == 2 && !unread &&
                            !(workspace.workflow && workspace.workflow->GetEngine().acceptedSettings);
      const bool hitsAll = isMisuse || isCalibration || dynamic_cast<const io::DiskFull *>(&error) || IsDeviceLost();
      outcome.state = hitsAll ? Outcome::State::Fatal : Outcome::State::Failed;
      workspace = { workspace.computeLimit }; // a failure leaves the workflow in no known state
    }
    return outcome;
  }

private:
  void
  Run(const Item & item, Workspace & workspace, const io::ReadLog & log, Outcome & outcome) const
  {
    const Parameter & input = InputOf(m_Command);
    if (item.files.size() < input.leastCount || item.files.size() > input.mostCount)
    {
      throw Error(Text(input.Label(), " takes ", input.leastCount, " files, not ", item.files.size()));
    }
    Arguments run = m_Arguments;
    run.SetFiles(input.name, item.files);
    for (const auto & [name, path] : m_Naming.OutputsOf(item))
    {
      run.SetFiles(name, { path });
    }
    const OpticsFindings precedent = FindingsOf(item.precedent);
    Json                 recipe = m_Records.RecipeOf(run);
    if (precedent.Has("phase_negated"))
    {
      recipe["phase_negated"] = precedent.GetNumber("phase_negated") == 1;
    }
    if (const auto bin = precedent.GetNumbers("sideband"); !bin.empty())
    {
      recipe["sideband_rises"] = bin[std::abs(bin[0]) > std::abs(bin[1]) ? 0 : 1] > 0;
    }

    if (run.Has("resume") && m_Records.IsFinished(run, recipe))
    {
      outcome.state = Outcome::State::Skipped;
      return;
    }
    // Cameras use the same names every night.
    const std::string output = run.Word("OUT");
    const std::string other = m_Records.OtherSourceOf(run);
    if (!other.empty() && run.Has("resume"))
    {
      throw Error(Text(output, " is the result of ", other, "; choose another --outdir, or remove it"));
    }
    for (const auto & [name, path] : m_Naming.OutputsOf(item))
    {
      if (!m_Records.HasMade(output, path))
      {
        RequireReplaceable(path, m_Command.name, run);
      }
    }
    Invocation invocation(m_Command, std::move(run), workspace, Records::PendingFolder);
    if (!other.empty())
    {
      invocation.findings.Warn(Text(output, " was the result of ", other));
    }
    invocation.precedent = precedent;
    invocation.Run();
    invocation.Commit();
    io::ReadLog::Note(workspace.files.shared);
    m_Records.Add(invocation, recipe, log.GetFiles());
    outcome.state = Outcome::State::Done;
    outcome.lines = invocation.lines;
    outcome.warnings = invocation.GetWarnings();
  }

  /** After a fault in a kernel, a GPU refuses all further work of the process. */
  bool
  IsDeviceLost() const
  try
  {
    m_Device.ThreadQueue()->Finish();
    return false;
  }
  catch (const Error & error)
  {
    return dynamic_cast<const OutOfMemory *>(&error) == nullptr;
  }

  const Command & m_Command;
  Arguments       m_Arguments;
  const Naming &  m_Naming;
  const Records & m_Records;
  Device &        m_Device;
};

/** While items are assigned, the other ranks would not hear of an exception. They do of a rank that ends. */
void
Work(const std::vector<Item> & items, Workers & workers, const Ranks & ranks, Summary & summary)
try
{
  ranks.Rank() == 0 ? ScheduleItems(items, workers, ranks.GetMessenger(), summary)
                    : ServeItems(workers, *ranks.GetMessenger());
}
catch (const std::exception &)
{
  PrintDiagnostic("error", Failure::Current().cause);
  io::PendingFile::AbandonAll();
  std::_Exit(1);
}
} // namespace

bool
AsksForBatch(const Command & command, const std::vector<std::string> & words)
{
  return !command.input.empty() && std::any_of(words.begin(), EndOfOptions(words), [](const std::string & word) {
    const std::string flag = word.substr(0, word.find('='));
    return flag == "--batch" || flag == "--outdir" || flag == "--resume";
  });
}

std::string
BatchHelpFor(const Command & command)
{
  return command.input.empty()
           ? ""
           : '\n' + HelpFor(command.name,
                            "Does the same for many inputs, in place of " + InputOf(command).Label() +
                              " and OUT. Under mpirun the ranks share them.",
                            BatchParameters(command));
}

int
RunBatch(const Command & command, const std::vector<std::string> & words, Ranks & ranks)
{
  const Parameters table = TableOfBatch(command);
  const Arguments  arguments = ParseBatch(command, table, words);
  CheckOptions(command, arguments);
  const Naming            naming(command, arguments);
  const bool              leads = ranks.Rank() == 0;
  const std::vector<Item> items = leads ? PlanItems(command, arguments, naming) : std::vector<Item>{};
  const auto              device = DeviceFor(Invocation::BackendOf(arguments));
  if (leads && !UnusableGpuWarning().empty())
  {
    PrintDiagnostic("warning", UnusableGpuWarning());
  }
  ranks.Exchange({}); // so that no rank makes the folder for a batch that cannot run

  const Records                  records(command, arguments.Word("outdir"));
  std::optional<io::PendingFile> reportFile;
  if (leads && arguments.Has("report"))
  {
    RequireReplaceable(arguments.Word("report"), command.name, arguments);
    reportFile.emplace(arguments.Word("report"), ".json", Records::PendingFolder);
  }
  std::optional<io::PendingFile> jointTable;
  if (leads && !naming.JointTable().empty())
  {
    RequireReplaceable(naming.JointTable(), command.name, arguments);
    jointTable.emplace(naming.JointTable(), ".csv", Records::PendingFolder);
  }
  // From input to input, images get the memory of earlier ones.
  const std::array pools{ HostPool::For(device), HostPool::For(HostDevice()) };
  std::for_each(pools.begin(), pools.end(), std::mem_fn(&HostPool::KeepAllBlocks));
  Workers workers(ItemRunner(command, arguments, naming, records, *device),
                  device,
                  arguments.NumberOr("jobs", 0U),
                  ranks.RanksOnThisMachine());
  ranks.Exchange({});

  Summary summary(items, naming);
  Work(items, workers, ranks, summary);
  if (!leads)
  {
    return 0;
  }
  const int status = summary.Conclude(ranks.Size());
  if (jointTable && status != 2)
  {
    jointTable->Write([&](const std::string & path) {
      std::ofstream file(path);
      summary.WriteJointTable(file, Text(static_cast<MeasurementWorkflowBase &>(*command.create()).GetTable()));
    });
    jointTable->Commit();
    std::cout << "table: " << naming.JointTable() << '\n';
  }
  if (reportFile && status != 2)
  {
    reportFile->Write([&](const std::string & path) {
      std::ofstream file(path);
      summary.WriteReport(file, ReportOf(command.name, table, arguments), records, ranks.Size());
    });
    reportFile->Commit();
  }
  return status;
}
} // namespace itk::optics::cli
