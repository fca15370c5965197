// SPDX-License-Identifier: Apache-2.0
#include "IO/Formats/NrrdListHeader.h"

#include "Core/detail/Error.h"
#include "Core/detail/System.h"

#include <filesystem>
#include <fstream>
#include <random>
#include <regex>

namespace itk::optics::io
{
namespace
{
/** The kinds that ITK wants, and whether they differ from the header's on an axis without direction. */
std::pair<std::string, bool>
KindsOf(const TextHeader & header)
{
  const std::string  directions = header.Field({ "spacedirections" });
  const std::regex   entry(R"(none|\([^)]*\))");
  std::istringstream stated(header.Field({ "kinds" }));
  std::string        kinds;
  bool               differ = false;
  for (std::sregex_iterator axis(directions.begin(), directions.end(), entry), end; axis != end; ++axis)
  {
    std::string kind = "domain";
    stated >> kind;
    const bool isList = axis->str() == "none";
    differ =
      differ || (isList && (kind == "domain" || kind == "time" || kind == "space" || kind == "none" || kind == "???"));
    kinds += isList ? " list" : " domain";
  }
  return { kinds, differ };
}
} // namespace

bool
NrrdListHeader::IsNeeded(const TextHeader & header)
{
  return KindsOf(header).second && header.Field({ "lineskip" }).empty();
}

NrrdListHeader::NrrdListHeader(const std::string & path, const TextHeader & header)
{
  std::ifstream file(path, std::ios::binary);
  std::string   text;
  int           lines = 1;
  for (std::string line; std::getline(file, line) && !line.empty() && line != "\r"; ++lines)
  {
    if (line.rfind("kinds:", 0) != 0 && line.rfind("data file:", 0) != 0 && line.rfind("datafile:", 0) != 0)
    {
      text += line + '\n';
    }
  }
  const std::string data = header.Field({ "datafile" });
  const auto        whole = std::filesystem::absolute(path);
  text += Text("kinds:", KindsOf(header).first, "\nline skip: ", data.empty() ? lines : 0, '\n');
  text += "data file: " + (data.empty() ? whole : whole.parent_path() / data).string() + '\n';

  std::random_device random;
  m_Path = std::filesystem::temp_directory_path() / Text("itk-optics-", std::hex, random(), random());
  try
  {
    os::File(m_Path, os::File::Mode::CreatePrivate).Write(0, text);
  }
  catch (const os::SystemError &)
  {
    std::remove(m_Path.c_str());
    throw Error("its axis of time needs a temporary file, and " + m_Path + " cannot be written");
  }
}

NrrdListHeader::~NrrdListHeader()
{
  std::remove(m_Path.c_str());
}
} // namespace itk::optics::io
