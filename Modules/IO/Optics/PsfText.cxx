// SPDX-License-Identifier: Apache-2.0
#include "IO/Optics/PsfText.h"

#include "Core/detail/Error.h"
#include "IO/Support/NumberText.h"
#include "IO/Support/TextFile.h"
#include "itkOpticsUnits.h"
#include "itksys/SystemTools.hxx"

#include <algorithm>

namespace itk::optics::io
{
namespace
{
bool
IsDigit(char letter)
{
  return letter >= '0' && letter <= '9';
}

/** The numbers in a sentence, and what follows the last. A comma between digits is a decimal mark if `hasDecimals`. */
struct Sentence
{
  std::vector<double> numbers;
  std::string         rest;

  Sentence(const std::string & text, bool hasDecimals)
  {
    const auto goesOn = [&](std::size_t at) {
      const bool isMark = text[at] == '.' || (hasDecimals && text[at] == ',');
      const bool isExponent = text[at] == 'e' || ((text[at] == '-' || text[at] == '+') && text[at - 1] == 'e');
      return IsDigit(text[at]) || (isMark && IsDigit(text[at + 1])) ||
             (isExponent && (IsDigit(text[at + 1]) || text[at + 1] == '-' || text[at + 1] == '+'));
    };
    for (std::size_t at = 0; at < text.size(); ++at)
    {
      if (IsDigit(text[at]) || (text[at] == '.' && IsDigit(text[at + 1])))
      {
        const std::size_t start = at++;
        while (at < text.size() && goesOn(at))
        {
          ++at;
        }
        numbers.push_back(ToNumber(text.substr(start, at - start)).value_or(0));
        rest = text.substr(at, 40);
      }
    }
  }

  /** In millimetres. A micro sign may have been spoilt in any way. */
  double
  Unit(const std::string & what) const
  {
    const std::size_t start = std::min(rest.find_first_not_of(" \t,;\""), rest.size());
    const std::string unit = rest.substr(start, rest.find_first_of(" \t,;\".", start) - start);
    if (unit == "mm" || unit.rfind("millim", 0) == 0)
    {
      return OpticsUnits::mm;
    }
    if (unit == "in" || unit.rfind("inch", 0) == 0)
    {
      return 25.4;
    }
    if (unit == "cm" || unit == "nm")
    {
      return unit == "cm" ? 10 : OpticsUnits::nm;
    }
    if (unit.rfind("micro", 0) == 0 || (!unit.empty() && unit.back() == 'm'))
    {
      return OpticsUnits::um;
    }
    throw Error(Text("its ", what, " is in ", Quoted(unit), ", which is not a length"));
  }
};

class ListingHeader
{
public:
  /** It ends where the numbers start. */
  explicit ListingHeader(const std::vector<std::string> & lines)
  {
    for (auto line = lines.begin(); line != lines.end() && !IsRowOfNumbers(*line); ++line)
    {
      m_Lines.push_back(
        itksys::SystemTools::LowerCase(line->substr(std::min(line->find_first_not_of(" \t\""), line->size()))));
      if (m_Lines.back().rfind("values are", 0) == 0)
      {
        break;
      }
    }
  }

  std::size_t
  Length() const
  {
    return m_Lines.size();
  }

  /** The line that starts so, or nothing. */
  std::string
  Line(const std::string & start) const
  {
    const auto found =
      std::find_if(m_Lines.begin(), m_Lines.end(), [&](const std::string & line) { return line.rfind(start, 0) == 0; });
    return found == m_Lines.end() ? "" : *found;
  }

  /** Throws unless there are from 1 to 2 numbers, which are positive. */
  Sentence
  Require(const std::string & start, bool hasDecimals) const
  {
    Sentence     sentence(Line(start), hasDecimals);
    const auto & numbers = sentence.numbers;
    if (numbers.empty() || numbers.size() > 2 || *std::min_element(numbers.begin(), numbers.end()) <= 0 ||
        *std::max_element(numbers.begin(), numbers.end()) > 1e9)
    {
      throw Error(Line(start).empty() ? "its header has no line '" + start + "'"
                                      : "its header has " + Quoted(Line(start)) + ", which is malformed");
    }
    return sentence;
  }

  /** From "0.5500 um at ..." or "0.1850 to 0.3300 um at ...". */
  std::optional<std::array<double, 2>>
  Wavelengths() const
  {
    for (const std::string & line : m_Lines)
    {
      const std::size_t at = line.find(" at ");
      if (const Sentence sentence(line.substr(0, at), true); IsDigit(line[0]) && at != std::string::npos)
      {
        const double unit = sentence.Unit("wavelength");
        return std::array{ sentence.numbers.front() * unit, sentence.numbers.back() * unit };
      }
    }
    return {};
  }

private:
  std::vector<std::string> m_Lines;
};

void
DescribeZemax(const ListingHeader & header, ListedPsf & listed)
{
  SampledPsf &   psf = listed.psf;
  const Sentence size = header.Require("image grid size", false);
  psf.sides = { static_cast<int>(size.numbers.front()), static_cast<int>(size.numbers.back()) };
  // The spacing is rounded, and the area tells it better.
  const bool     hasArea = !header.Line("data area").empty();
  const Sentence extent = header.Require(hasArea ? "data area" : "data spacing", true);
  const double   unit = extent.Unit(hasArea ? "area" : "spacing");
  psf.spacing = { extent.numbers.front() * unit / (hasArea ? psf.sides[0] : 1),
                  extent.numbers.back() * unit / (hasArea ? psf.sides[1] : 1) };
  if (const Sentence stated(header.Line("data spacing"), true); !stated.numbers.empty())
  {
    const double spacing = stated.numbers.front() * stated.Unit("spacing");
    const auto   fits = [&](double other) {
      return std::abs(spacing - other) <= 0.03 * spacing + 0.005 * OpticsUnits::um;
    };
    if (!fits(psf.spacing[0]) && fits(2 * psf.spacing[0])) // an FFT listing may state the area of half its grid
    {
      psf.spacing = { 2 * psf.spacing[0], 2 * psf.spacing[1] };
    }
    if (!fits(psf.spacing[0]))
    {
      throw Error(Text("its spacing is ",
                       spacing / OpticsUnits::um,
                       " um, but its area and size make it ",
                       psf.spacing[0] / OpticsUnits::um));
    }
  }
  const Sentence centre = header.Require("center point", false);
  psf.centre = { centre.numbers.back() - 1, centre.numbers.front() - 1 };
  listed.centreFromBottom = psf.sides[1] - 1 - psf.centre[1];
  listed.wavelengths = header.Wavelengths();
}
} // namespace

double
Asymmetry(const SampledPsf & psf, const std::array<double, 2> & centre, const std::array<bool, 2> & mirrors)
{
  double differences = 0;
  double squares = 0;
  for (int at = 0; at < psf.sides[0] * psf.sides[1]; ++at)
  {
    std::array<int, 2> image{ at % psf.sides[0], at / psf.sides[0] };
    bool               inside = true;
    for (int axis = 0; axis < 2; ++axis)
    {
      image[axis] = mirrors[axis] ? static_cast<int>(std::lround(2 * centre[axis])) - image[axis] : image[axis];
      inside = inside && image[axis] >= 0 && image[axis] < psf.sides[axis];
    }
    const double value = psf.samples[at];
    differences += inside ? std::pow(value - psf.samples[image[1] * psf.sides[0] + image[0]], 2) : 0;
    squares += inside ? 2 * value * value : 0;
  }
  return squares > 0 ? std::sqrt(differences / squares) : 1;
}

bool
ListedPsf::CountsFromBottom() const
{
  return centreFromBottom && Asymmetry(psf, { psf.centre[0], *centreFromBottom }) < 0.25 * Asymmetry(psf, psf.centre);
}

ListedPsf
ParsePsfText(const std::string & text)
{
  const std::vector<std::string> lines = LinesOf(text);
  const ListingHeader            header(lines);
  const bool isZemax = !header.Line("listing of").empty() || !header.Line("image grid size").empty();
  const bool isCodeV = !header.Line("psf data").empty() || !header.Line("grid spacing").empty();
  if (text.find_first_not_of(" \t\n") == std::string::npos)
  {
    throw Error("it is empty");
  }
  if (const std::string title = header.Line("listing of");
      !title.empty() && (title.find("psf") == std::string::npos || title.find("cross") != std::string::npos))
  {
    throw Error("it is a " + Quoted(title) + ", not one of a PSF");
  }
  const NumberRows rows = ParseRows(lines, isZemax || isCodeV ? header.Length() : 0);
  if (rows.values.empty())
  {
    throw Error("it holds no samples");
  }
  ListedPsf    listed;
  SampledPsf & psf = listed.psf;
  if (isZemax)
  {
    DescribeZemax(header, listed);
  }
  else
  {
    psf.sides.fill(static_cast<int>(isCodeV ? header.Require("array size", false).numbers.front()
                                            : static_cast<double>(rows.lengths[0])));
    psf.centre.fill(std::floor(psf.sides[0] / 2.0));
    if (isCodeV)
    {
      const Sentence spacing = header.Require(
        "grid spacing", header.Line("grid spacing").find('.') > header.Line("grid spacing").find_last_of("0123456789"));
      psf.spacing.fill(spacing.numbers.front() * spacing.Unit("spacing"));
    }
  }
  rows.RequireColumns(psf.sides[0]);
  if (rows.lengths.size() != static_cast<std::size_t>(psf.sides[1]))
  {
    throw Error(Text("it has ", rows.lengths.size(), " rows of samples in place of ", psf.sides[1]));
  }
  psf.samples.assign(rows.values.begin(), rows.values.end());
  RequireLight(psf.samples.data(), psf.samples.size(), "its PSF");
  return listed;
}
} // namespace itk::optics::io
