// SPDX-License-Identifier: Apache-2.0
#include "Commands/Batch/Record.h"

#include "Core/detail/Error.h"
#include "IO/FileList.h"
#include "IO/PendingFile.h"
#include "itk_zlib.h"

#include <array>
#include <fstream>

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

fs::path
Normalized(const fs::path & path)
{
  return (fs::absolute(path) / "").lexically_normal().parent_path();
}

/** An empty one if there is no such object. */
const Json &
ObjectAt(const Json & json, const char * key)
{
  static const Json none = Json::object();
  const auto        found = json.find(key);
  return found != json.end() && found->is_object() ? *found : none;
}

/** The CRC-32 of 16 pages spread over a file: it tells a copy from another image of that size, and costs little. */
std::uint32_t
ChecksumOf(const fs::path & path, std::int64_t bytes)
{
  constexpr std::int64_t pages = 16;
  std::array<char, 4096> page{};
  const std::int64_t     lastStart = std::max<std::int64_t>(bytes - std::int64_t{ page.size() }, 0);
  std::ifstream          file(path, std::ios::binary);
  uLong                  sum = 0;
  for (std::int64_t i = 0; i < pages && file; ++i)
  {
    file.seekg(lastStart * i / (pages - 1)).read(page.data(), page.size());
    sum = crc32(sum, reinterpret_cast<const Bytef *>(page.data()), static_cast<uInt>(file.gcount()));
  }
  return static_cast<std::uint32_t>(sum);
}

/** Its bytes, its time and its checksum. An input's stamp lacks the last. */
Json
StampOfOutput(const fs::path & path)
{
  const auto file = io::FileStamp::Of(path);
  return { file.bytes, file.modifiedNanoseconds, ChecksumOf(path, file.bytes) };
}

bool
IsUnchanged(const fs::path & path, const Json & stamp)
{
  const auto file = io::FileStamp::Of(path);
  return stamp.is_array() && stamp.size() > 1 && stamp[0] == file.bytes && stamp[1] == file.modifiedNanoseconds;
}

/** cp and tar change a file's time. An output that was about to be written has no stamp. */
bool
IsResult(const fs::path & path, const Json & stamp)
{
  const std::int64_t bytes = io::FileStamp::Of(path).bytes;
  const bool         mayBeCopy = stamp.is_array() && stamp.size() > 2 && stamp[0] == bytes;
  return bytes >= 0 &&
         (stamp.is_null() || IsUnchanged(path, stamp) || (mayBeCopy && stamp[2] == ChecksumOf(path, bytes)));
}
} // namespace

Json
Record::NamesOf(const Paths & inputs, bool takesRaw)
{
  Json names = Json::array();
  for (const std::string & path : inputs)
  {
    std::error_code ignored;
    names.push_back(Escaped(Normalized(path)));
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
  : m_Folder(folder)
  , m_Path(folder / Folder / (output.filename().string() + ".json"))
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

Record
Record::Moved() const
{
  Record         moved = *this;
  const fs::path here = Normalized(m_Folder);
  const Json     folder = m_Json.value("folder", Json());
  if (!folder.is_string() || folder == Escaped(here) || ObjectAt(GetRecipe(), "files").empty())
  {
    return moved;
  }
  const fs::path before = Unescaped(folder.get<std::string>());
  const auto     follow = [&](const std::string & name) {
    const fs::path  path = Unescaped(name);
    const fs::path  now = Normalized(here / path.lexically_normal().lexically_relative(before));
    std::error_code ignored;
    return path.is_absolute() && fs::exists(io::SplitExtension(now).first, ignored) ? Escaped(now) : name;
  };
  for (Json & names : moved.m_Json["recipe"]["files"])
  {
    for (Json & name : names)
    {
      name = name.is_string() ? follow(name.get<std::string>()) : "";
    }
  }
  Json & inputs = moved.m_Json["inputs"] = Json::object();
  for (const auto & input : ObjectAt(m_Json, "inputs").items())
  {
    inputs[follow(input.key())] = input.value();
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

Json
Record::StampsOfResults() const
{
  Json stamps = Json::object();
  for (const char * key : { "earlier_outputs", "outputs" })
  {
    for (const auto & output : ObjectAt(m_Json, key).items())
    {
      if (const fs::path path = m_Folder / Unescaped(output.key()); IsResult(path, output.value()))
      {
        stamps[output.key()] = output.value().is_null() ? StampOfOutput(path) : output.value();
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
Record::HasUnchangedOutput(const fs::path & output) const
{
  return IsUnchanged(output, ObjectAt(m_Json, "outputs").value(Escaped(output.filename()), Json()));
}

bool
Record::HasUnchangedOutputs(const Paths & outputs) const
{
  return ObjectAt(m_Json, "outputs").size() == outputs.size() &&
         std::all_of(outputs.begin(), outputs.end(), [&](const auto & output) { return HasUnchangedOutput(output); });
}

bool
Record::HasUnchangedInputs(const std::string & start) const
{
  const auto inputs = ObjectAt(m_Json, "inputs").items();
  return std::all_of(inputs.begin(), inputs.end(), [&](const auto & input) {
    const fs::path path = Unescaped(input.key());
    return path.lexically_normal().string().rfind(start, 0) != 0 || IsUnchanged(path, input.value());
  });
}

void
Record::Begin(const Json & recipe, const Paths & outputs)
{
  Json unstamped = Json::object();
  for (const std::string & output : outputs)
  {
    unstamped[Escaped(fs::path(output).filename())] = nullptr;
  }
  // The outputs come first, so that a write that is cut short cannot give old outputs a new recipe.
  m_Json = { { "format", RecordFormat },
             { "outputs", unstamped },
             { "earlier_outputs", StampsOfResults() },
             { "folder", Escaped(Normalized(m_Folder)) },
             { "recipe", recipe } };
  Write();
}

void
Record::Finish(const io::ReadLog::Files & inputs, const Json & report)
{
  for (const auto & output : m_Json["outputs"].items())
  {
    output.value() = StampOfOutput(m_Folder / Unescaped(output.key()));
    m_Json["earlier_outputs"].erase(output.key());
  }
  Json & stamps = m_Json["inputs"] = Json::object();
  for (const auto & [input, stamp] : inputs)
  {
    stamps[Escaped(input)] = { stamp.bytes, stamp.modifiedNanoseconds };
  }
  m_Json["report"] = report;
  Write();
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
