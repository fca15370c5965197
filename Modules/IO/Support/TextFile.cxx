// SPDX-License-Identifier: Apache-2.0
#include "IO/Support/TextFile.h"

#include "Core/detail/Error.h"
#include "IO/Image/Raster.h"

#include <filesystem>
#include <sstream>

namespace itk::optics::io
{
std::string
DecodeText(const std::string & bytes)
{
  std::string text = bytes.substr(bytes.rfind("\xef\xbb\xbf", 0) == 0 ? 3 : 0);
  if (const bool isBig = bytes.rfind("\xfe\xff", 0) == 0; isBig || bytes.rfind("\xff\xfe", 0) == 0)
  {
    std::u16string units;
    for (std::size_t at = 2; at + 1 < bytes.size(); at += 2)
    {
      const auto byte = [&](bool second) { return static_cast<unsigned char>(bytes[at + (second ? 1 : 0)]); };
      units.push_back(static_cast<char16_t>(byte(!isBig) << 8 | byte(isBig)));
    }
    try
    {
      text = std::filesystem::path(units).u8string();
    }
    catch (const std::filesystem::filesystem_error &)
    {
      throw Error("it starts as UTF-16 text does, but is none");
    }
  }
  std::string lines;
  for (std::size_t at = 0; at < text.size(); ++at)
  {
    if (text[at] != '\r' || text[at + 1] != '\n')
    {
      lines += text[at] == '\r' ? '\n' : text[at];
    }
  }
  return lines;
}

std::string
Trimmed(std::string text)
{
  text.erase(text.find_last_not_of(" \t") + 1);
  return text.erase(0, text.find_first_not_of(" \t"));
}

std::vector<std::string>
SplitAtCommas(const std::string & text, std::size_t most)
{
  std::istringstream       list(text);
  std::vector<std::string> parts;
  for (std::string part; parts.size() < most && std::getline(list, part, ',');)
  {
    parts.push_back(part);
  }
  return parts;
}

std::string
ReadText(const std::string & path, std::size_t mostBytes)
{
  std::error_code   error;
  const std::size_t size = std::filesystem::file_size(path, error);
  if (error || size > mostBytes)
  {
    throw Error(error ? error.message() : "it is too large to be text");
  }
  return DecodeText(ReadStart(path, size));
}
} // namespace itk::optics::io
