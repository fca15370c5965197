// SPDX-License-Identifier: Apache-2.0
#include "Commands/Batch/Records.h"

#include "IO/Image/FileList.h"
#include "IO/Image/FilePattern.h"
#include "IO/Image/Raster.h"

#include <fstream>

namespace itk::optics::cli
{
namespace
{
namespace fs = std::filesystem;

constexpr int          RecordFormat = 1;
constexpr const char * RecordFolder = ".itk-optics/done";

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

/** With null in any member that is missing. */
Json
ReadRecord(const fs::path & path)
{
  std::error_code ignored;
  Json       record = fs::is_regular_file(path, ignored) ? Json::parse(std::ifstream(path), nullptr, false) : Json();
  const bool isWhole = record.is_object() && record["format"] == RecordFormat && record["recipe"].is_object() &&
                       record["outputs"].is_object() && record["inputs"].is_object();
  return isWhole ? record : Json::object();
}

Json
StampOf(const io::FileStamp & file)
{
  return { file.bytes, file.modifiedNanoseconds };
}

/** A stamp starts with the size and the time. */
bool
IsUnchanged(const fs::path & path, const Json & stamp)
{
  return stamp.is_array() && stamp.size() > 1 && Json{ stamp[0], stamp[1] } == StampOf(io::FileStamp::Of(path));
}

/** With the images that are in any folder or pattern among them. */
Json
NamesOf(const std::vector<std::string> & inputs, bool takesRaw)
{
  Json names = Json::array();
  for (const std::string & path : inputs)
  {
    std::error_code ignored;
    names.push_back(Escaped(io::Normalized(path)));
    const auto matches =
      fs::exists(io::SplitExtension(path).first, ignored) ? std::vector<std::string>{} : io::Match(path);
    for (const std::string & image : fs::is_directory(path, ignored) ? io::ImagesIn(path, false, takesRaw) : matches)
    {
      names.push_back(Escaped(fs::path(image).filename()));
    }
  }
  return names;
}
} // namespace

std::set<std::string>
Records::OutputsIn(const fs::path & folder, const std::string & command)
{
  std::set<std::string> names;
  std::error_code       error;
  for (fs::directory_iterator entry(folder / RecordFolder, error), end; entry != end; entry.increment(error))
  {
    Json record = ReadRecord(entry->path());
    for (const auto & [name, stamp] : record["outputs"].items())
    {
      // A copy has another time.
      if (record["recipe"]["command"] == command && stamp.is_array() &&
          stamp[0] == io::FileStamp::Of(folder / Unescaped(name)).bytes)
      {
        names.insert(Unescaped(name));
      }
    }
  }
  return names;
}

Records::Records(const Command & command, const std::string & folder)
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
  try
  {
    m_Lock.emplace(m_Folder / ".itk-optics/lock", os::File::Mode::Share);
  }
  catch (const os::SystemError &)
  {
    return; // another user's lock
  }
  Sweep();
  m_Lock->LockShared();
}

Records::~Records()
{
  Sweep();
}

void
Records::Sweep() const
{
  // While another run is at work, or where the file system has no locks, only old files are surely nobody's.
  const bool      isAlone = m_Lock && m_Lock->TryLockAlone();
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

fs::path
Records::PathOf(const fs::path & output) const
{
  return m_Folder / RecordFolder / (output.filename().string() + ".json");
}

Json
Records::RecipeOf(const Arguments & run) const
{
  Parameters settings;
  Json       files = Json::object();
  for (const Parameter & parameter : m_Command.parameters)
  {
    if (parameter.kind == Kind::InputFile && run.Has(parameter.name))
    {
      files[parameter.name] = NamesOf(run.Texts(parameter.name), run.Has("raw"));
    }
    else if (parameter.kind != Kind::OutputFile && parameter.name != "backend" && parameter.name != "overwrite" &&
             run.Has(parameter.name))
    {
      settings.push_back(parameter);
    }
  }
  Json recipe = ReportOf(m_Command.name, settings, run);
  recipe["files"] = files;
  recipe.erase(MakerKey);
  return recipe;
}

Json
Records::StampsOfOutputs(const Arguments & run) const
{
  Json stamps = Json::object();
  for (const Parameter & parameter : m_Command.parameters)
  {
    if (parameter.kind == Kind::OutputFile && run.Has(parameter.name) && parameter.name != "report")
    {
      stamps[Escaped(fs::path(run.Word(parameter.name)).filename())] =
        StampOf(io::FileStamp::Of(run.Word(parameter.name)));
    }
  }
  return stamps;
}

bool
Records::IsFinished(const Arguments & run, const Json & recipe) const
{
  Json       record = ReadRecord(PathOf(run.Word("OUT")));
  const Json outputs = StampsOfOutputs(run);
  // Compared as text, in which the order of the members does not count and infinity is null.
  bool holds = nlohmann::json::parse(TextOf(record["recipe"])) == nlohmann::json::parse(TextOf(recipe)) &&
               record["outputs"].size() == outputs.size();
  for (const auto & output : outputs.items())
  {
    holds = holds && IsUnchanged(m_Folder / Unescaped(output.key()), record["outputs"][output.key()]);
  }
  for (const auto & input : record["inputs"].items())
  {
    holds = holds && IsUnchanged(Unescaped(input.key()), input.value());
  }
  return holds;
}

bool
Records::HasMade(const std::string & output, const fs::path & file) const
{
  Json stamp = ReadRecord(PathOf(output))["outputs"][Escaped(file.filename())];
  return stamp.is_array() && stamp[0] == io::FileStamp::Of(file).bytes; // a copy has another time
}

std::string
Records::OtherSourceOf(const Arguments & run) const
{
  Json                record = ReadRecord(PathOf(run.Word("OUT")));
  const std::string & input = run.Word(m_Command.input);
  const Json          files = record["recipe"].is_object() ? record["recipe"]["files"] : Json();
  const Json          names = files.contains(m_Command.input) ? files[m_Command.input] : Json();
  const Json          named = names.is_array() && !names.empty() ? names[0] : Json();
  const Json &        real = record.value("source", named);
  const std::string   source = real.is_string() ? Unescaped(real.get<std::string>()) : "";
  if (std::error_code ignored; source.empty() || source == io::Resolved(input) || !fs::exists(run.Word("OUT"), ignored))
  {
    return {};
  }
  // An input that was moved, or copied with its time, is the same.
  const std::string path = io::SplitExtension(input).first;
  const auto        inputs = record["inputs"].items();
  const bool        isSame = std::any_of(inputs.begin(), inputs.end(), [&](const auto & read) {
    const fs::path before = Unescaped(read.key());
    const bool     isOfSource = named.is_string() && before.parent_path() == Unescaped(named.get<std::string>());
    return IsUnchanged(isOfSource ? fs::path(path) / before.filename() : fs::path(path), read.value());
  });
  return isSame ? "" : source;
}

void
Records::Add(const Invocation & invocation, const Json & recipe, const io::ReadLog::Files & inputs) const
{
  const Arguments & run = invocation.arguments;
  Json              record{ { "format", RecordFormat },
                            { "outputs", StampsOfOutputs(run) },
                            { "source", Escaped(io::Resolved(run.Word(m_Command.input))) },
                            { "recipe", recipe },
                            { "inputs", Json::object() },
                            { "report", Json::parse(invocation.GetReport()) } };
  for (const auto & [path, stamp] : inputs)
  {
    record["inputs"][Escaped(path)] = StampOf(stamp);
  }
  // A record that is lost or torn only has the work done again, so it need not wait for the disk.
  errno = 0;
  std::ofstream file(PathOf(run.Word("OUT")), std::ios::binary);
  file << TextOf(record) << '\n';
  file.close();
  if (const int number = errno; !file)
  {
    io::FailToWrite(PathOf(run.Word("OUT")), std::generic_category().message(number), number);
  }
}

Json
Records::ReportOn(const std::string & output) const
{
  return ReadRecord(PathOf(output))["report"];
}
} // namespace itk::optics::cli
