// SPDX-License-Identifier: Apache-2.0
#include "IO/Formats/Descriptions.h"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <map>
#include <string>

namespace itk::optics::io
{
namespace
{
constexpr std::string_view BlankLetters = " \t\r\n";

std::string_view
FromFirstWord(std::string_view text)
{
  return text.substr(std::min(text.find_first_not_of(BlankLetters), text.size()));
}

bool
IsQuote(char letter)
{
  return letter == '"' || letter == '\'';
}
} // namespace

std::optional<std::size_t>
ToCount(std::string_view text)
{
  std::size_t count = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(count) : std::nullopt;
}

std::size_t
ProductOf(const std::vector<std::size_t> & counts)
{
  std::size_t product = 1;
  for (const std::size_t count : counts)
  {
    product = count > 0 && product > SIZE_MAX / count ? SIZE_MAX : product * count;
  }
  return product;
}

std::string_view
QuotedStart(std::string_view text)
{
  for (std::size_t at = 1; at < text.size() && IsQuote(text[0]); at += text[at] == '\\' ? 2 : 1)
  {
    if (text[at] == text[0])
    {
      return text.substr(1, at - 1);
    }
  }
  return {};
}

std::string_view
ValueOfKey(std::string_view text, std::string_view key)
{
  for (int depth = 0; !text.empty(); text.remove_prefix(1))
  {
    depth += static_cast<int>(text[0] == '{') - static_cast<int>(text[0] == '}');
    if (!IsQuote(text[0]))
    {
      continue;
    }
    const std::string_view word = QuotedStart(text);
    if (word.data() == nullptr)
    {
      break;
    }
    text.remove_prefix(word.size() + 1);
    if (const std::string_view rest = FromFirstWord(text.substr(1));
        depth == 1 && word == key && rest.rfind(':', 0) == 0)
    {
      return FromFirstWord(rest.substr(1));
    }
  }
  return {};
}

std::optional<std::vector<std::size_t>>
CountsIn(std::string_view text)
{
  const std::size_t end = text.find_first_of("])");
  if (text.find_first_of("[(") != 0 || end == std::string_view::npos)
  {
    return {};
  }
  std::vector<std::size_t> counts;
  for (text = FromFirstWord(text.substr(1, end - 1)); !text.empty();)
  {
    const std::string_view entry = text.substr(0, text.find(','));
    const auto count = ToCount(entry.substr(0, entry.find_last_not_of(" \t\r\nL") + 1)); // Python 2 wrote 5L
    if (!count)
    {
      return {};
    }
    counts.push_back(*count);
    text = FromFirstWord(text.substr(std::min(entry.size() + 1, text.size())));
  }
  return counts;
}

std::optional<double>
MillimetresIn(std::string_view unit)
{
  // The micro sign comes in UTF-8, as the Greek letter, in Latin-1, and escaped as ImageJ does it.
  static const std::map<std::string, double, std::less<>> symbols{
    { "pm", 1e-9 },       { "\u00c5", 1e-7 },   { "\\u00C5", 1e-7 }, { "nm", 1e-6 }, { "um", 1e-3 },
    { "\u00b5m", 1e-3 },  { "\u03bcm", 1e-3 },  { "\xb5m", 1e-3 },   { "mm", 1 },    { "cm", 10 },
    { "\\u00B5m", 1e-3 }, { "\\u03BCm", 1e-3 }, { "dm", 100 },       { "m", 1e3 }
  };
  static const std::map<std::string, double, std::less<>> names{
    { "angstrom", 1e-7 },   { "nanometer", 1e-6 },  { "nanometre", 1e-6 }, { "micron", 1e-3 },
    { "micrometer", 1e-3 }, { "micrometre", 1e-3 }, { "millimeter", 1 },   { "millimetre", 1 },
    { "centimeter", 10 },   { "centimetre", 10 },   { "meter", 1e3 },      { "metre", 1e3 }
  };
  if (const auto found = symbols.find(unit); found != symbols.end())
  {
    return found->second;
  }
  std::string name(unit.substr(0, unit.find_last_not_of("sS") + 1));
  std::transform(name.begin(), name.end(), name.begin(), [](unsigned char letter) { return std::tolower(letter); });
  const auto found = names.find(name);
  return found == names.end() ? std::nullopt : std::optional(found->second);
}

std::optional<double>
SecondsIn(std::string_view unit)
{
  static const std::map<std::string, double, std::less<>> symbols{
    { "ns", 1e-9 }, { "us", 1e-6 }, { "\u00b5s", 1e-6 }, { "ms", 1e-3 }, { "msec", 1e-3 },
    { "s", 1 },     { "sec", 1 },   { "min", 60 },       { "h", 3600 },  { "hr", 3600 }
  };
  const auto found = symbols.find(unit);
  return found == symbols.end() ? std::nullopt : std::optional(found->second);
}
} // namespace itk::optics::io
