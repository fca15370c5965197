// SPDX-License-Identifier: Apache-2.0
#include "Commands/Batch/ListText.h"

#include "Core/detail/Error.h"
#include "IO/Image/FileList.h"
#include "IO/Image/Raster.h"
#include "IO/Support/TextFile.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iostream>

namespace itk::optics::cli
{
namespace
{
constexpr const char * Separators = " \t,;";
} // namespace

std::optional<std::string>
TextOfList(const std::string & path, bool takesRaw)
{
  if (std::error_code ignored; path == "-" || std::filesystem::is_other(path, ignored))
  {
    std::ifstream  pipe(path == "-" ? "" : path, std::ios::binary);
    std::istream & file = path == "-" ? std::cin : pipe;
    std::string    bytes;
    for (char letter = 0; file.get(letter); bytes += letter)
    {
      if (bytes.size() == io::MostTextBytes)
      {
        throw Error("it is too large to be text");
      }
    }
    return io::DecodeText(bytes);
  }
  if (io::IsNamedLikeList(path))
  {
    return io::ReadText(path);
  }
  const auto        isBinary = [](unsigned char letter) { return letter < ' ' && letter != '\n' && letter != '\t'; };
  const std::string start =
    takesRaw || io::IsNamedLikeImage(path, true) ? "" : io::DecodeText(io::ReadStart(path, 4096));
  return start.empty() || io::IsImageFile(path) || std::any_of(start.begin(), start.end(), isBinary)
           ? std::nullopt
           : std::optional(io::ReadText(path));
}

std::vector<std::string>
NamesOnLine(const std::string & line)
{
  std::vector<std::string> names;
  for (std::size_t at = line.find_first_not_of(Separators); at != std::string::npos;)
  {
    const bool        isQuoted = line[at] == '"' || line[at] == '\'';
    const std::size_t first = at + (isQuoted ? 1 : 0);
    const std::size_t end =
      std::min(isQuoted ? line.find(line[at], first) : line.find_first_of(Separators, first), line.size());
    names.push_back(line.substr(first, end - first));
    at = line.find_first_not_of(Separators, end + 1);
  }
  return names;
}

std::string
BareLine(std::string line)
{
  line.erase(line.find_last_not_of(Separators) + 1);
  const std::vector<std::string> names = NamesOnLine(line);
  line = names.size() == 1 ? names.front() : line;
  std::replace(line.begin(), line.end(), '\\', '/');
  return line;
}
} // namespace itk::optics::cli
