// SPDX-License-Identifier: Apache-2.0
#include "Commands/Batch/Ledger.h"

#include "IO/FileList.h"

#include <nlohmann/json.hpp>

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <fstream>

namespace itk::optics::cli
{
namespace
{
namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

constexpr int          RecordFormat = 1;
constexpr const char * RecordFolder = ".itk-optics/done";

fs::path
RecordOf(const fs::path & folder, const fs::path & output)
{
  return folder / RecordFolder / (output.filename().string() + ".json");
}

/** An empty object for a record that is missing or torn. */
Json
ReadRecord(const fs::path & path)
{
  const Json record = Json::parse(std::ifstream(path), nullptr, false);
  return record.is_object() && record.contains("format") && record["format"] == RecordFormat ? record : Json::object();
}

/** A file's name need not be UTF-8, which JSON must be. This is ASCII, and keeps every byte. */
std::string
Escaped(const std::string & path)
{
  std::string text;
  for (const unsigned char letter : path)
  {
    text += letter < 128 && letter != '%' ? std::string(1, static_cast<char>(letter)) : Text('%', std::hex, +letter);
  }
  return text;
}

std::string
Unescaped(const std::string & text)
{
  std::string path;
  for (std::size_t at = 0; at < text.size(); at += text[at] == '%' ? 3 : 1)
  {
    path += text[at] == '%' ? static_cast<char>(std::strtol(text.substr(at + 1, 2).c_str(), nullptr, 16)) : text[at];
  }
  return path;
}

Json
AsJson(const io::FileStamp & stamp)
{
  return { stamp.bytes, stamp.modifiedNanoseconds };
}

Json
StampOutputs(const Parameters & parameters, const Arguments & run)
{
  Json stamps = Json::object();
  for (const Parameter & parameter : parameters)
  {
    if (parameter.kind == Parameter::Kind::OutputFile && run.Has(parameter.name) && parameter.name != "report")
    {
      const fs::path path = run.Word(parameter.name);
      stamps[Escaped(path.filename())] = AsJson(io::FileStamp::Of(path));
    }
  }
  return stamps;
}

/** The stamps of a record's outputs, and of those of earlier runs for its input, that are still as they were written.
 */
Json
UnchangedOutputs(const fs::path & folder, Json record)
{
  Json stamps = Json::object();
  for (const char * key : { "earlier_outputs", "outputs" })
  {
    for (const auto & output : record[key].items())
    {
      if (output.value() == AsJson(io::FileStamp::Of(folder / Unescaped(output.key()))))
      {
        stamps[output.key()] = output.value();
      }
    }
  }
  return stamps;
}

/** With the images that are in any folder among them. */
Json
NamesOfInputs(const std::vector<std::string> & paths, bool takesRaw)
{
  Json names = Json::array();
  for (const std::string & path : paths)
  {
    std::error_code ignored;
    names.push_back(Escaped((fs::absolute(path) / "").lexically_normal().parent_path()));
    for (const std::string & image :
         fs::is_directory(path, ignored) ? io::ImagesIn(path, false, takesRaw) : std::vector<std::string>{})
    {
      names.push_back(Escaped(fs::path(image).filename()));
    }
  }
  return names;
}

void
WriteRecord(const fs::path & path, const std::string & text)
{
  errno = 0;
  std::ofstream file(path, std::ios::binary);
  file << text;
  file.close();
  if (const int number = errno; !file)
  {
    io::FailToWrite(path, std::generic_category().message(number), number);
  }
}
} // namespace

std::map<std::string, std::string>
Ledger::MakersIn(const std::string & folder)
{
  std::map<std::string, std::string> makers;
  std::error_code                    error;
  for (fs::directory_iterator entry(fs::path(folder) / RecordFolder, error), end; entry != end; entry.increment(error))
  {
    Json   record = ReadRecord(entry->path());
    Json & recipe = record["recipe"];
    if (!recipe.is_object() || !recipe["command"].is_string())
    {
      makers.emplace(entry->path().stem(), "");
      continue;
    }
    const Json outputs = UnchangedOutputs(folder, record);
    for (const auto & output : outputs.items())
    {
      makers[Unescaped(output.key())] = recipe["command"].get<std::string>();
    }
  }
  return makers;
}

Ledger::Ledger(const Command & command, const std::string & folder)
  : m_Command(command)
  , m_Folder(folder)
{
  for (const fs::path & path : { m_Folder, m_Folder / PendingFolder, m_Folder / RecordFolder })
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
  Parameters settings;
  Json       files = Json::object();
  for (const Parameter & parameter : m_Command.parameters)
  {
    if (parameter.kind == Parameter::Kind::InputFile && run.Has(parameter.name))
    {
      files[parameter.name] = NamesOfInputs(run.Texts(parameter.name), run.Has("raw"));
    }
    else if (parameter.kind != Parameter::Kind::OutputFile && parameter.name != "backend" && run.Has(parameter.name))
    {
      settings.push_back(parameter);
    }
  }
  Json recipe = Json::parse(Report(m_Command.name, settings, run).ToJson());
  recipe["files"] = files;
  return recipe.dump();
}

bool
Ledger::IsFinished(const Arguments & run, const std::string & recipe) const
{
  Json record = ReadRecord(RecordOf(m_Folder, run.Word("OUT")));
  if (record["recipe"] != Json::parse(recipe) || record["outputs"] != StampOutputs(m_Command.parameters, run))
  {
    return false;
  }
  const auto inputs = record["inputs"].items();
  return std::all_of(inputs.begin(), inputs.end(), [](const auto & input) {
    return input.value() == AsJson(io::FileStamp::Of(Unescaped(input.key())));
  });
}

std::string
Ledger::OtherSourceOf(const Arguments & run, const std::string & recipe) const
{
  const auto firstInput = [&](const Json & json) {
    const Json files = json.is_object() ? json.value("files", Json()) : Json();
    const Json names = files.is_object() ? files.value(m_Command.batchInput, Json()) : Json();
    return !names.empty() && names.front().is_string() ? names.front().get<std::string>() : "";
  };
  const std::string before = firstInput(ReadRecord(RecordOf(m_Folder, run.Word("OUT")))["recipe"]);
  std::error_code   ignored;
  return before != firstInput(Json::parse(recipe)) && fs::exists(run.Word("OUT"), ignored) ? Unescaped(before) : "";
}

void
Ledger::Commit(Invocation & invocation, const std::string & recipe, const io::ReadLog::Files & inputs) const
{
  // Emptied first: whenever the run is killed, no record speaks of other outputs than its own. A record that is lost
  // or torn only has the work done again, so it need not wait for the disk.
  const fs::path path = RecordOf(m_Folder, invocation.GetArguments().Word("OUT"));
  Json           before = ReadRecord(path);
  WriteRecord(path, "");
  invocation.Commit();
  Json record{ { "format", RecordFormat }, { "recipe", Json::parse(recipe) }, { "inputs", Json::object() } };
  for (const auto & [input, stamp] : inputs)
  {
    record["inputs"][Escaped(input)] = AsJson(stamp);
  }
  record["outputs"] = StampOutputs(m_Command.parameters, invocation.GetArguments());
  record["earlier_outputs"] = UnchangedOutputs(m_Folder, std::move(before));
  record["report"] = Json::parse(invocation.GetReport().ToJson());
  WriteRecord(path, record.dump() + '\n');
}

std::string
Ledger::ReportOn(const std::string & output) const
{
  return ReadRecord(RecordOf(m_Folder, output))["report"].dump();
}
} // namespace itk::optics::cli
