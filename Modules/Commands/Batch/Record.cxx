// SPDX-License-Identifier: Apache-2.0
#include "Commands/Batch/Record.h"

#include "Commands/Batch/Stamp.h"
#include "Core/detail/Error.h"
#include "IO/Image/FileList.h"
#include "IO/Support/PendingFile.h"

#include <unistd.h>

#include <fstream>
#include <set>

namespace itk::optics::cli
{
namespace
{
namespace fs = std::filesystem;
using Json = Record::Json;

constexpr int RecordFormat = 1;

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

/** An empty one if there is no such object. */
const Json &
ObjectAt(const Json & json, const char * key)
{
  static const Json none = Json::object();
  const auto        found = json.find(key);
  return found != json.end() && found->is_object() ? *found : none;
}

/** The first few that belong to the source get a checksum: itself, a header's data file, a folder's frames. */
Json
StampsOfInputs(const io::ReadLog::Files & inputs, const fs::path & source)
{
  const std::string stem = fs::path(source).replace_extension().string() + '.';
  int               checksums = 3;
  Json              stamps = Json::object();
  for (const auto & [input, state] : inputs)
  {
    Stamp          stamp{ state.bytes, state.modifiedNanoseconds };
    const fs::path path = io::Normalized(input);
    if (checksums > 0 && (path == source || path.parent_path() == source || path.string().rfind(stem, 0) == 0))
    {
      stamp.push_back(StampWithChecksum(input)[2]);
      --checksums;
    }
    stamps[Escaped(input)] = stamp;
  }
  return stamps;
}
} // namespace

Json
Record::NamesOf(const Paths & inputs, bool takesRaw)
{
  Json names = Json::array();
  for (const std::string & path : inputs)
  {
    std::error_code ignored;
    names.push_back(Escaped(io::Normalized(path)));
    for (const std::string & image : fs::is_directory(path, ignored) ? io::ImagesIn(path, false, takesRaw) : Paths{})
    {
      names.push_back(Escaped(fs::path(image).filename()));
    }
  }
  return names;
}

std::string
Record::SourceOf(const Json & recipe)
{
  const Json & files = ObjectAt(recipe, "files");
  const bool   isNamed = !files.empty() && !files.front().empty() && files.front().front().is_string();
  return isNamed ? Unescaped(files.front().front().get<std::string>()) : "";
}

Record::Record(const fs::path & folder, const fs::path & output)
  : m_Folder(fs::absolute(folder))
  , m_Path(m_Folder / Folder / (output.filename().string() + ".json"))
{
  if (std::error_code ignored; fs::is_regular_file(m_Path, ignored))
  {
    Json json = Json::parse(std::ifstream(m_Path), nullptr, false);
    if (json.is_object() && json["format"] == RecordFormat)
    {
      m_Json = std::move(json);
    }
  }
}

bool
Record::HasMoved() const
{
  const Json folder = m_Json.value("folder", Json());
  return folder.is_string() && folder != Escaped(io::Normalized(m_Folder));
}

Record
Record::Moved() const
{
  Record moved = *this;
  if (!HasMoved() || ObjectAt(ObjectAt(m_Json, "recipe"), "files").empty())
  {
    return moved;
  }
  const fs::path before = Unescaped(m_Json["folder"].get<std::string>());
  const auto     exists = [](const fs::path & path) {
    return io::FileStamp::Of(io::SplitExtension(path).first).bytes >= 0;
  };
  const auto follow = [&](const fs::path & path) {
    const fs::path now = io::Normalized(m_Folder / path.lexically_normal().lexically_relative(before));
    return path.is_absolute() && exists(now) ? now : path;
  };
  std::set<fs::path> named;
  for (Json & names : moved.m_Json["recipe"]["files"])
  {
    for (Json & name : names)
    {
      const std::string path = name.is_string() ? Unescaped(name.get<std::string>()) : "";
      named.insert(io::SplitExtension(path).first);
      name = Escaped(follow(path));
    }
  }
  Json & inputs = moved.m_Json["inputs"] = Json::object();
  for (const auto & input : ObjectAt(m_Json, "inputs").items())
  {
    const fs::path path = Unescaped(input.key());
    const fs::path normal = path.lexically_normal();
    // The copy of a list or a header may still name the original, so both must be unchanged.
    if (named.count(normal) + named.count(normal.parent_path()) == 0 && exists(path))
    {
      const Stamp & stamp = input.value();
      inputs[input.key()] = HasChecksum(stamp) ? Stamp{ stamp[0], stamp[1] } : stamp;
    }
    inputs[Escaped(follow(path))] = input.value();
  }
  return moved;
}

Json
Record::GetRecipe() const
{
  return ObjectAt(m_Json, "recipe");
}

Json
Record::GetReport() const
{
  return m_Json.value("report", Json());
}

std::string
Record::GetRealSource() const
{
  const Json source = m_Json.value("source", Json());
  return source.is_string() ? Unescaped(source.get<std::string>()) : io::Resolved(SourceOf(GetRecipe()));
}

std::vector<std::string>
Record::Lineage() const
{
  const Json command = ObjectAt(m_Json, "recipe").value("command", Json());
  if (!command.is_string())
  {
    return {};
  }
  std::vector<std::string> commands;
  for (const Json & earlier : m_Json.value("earlier_commands", Json()))
  {
    commands.push_back(earlier.is_string() ? earlier.get<std::string>() : "");
  }
  commands.push_back(command.get<std::string>());
  return commands;
}

Json
Record::StampsOfResults() const
{
  Json stamps = Json::object();
  for (const char * key : { "earlier_outputs", "outputs" })
  {
    for (const auto & output : ObjectAt(m_Json, key).items())
    {
      // One that was about to be written has no stamp.
      const fs::path path = m_Folder / Unescaped(output.key());
      const Stamp    stamp = output.value().is_null() ? StampWithChecksum(path) : output.value();
      if (std::error_code ignored; fs::exists(path, ignored) && IsUnchangedOrCopied(path, stamp))
      {
        stamps[output.key()] = stamp;
      }
    }
  }
  return stamps;
}

auto
Record::Results() const -> Paths
{
  const Json stamps = StampsOfResults();
  Paths      names;
  for (const auto & stamp : stamps.items())
  {
    names.push_back(Unescaped(stamp.key()));
  }
  return names;
}

bool
Record::HasUnchangedOutputs(const Paths & outputs) const
{
  const Json & stamps = ObjectAt(m_Json, "outputs");
  const auto   isUnchanged = [&](const fs::path & output) {
    return IsUnchanged(output, stamps.value(Escaped(output.filename()), Json()));
  };
  return stamps.size() == outputs.size() && std::all_of(outputs.begin(), outputs.end(), isUnchanged);
}

bool
Record::HasUnchangedInputs() const
{
  const auto inputs = ObjectAt(m_Json, "inputs").items();
  return std::all_of(inputs.begin(), inputs.end(), [](const auto & input) {
    return IsUnchanged(Unescaped(input.key()), input.value());
  });
}

bool
Record::HasSameSource() const
{
  const auto inputs = ObjectAt(m_Json, "inputs").items();
  const auto isOfSource = [](const auto & input) { return HasChecksum(input.value()); };
  return std::any_of(inputs.begin(), inputs.end(), isOfSource) &&
         std::all_of(inputs.begin(), inputs.end(), [&](const auto & input) {
           return !isOfSource(input) || IsUnchangedOrCopied(Unescaped(input.key()), input.value());
         });
}

void
Record::Begin(const Json & recipe, const io::ReadLog::Files & inputs, const Paths & outputs)
{
  Json unstamped = Json::object();
  for (const std::string & output : outputs)
  {
    unstamped[Escaped(fs::path(output).filename())] = nullptr;
  }
  const fs::path source = io::SplitExtension(SourceOf(recipe)).first;
  const Record   ofSource(source.parent_path(), source);
  const bool     isResult = ofSource.StampsOfResults().contains(Escaped(source.filename()));

  // The outputs come first, so that a write that is cut short cannot give old outputs a new recipe.
  m_Json = { { "format", RecordFormat },
             { "outputs", unstamped },
             { "earlier_outputs", StampsOfResults() },
             { "earlier_commands", isResult ? Json(ofSource.Lineage()) : Json::array() },
             { "folder", Escaped(io::Normalized(m_Folder)) },
             { "source", Escaped(io::Resolved(SourceOf(recipe))) },
             { "recipe", recipe },
             { "inputs", StampsOfInputs(inputs, source) } };
  Write();
}

void
Record::Finish(const Json & report)
{
  for (const auto & output : m_Json["outputs"].items())
  {
    output.value() = StampWithChecksum(m_Folder / Unescaped(output.key()));
    m_Json["earlier_outputs"].erase(output.key());
  }
  m_Json["report"] = report;
  Write();
}

void
Record::Settle()
{
  if (HasMoved() && access(m_Path.c_str(), W_OK) == 0)
  {
    m_Json["folder"] = Escaped(io::Normalized(m_Folder));
    m_Json["source"] = Escaped(io::Resolved(SourceOf(GetRecipe())));
    Write();
  }
}

void
Record::Write() const
{
  // Over the old text and padded to its length, so that the file is never empty. A record that is lost or torn only
  // has the work done again, so it need not wait for the disk.
  const std::int64_t before = io::FileStamp::Of(m_Path).bytes;
  std::string        text = m_Json.dump() + '\n';
  text.resize(std::max<std::int64_t>(static_cast<std::int64_t>(text.size()), before), ' ');
  errno = 0;
  std::ofstream file(m_Path, before < 0 ? std::ios::binary : std::ios::binary | std::ios::in);
  file << text;
  file.close();
  if (const int number = errno; !file)
  {
    io::FailToWrite(m_Path, std::generic_category().message(number), number);
  }
}
} // namespace itk::optics::cli
