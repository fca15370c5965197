// SPDX-License-Identifier: Apache-2.0
#include "IO/Support/NumberText.h"

#include "Core/detail/Error.h"
#include "IO/Support/TextFile.h"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace itk::optics::io
{
namespace
{
constexpr const char * Blanks = " \t;\"\x1a";

std::vector<std::string>
WordsOf(const std::string & line, const std::string & separators)
{
  std::vector<std::string> words;
  for (std::size_t at = line.find_first_not_of(separators); at < line.size() && line[at] != '%' && line[at] != '#';)
  {
    const std::size_t stop = std::min(line.find_first_of(separators, at), line.size());
    std::string       word = line.substr(at, stop - at);
    word.erase(word.find_last_not_of(',') + 1).erase(0, word.find_first_not_of(','));
    if (!word.empty())
    {
      words.push_back(std::move(word));
    }
    at = line.find_first_not_of(separators, stop);
  }
  return words;
}

bool
CommasSeparate(const std::vector<std::string> & lines, std::size_t first)
{
  for (std::size_t line = first; line < lines.size(); ++line)
  {
    for (const std::string & word : WordsOf(lines[line], Blanks))
    {
      if (word.find('.') != std::string::npos || word.find(',') != word.rfind(','))
      {
        return true;
      }
    }
  }
  return false;
}
} // namespace

std::optional<double>
ToNumber(std::string text)
{
  text = Trimmed(std::move(text));
  std::replace(text.begin(), text.end(), ',', '.');
  const char * end = text.data() + text.size();
  long double  value = 0; // so that what is too small for a double is zero, not an error
  const auto   read = std::from_chars(text.data() + (text[0] == '+' && text[1] != '-' ? 1 : 0), end, value);
  if (read.ec != std::errc() || read.ptr != end || !std::isfinite(static_cast<double>(value)))
  {
    return {};
  }
  return static_cast<double>(value);
}

std::vector<std::string>
LinesOf(const std::string & text)
{
  std::vector<std::string> lines;
  std::istringstream       stream(text);
  for (std::string line; std::getline(stream, line);)
  {
    line.erase(std::remove(line.begin(), line.end(), '\0'), line.end()); // UTF-16 without its mark
    lines.push_back(line);
  }
  return lines;
}

std::string
Quoted(const std::string & text)
{
  constexpr std::size_t most = 40;
  std::string           shown = text.substr(0, most);
  std::replace_if(shown.begin(), shown.end(), [](unsigned char letter) { return letter < ' ' || letter > '~'; }, '?');
  return '\'' + shown + (text.size() > most ? "...'" : "'");
}

std::vector<double>
Scaled(std::vector<double> values, double factor)
{
  for (double & value : values)
  {
    value *= factor;
  }
  return values;
}

std::vector<double>
InNanometres(std::vector<double> wavelengths)
{
  std::transform(wavelengths.begin(), wavelengths.end(), wavelengths.begin(), [](double wavelength) {
    return std::round(wavelength * 1e14) / 1e8;
  });
  return wavelengths;
}

std::vector<double>
Stepping(double first, double step, double last)
{
  // A step that was rounded for print may fall just short of the end, or pass it.
  const double steps = first == last ? 0 : std::floor((last - first) / step + 0.01);
  if (std::isnan(steps) || steps < 0 || steps > 1e5)
  {
    throw Error(Text(first, ':', step, ':', last, " is not a range of 1 to 100000 values"));
  }
  std::vector<double> values(static_cast<std::size_t>(steps) + 1);
  for (std::size_t i = 0; i < values.size(); ++i)
  {
    values[i] = first + static_cast<double>(i) * step;
  }
  return values;
}

void
NumberRows::RequireColumns(std::size_t columns) const
{
  for (std::size_t row = 0; row < lengths.size(); ++row)
  {
    if (lengths[row] != columns)
    {
      throw Error(Text("line ", lines[row], " has ", lengths[row], " numbers in place of ", columns));
    }
  }
}

NumberRows
ParseRows(const std::vector<std::string> & lines, std::size_t first)
{
  const std::string separators = Text(Blanks, CommasSeparate(lines, first) ? "," : "");
  NumberRows        rows;
  for (std::size_t line = first; line < lines.size(); ++line)
  {
    const std::vector<std::string> words = WordsOf(lines[line], separators);
    for (const std::string & word : words)
    {
      const auto number = ToNumber(word);
      if (!number)
      {
        throw Error(Text("line ", line + 1, " has ", Quoted(word), ", which is not a number"));
      }
      rows.values.push_back(*number);
    }
    if (!words.empty())
    {
      rows.lengths.push_back(words.size());
      rows.lines.push_back(line + 1);
    }
  }
  return rows;
}

bool
IsRowOfNumbers(const std::string & line)
{
  const std::vector<std::string> words = WordsOf(line, Text(Blanks, ','));
  return !words.empty() &&
         std::all_of(words.begin(), words.end(), [](const std::string & word) { return ToNumber(word).has_value(); });
}
} // namespace itk::optics::io
