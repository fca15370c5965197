// SPDX-License-Identifier: Apache-2.0
#include "IO/Formats/TextHeader.h"

#include "Core/detail/Checks.h"
#include "IO/Formats/Descriptions.h"
#include "IO/Support/Inflate.h"
#include "IO/Support/NumberText.h"
#include "IO/Support/ReadLog.h"
#include "IO/Support/TextFile.h"
#include "itksys/RegularExpression.hxx"
#include "itksys/SystemTools.hxx"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iomanip>
#include <vector>

namespace itk::optics::io
{
namespace
{
using Tools = itksys::SystemTools;

/** Reads a line that ends in LF, CR LF or CR. */
bool
ReadLine(std::istream & file, std::string & line)
{
  line.clear();
  for (char letter = 0; file.get(letter) && letter != '\n'; line += letter)
  {
    if (letter == '\r')
    {
      file.ignore(file.peek() == '\n' ? 1 : 0);
      break;
    }
  }
  return file.good() || !line.empty();
}

/** The number of values in the rest of `file`, between blanks and commas. */
std::size_t
CountValues(std::istream & file)
{
  std::size_t count = 0;
  bool        inValue = false;
  for (char letter = 0; file.get(letter);)
  {
    const bool isPart = letter > ' ' && letter != ',';
    count += isPart && !inValue ? 1 : 0;
    inValue = isPart;
  }
  return count;
}

void
RequireValues(std::istream & file, std::size_t samples)
{
  if (const std::size_t values = CountValues(file); values != samples)
  {
    throw Error(Text("its header claims ",
                     samples,
                     " values and it holds ",
                     values,
                     values < samples ? ": it is truncated" : "; decimals must have points"));
  }
}

bool
NamesSeveral(const std::string & dataFile)
{
  return dataFile.rfind("LIST", 0) == 0 || dataFile.find('%') != std::string::npos;
}
} // namespace

TextHeader::TextHeader(std::string path, ItkFormat format)
  : m_Path(std::move(path))
  , m_IsNrrd(format == ItkFormat::Nrrd)
{
  std::ifstream file(m_Path, std::ios::binary);
  for (std::string line; m_Fields.count("elementdatafile") == 0 && ReadLine(file, line) && !(m_IsNrrd && line.empty());)
  {
    // In NRRD, "key:=value" is the user's own.
    const std::size_t split = line.find_first_of(m_IsNrrd ? ":" : "=:");
    if (const std::size_t equals = line.find('='); equals != std::string::npos && split <= equals)
    {
      m_Notes.merge(NotesInText(Trimmed(line.substr(0, split)) + line.substr(equals)));
    }
    if (line.rfind(CardKey, 0) == 0 && line.find('|') != std::string::npos)
    {
      m_Cards.push_back(line.substr(line.find('|') + 1, 80));
    }
    if (split != std::string::npos && line[0] != '#' && line.compare(split, 2, ":=") != 0)
    {
      std::string key = Tools::LowerCase(line.substr(0, split));
      key.erase(std::remove_if(key.begin(), key.end(), [](unsigned char letter) { return letter <= ' '; }), key.end());
      std::string value = line.substr(split + 1);
      value.erase(value.find_last_not_of(" \t") + 1);
      m_Fields[key] = value.erase(0, value.find_first_not_of(" \t"));
      if (!m_IsNrrd && key == "ndims") // MetaIO reads so many numbers into its arrays, whatever it is
      {
        RequireWithin("its NDims", ToNumber(value).value_or(NAN), 1, 10);
      }
    }
  }
  m_Bytes = file.good() ? static_cast<std::size_t>(file.tellg()) : std::filesystem::file_size(m_Path);

  for (const char * key : { "spacings", "elementspacing", "elementsize", "offset" })
  {
    if (Field({ key }).find(',') != std::string::npos)
    {
      throw Error("its header has decimal commas in '" + Field({ key }) + "'; they must be points");
    }
  }
}

std::string
TextHeader::Field(std::initializer_list<const char *> keys) const
{
  for (const char * key : keys)
  {
    if (const auto found = m_Fields.find(key); found != m_Fields.end())
    {
      return found->second;
    }
  }
  return {};
}

void
TextHeader::ApplyTimeAxis(Raster & raster) const
{
  if (!Tools::StringEndsWith(Field({ "kinds" }), " time") ||
      Tools::StringEndsWith(Field({ "spacedirections" }), "none"))
  {
    return;
  }
  raster.time.volumes = raster.time.isStated ? raster.time.volumes : raster.size[2];
  std::istringstream words(Field({ "spaceunits", "units" }));
  std::string        unit;
  while (words >> std::quoted(unit))
  {
  }
  if (const auto seconds = unit.empty() ? std::nullopt : SecondsIn(unit))
  {
    raster.notes.try_emplace(
      FrameIntervalKey, NoteOf(*seconds * (raster.time.isStated ? raster.time.step : raster.placement.spacing[2])));
  }
}

void
TextHeader::ApplyUnits(Placement & placement) const
{
  if (Field({ "spacedirections", "spacings", "elementspacing", "elementsize" }).find_first_of("123456789") ==
      std::string::npos)
  {
    return; // the spacing is ITK's default, in no unit
  }
  std::vector<std::string> units;
  std::istringstream       words(Field({ "spaceunits", "units", "distanceunits" }));
  for (std::string unit; words >> std::quoted(unit);)
  {
    if (!unit.empty()) // as that of an axis of channels is
    {
      units.insert(units.end(), m_IsNrrd ? 1 : 3, unit);
    }
  }
  for (std::size_t axis = 0; axis < std::min<std::size_t>(units.size(), placement.dimension); ++axis)
  {
    const auto scale = units[axis] == "?" ? 1 : MillimetresIn(units[axis]);
    placement.spacing[axis] = scale ? placement.spacing[axis] * *scale : 1;
    placement.origin[axis] *= scale.value_or(1);
  }
}

std::optional<bool>
TextHeader::IsBigEndian() const
{
  if (m_IsNrrd)
  {
    return Tools::LowerCase(Field({ "endian" })) == "big";
  }
  const auto is = [&](std::initializer_list<const char *> keys) { return Field(keys).find_first_of("Tt1") == 0; };
  const bool isBig = is({ "binarydatabyteordermsb", "elementbyteordermsb" });
  const bool isClear = is({ "binarydata" }) && isBig == is({ "elementbyteordermsb", "binarydatabyteordermsb" });
  return isClear ? std::optional(isBig) : std::nullopt;
}

bool
TextHeader::HasChannelsFirst(const Raster & raster) const
{
  std::string kind;
  std::size_t side = 0;
  std::istringstream(Tools::LowerCase(Field({ "kinds" }))) >> kind;
  std::istringstream(Field({ "sizes" })) >> side;
  const bool isOfChannels = kind == "complex" || kind == "vector" || kind == "list" || kind.rfind("rgb", 0) == 0;
  return raster.channels == 1 || !m_IsNrrd || (isOfChannels && side == raster.channels);
}

void
TextHeader::RequireSoundDataName() const
{
  const std::string name = Field({ "elementdatafile" });
  if (m_IsNrrd || !NamesSeveral(name))
  {
    return;
  }
  const std::string         number = " +[0-9]+";
  const std::string         counter = "%[0-9]?[0-9]?[di]";
  itksys::RegularExpression sound("^(LIST *[0-9]?D?|[^% ]*" + counter + "[^% ]*(" + number + ")*|[^%]*" + counter +
                                  "[^%]*" + number + number + number + ")$");
  if (constexpr std::size_t longest = 79; name.size() > longest || !sound.find(name))
  {
    throw Error("its header is damaged: its data files cannot be " + Quoted(name));
  }
}

std::optional<PlainSamples>
TextHeader::CheckData(Raster & raster, SampleCoding coding) const
{
  const std::string name = Field({ "datafile", "elementdatafile" });
  const bool        local = name.empty() || Tools::UpperCase(name) == "LOCAL";
  const std::string encoding = Tools::LowerCase(Field({ "encoding" }));
  const auto        startsWith = [&](const char * key, const char * letters) {
    return Field({ key }).find_first_of(letters) == 0;
  };
  const bool skips = startsWith("lineskip", "-123456789") || startsWith("byteskip", "-123456789") ||
                     startsWith("headersize", "-123456789");
  if (encoding.rfind("bz", 0) == 0)
  {
    throw Error("bzip2 compression is not read; save it with gzip, as 'unu save -f nrrd -e gzip' does");
  }
  const auto path = local ? std::filesystem::path(m_Path) : std::filesystem::path(m_Path).parent_path() / name;
  ReadLog::Note(path);
  if ((NamesSeveral(name) && !std::filesystem::is_regular_file(path)) || encoding == "hex" || skips)
  {
    return {}; // the libraries' own checks apply
  }
  if (!std::filesystem::is_regular_file(path))
  {
    throw Error("its data file, " + name + ", is missing");
  }

  const std::size_t offset = local ? m_Bytes : 0;
  const std::size_t samples = raster.Pixels() * raster.channels;
  std::ifstream     file(path, std::ios::binary);
  file.seekg(static_cast<std::streamoff>(offset));
  std::size_t bytes = std::filesystem::file_size(path) - offset;
  if (encoding == "ascii" || encoding == "text" || encoding == "txt" || startsWith("binarydata", "Ff0"))
  {
    RequireValues(file, samples);
    return {};
  }
  const bool isCompressed = encoding.rfind("gz", 0) == 0 || startsWith("compresseddata", "Tt1");
  if (isCompressed)
  {
    std::size_t packedBytes = 0;
    bytes = InflatedBytes(file, packedBytes);
    const std::size_t statedBytes = std::strtoull(Field({ "compresseddatasize" }).c_str(), nullptr, 10);
    if (bytes == 0 || (statedBytes > 0 && statedBytes < packedBytes))
    {
      throw Error("it is truncated or damaged (its compressed data does not check out)");
    }
  }
  const std::size_t claimed = samples * SizeOf(raster.type);
  const std::string counts = Text("its header claims ", claimed, " bytes of pixels and it holds ", bytes);
  if (bytes < claimed)
  {
    throw Error("it is truncated: " + counts);
  }
  if (bytes > claimed + 2) // a final line break does no harm
  {
    raster.warning = counts + "; the header may be wrong";
  }
  const auto isBigEndian = IsBigEndian();
  const bool endsInList = raster.listsVolumes && Tools::StringEndsWith(Field({ "spacedirections" }), "none");
  if (!isBigEndian || !(endsInList || HasChannelsFirst(raster)) || bytes != claimed ||
      (m_IsNrrd && !isCompressed && encoding != "raw"))
  {
    return {};
  }
  coding.isBigEndian = *isBigEndian;
  raster.parts = endsInList ? raster.channels : 1;
  return isCompressed ? PlainSamples{ OpenInflated(path, offset), coding }
                      : PlainSamples{ OpenBytes(path), coding, offset };
}
} // namespace itk::optics::io
