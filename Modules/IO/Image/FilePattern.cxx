// SPDX-License-Identifier: Apache-2.0
#include "IO/Image/FilePattern.h"

#include "Core/detail/System.h"
#include "IO/Image/FileList.h"
#include "IO/Support/TextFile.h"

#include <algorithm>
#include <filesystem>
#include <map>

namespace itk::optics::io
{
namespace
{
/** Where `part` stands in `path`, between what two patterns match. */
std::size_t
PlaceOfPart(const std::string & path, const std::string & before, const std::string & part, const std::string & after)
{
  for (std::size_t at = path.find(part); at != std::string::npos; at = path.find(part, at + 1))
  {
    if (os::MatchesPattern(path.substr(0, at), before) && os::MatchesPattern(path.substr(at + part.size()), after))
    {
      return at;
    }
  }
  return std::string::npos;
}
} // namespace

bool
IsPattern(const std::string & text)
{
  return text.find_first_of("*?[{") != std::string::npos;
}

std::string
PatternIn(const std::string & folder, const std::string & pattern)
{
  std::string escaped;
  for (const char letter : folder)
  {
    escaped += std::string(letter == '\\' || letter == '}' || IsPattern({ letter }) ? "\\" : "") + letter;
  }
  return std::filesystem::path(escaped) / pattern;
}

std::vector<std::string>
Match(const std::string & pattern)
{
  std::vector<std::string> paths = os::Glob(pattern);
  SortNames(paths);
  return paths;
}

std::vector<std::vector<std::string>>
MatchSets(const std::string & pattern)
{
  const std::size_t open = pattern.rfind('{');
  const std::size_t close = pattern.find('}', open);
  if (close == std::string::npos)
  {
    return {};
  }
  const std::string before = pattern.substr(0, open);
  const std::string after = pattern.substr(close + 1);
  const auto        parts = SplitAtCommas(pattern.substr(open + 1, close - open - 1));

  std::map<std::string, std::vector<std::string>> setOfFirst;
  for (const std::string & part : parts)
  {
    for (const std::string & path : Match(std::string(pattern).replace(open, close + 1 - open, part)))
    {
      const std::size_t        at = PlaceOfPart(path, before, part, after);
      std::vector<std::string> set;
      for (std::size_t i = 0; at != std::string::npos && i < parts.size(); ++i)
      {
        set.push_back(std::string(path).replace(at, part.size(), parts[i]));
      }
      setOfFirst.emplace(set.empty() ? path : set.front(), set.empty() ? std::vector{ path } : set);
    }
  }
  std::vector<std::string> firsts;
  std::transform(
    setOfFirst.begin(), setOfFirst.end(), std::back_inserter(firsts), [](const auto & entry) { return entry.first; });
  SortNames(firsts);
  std::vector<std::vector<std::string>> sets;
  std::transform(firsts.begin(), firsts.end(), std::back_inserter(sets), [&](const std::string & first) {
    return setOfFirst.at(first);
  });
  return sets;
}
} // namespace itk::optics::io
