// SPDX-License-Identifier: Apache-2.0
#include "Commands/Batch/Ledger.h"

#include "Commands/Batch/Record.h"
#include "IO/Image/FileList.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

namespace itk::optics::cli
{
namespace
{
namespace fs = std::filesystem;

Record::Paths
OutputsOf(const Parameters & parameters, const Arguments & run)
{
  Record::Paths outputs;
  for (const Parameter & parameter : parameters)
  {
    if (parameter.kind == Parameter::Kind::OutputFile && run.Has(parameter.name) && parameter.name != "report")
    {
      outputs.push_back(run.Word(parameter.name));
    }
  }
  return outputs;
}
} // namespace

Ledger::Ledger(const Command & command, const std::string & folder)
  : m_Command(command)
  , m_Folder(folder)
{
  for (const fs::path & path : { m_Folder, m_Folder / PendingFolder, m_Folder / Record::Folder })
  {
    if (std::error_code error; !fs::create_directories(path, error) && error)
    {
      throw Error(Text("cannot make the folder ", path.string(), ": ", error.message()));
    }
  }
  m_Lock = open((m_Folder / ".itk-optics/lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  Sweep();
  flock(m_Lock, LOCK_SH);
}

Ledger::~Ledger()
{
  Sweep();
  close(m_Lock);
}

void
Ledger::Sweep() const
{
  // While another run is at work, or where the file system has no locks, only old files are surely nobody's.
  const bool      isAlone = flock(m_Lock, LOCK_EX | LOCK_NB) == 0;
  const auto      longAgo = fs::file_time_type::clock::now() - std::chrono::hours(24);
  std::error_code error;
  for (fs::directory_iterator entry(m_Folder / PendingFolder, error), end; entry != end; entry.increment(error))
  {
    if (isAlone || entry->last_write_time(error) < longAgo)
    {
      fs::remove(entry->path(), error);
    }
  }
}

std::string
Ledger::RecipeOf(const Arguments & run) const
{
  Parameters   settings;
  Record::Json files{ { m_Command.batchInput, nullptr } };
  for (const Parameter & parameter : m_Command.parameters)
  {
    if (parameter.kind == Parameter::Kind::InputFile && run.Has(parameter.name))
    {
      files[parameter.name] = Record::NamesOf(run.Texts(parameter.name), run.Has("raw"));
    }
    else if (parameter.kind != Parameter::Kind::OutputFile && parameter.name != "backend" && run.Has(parameter.name))
    {
      settings.push_back(parameter);
    }
  }
  auto recipe = Record::Json::parse(Report(m_Command.name, settings, run).ToJson());
  recipe["files"] = files;
  return recipe.dump();
}

bool
Ledger::IsFinished(const Arguments & run, const std::string & recipe) const
{
  Record     record(m_Folder, run.Word("OUT"));
  const auto holds = [&] { return record.GetRecipe() == Record::Json::parse(recipe) && record.HasUnchangedInputs(); };
  if (!record.HasUnchangedOutputs(OutputsOf(m_Command.parameters, run)))
  {
    return false;
  }
  if (!holds())
  {
    record = record.Moved();
    if (!holds())
    {
      return false;
    }
  }
  record.Settle();
  return true;
}

std::string
Ledger::OtherSourceOf(const Arguments & run, const std::string & recipe) const
{
  const Record      record(m_Folder, run.Word("OUT"));
  const std::string source = Record::SourceOf(Record::Json::parse(recipe));
  const auto        leadsToSource = [&](const Record & view) {
    return Record::SourceOf(view.GetRecipe()) == source && view.HasSameSource();
  };
  std::error_code ignored;
  const bool      isOfAnother = !record.GetRecipe().empty() && fs::exists(run.Word("OUT"), ignored) &&
                                record.GetRealSource() != io::Resolved(source) && !leadsToSource(record) &&
                                !leadsToSource(record.Moved());
  return isOfAnother ? record.GetRealSource() : "";
}

void
Ledger::Commit(Invocation & invocation, const std::string & recipe, const io::ReadLog::Files & inputs) const
{
  const Arguments & run = invocation.GetArguments();
  Record            record(m_Folder, run.Word("OUT"));
  record.Begin(Record::Json::parse(recipe), inputs, OutputsOf(m_Command.parameters, run));
  invocation.Commit();
  record.Finish(Record::Json::parse(invocation.GetReport().ToJson()));
}

std::string
Ledger::ReportOn(const std::string & output) const
{
  return Record(m_Folder, output).GetReport().dump();
}
} // namespace itk::optics::cli
