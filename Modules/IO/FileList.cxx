// SPDX-License-Identifier: Apache-2.0
#include "IO/FileList.h"

#include "Core/detail/Error.h"
#include "IO/Raster.h"
#include "IO/TextFile.h"
#include "itksys/SystemTools.hxx"

#include <algorithm>
#include <filesystem>
#include <set>

namespace itk::optics::io
{
namespace
{
namespace fs = std::filesystem;

bool
EndsInOneOf(const fs::path & path, const std::set<std::string> & endings)
{
  return endings.count(itksys::SystemTools::LowerCase(path.extension())) > 0;
}

/** With each number padded, so that 9 comes before 10. */
std::string
SortKey(const std::string & name)
{
  std::string key;
  for (std::size_t at = 0; at < name.size();)
  {
    const std::size_t digits = std::min(name.find_first_not_of("0123456789", at), name.size()) - at;
    key.append(digits > 0 && digits < 20 ? 20 - digits : 0, '0').append(name, at, std::max<std::size_t>(digits, 1));
    at += std::max<std::size_t>(digits, 1);
  }
  return key + name;
}

std::vector<std::string>
ImagesIn(const fs::path & folder)
{
  const std::set<std::string> endings{ ".bmp", ".fit",  ".fits", ".fts",  ".fz",  ".gz",  ".jpeg", ".jpg", ".mha",
                                       ".mhd", ".nhdr", ".nii",  ".nrrd", ".png", ".ser", ".tif",  ".tiff" };
  std::vector<std::string>    paths;
  for (const fs::directory_entry & entry : fs::directory_iterator(folder))
  {
    if (entry.path().filename().string()[0] != '.' && EndsInOneOf(entry.path(), endings))
    {
      paths.push_back(entry.path());
    }
  }
  std::sort(
    paths.begin(), paths.end(), [](const std::string & a, const std::string & b) { return SortKey(a) < SortKey(b); });
  return paths;
}

/** Where a line's file is, or nothing. */
std::string
Locate(std::string line, const fs::path & folder)
{
  std::error_code ignored;
  for (int attempt = 0; attempt < 2; ++attempt)
  {
    for (const fs::path & path : { folder / line, fs::path(line) })
    {
      if (fs::exists(SplitExtension(path).first, ignored))
      {
        return path;
      }
    }
    std::replace(line.begin(), line.end(), '\\', '/');
  }
  return {};
}

std::vector<std::string>
FilesListedIn(const fs::path & list)
{
  std::istringstream       lines(ReadText(list));
  std::vector<std::string> paths;
  int                      number = 1;
  for (std::string line; std::getline(lines, line); ++number)
  {
    line = Trimmed(line);
    if (line.empty() || line[0] == '#')
    {
      continue;
    }
    const bool isQuoted = line.size() > 2 && line.front() == line.back() && (line[0] == '"' || line[0] == '\'');
    paths.push_back(Locate(isQuoted ? line.substr(1, line.size() - 2) : line, list.parent_path()));
    if (paths.back().empty())
    {
      throw Error(Text("line ", number, " names no file: ", line.substr(0, 200)));
    }
  }
  return paths;
}
} // namespace

std::vector<std::string>
ExpandFileLists(const std::vector<std::string> & paths)
{
  std::vector<std::string> files;
  for (const std::string & path : paths)
  {
    try
    {
      std::vector<std::string> found{ path };
      if (std::error_code ignored; fs::is_directory(path, ignored))
      {
        found = ImagesIn(path);
      }
      else if (EndsInOneOf(path, { ".txt", ".lst", ".list" }))
      {
        found = FilesListedIn(path);
      }
      if (found.empty())
      {
        throw Error("it has no images");
      }
      files.insert(files.end(), found.begin(), found.end());
    }
    catch (const std::exception & error)
    {
      throw Error(Text("cannot read ", path, ": ", error.what()));
    }
  }
  return files;
}

bool
DifferInDigitsAlone(std::string a, std::string b)
{
  for (std::string * name : { &a, &b })
  {
    name->erase(std::remove_if(name->begin(), name->end(), [](unsigned char letter) { return std::isdigit(letter); }),
                name->end());
  }
  return a == b;
}
} // namespace itk::optics::io
