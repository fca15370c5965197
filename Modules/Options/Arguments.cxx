// SPDX-License-Identifier: Apache-2.0
#include "Options/Arguments.h"

#include "IO/Support/NumberText.h"
#include "IO/Support/TextFile.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <functional>
#include <iomanip>
#include <set>
#include <utility>

namespace itk::optics::cli
{
namespace
{
using Units = std::map<std::string, double>;

const Units &
UnitsOf(Kind kind)
{
  static const Units lengths{ { "pm", 1e-9 },      { "nm", 1e-6 }, { "um", 1e-3 }, { "\u00b5m", 1e-3 },
                              { "\u03bcm", 1e-3 }, { "mm", 1 },    { "cm", 10 },   { "m", 1e3 } };
  static const Units sizes{ { "B", 1 },    { "kB", 1e3 }, { "KB", 1e3 },     { "MB", 1e6 },     { "M", 1e6 },
                            { "GB", 1e9 }, { "G", 1e9 },  { "KiB", 0x1p10 }, { "MiB", 0x1p20 }, { "GiB", 0x1p30 } };
  static const Units angles{
    { "mas", 1e-3 }, { "arcsec", 1 }, { "\"", 1 }, { "arcmin", 60 }, { "rad", 206264.80624709636 }
  };
  static const Units degrees{ { "deg", 1 }, { "\u00b0", 1 }, { "rad", 57.29577951308232 } };
  static const Units times{ { "ns", 1e-9 }, { "us", 1e-6 }, { "\u00b5s", 1e-6 }, { "\u03bcs", 1e-6 },
                            { "ms", 1e-3 }, { "s", 1 },     { "min", 60 },       { "h", 3600 } };
  static const Units none{ { "", 1 } };
  switch (kind)
  {
    case Kind::Length:
      return lengths;
    case Kind::Angle:
      return angles;
    case Kind::Degrees:
      return degrees;
    case Kind::Bytes:
      return sizes;
    case Kind::Duration:
      return times;
    default:
      return none;
  }
}

bool
IsFlag(const std::string & word)
{
  return word.size() > 2 && word.rfind("--", 0) == 0;
}

/** One number with its optional unit. Sets `hasUnit`. */
double
ParseNumber(const Parameter & parameter, std::string text, bool & hasUnit)
{
  const auto wrong = [&, shown = text](const std::string & why) {
    return UsageError(Text(parameter.Label(), ": '", shown, "' ", why));
  };
  text.erase(text.find_last_not_of(' ') + 1);
  text.erase(0, text.find_first_not_of(" +"));
  double value = 0;
  const auto [end, status] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (((parameter.takesNan && std::isnan(value)) || (parameter.takesInfinity && value == HUGE_VAL)) && *end == 0)
  {
    return value;
  }
  if (status != std::errc() || !std::isfinite(value))
  {
    throw wrong("is not a number");
  }
  std::string unit = end;
  unit.erase(0, unit.find_first_not_of(' '));
  hasUnit = !unit.empty();
  const Units & units = UnitsOf(parameter.kind);
  const auto    found = units.find(hasUnit ? unit : parameter.unit);
  if (found == units.end())
  {
    const std::map<Kind, std::string> usual{ { Kind::Length, "nm, um, mm, cm or m" },
                                             { Kind::Angle, "arcsec or mas" },
                                             { Kind::Degrees, "deg or rad" },
                                             { Kind::Bytes, "MB or GB" },
                                             { Kind::Duration, "us, ms, s, min or h" } };
    throw wrong(parameter.unit.empty() ? "is not a number" : "has an unknown unit; use " + usual.at(parameter.kind));
  }
  if (parameter.kind == Kind::Duration && parameter.unit == "s" && !hasUnit)
  {
    throw wrong("needs its unit: us, ms, s, min or h");
  }
  if (parameter.kind == Kind::Integer && value != std::floor(value))
  {
    throw wrong("is not a whole number");
  }
  // Rounded to 15 digits, so that 632.8nm and 0.6328um are the same double.
  value = std::strtod(Text(std::setprecision(15), value * found->second).c_str(), nullptr);
  const double scale = units.at(parameter.unit);
  if (static_cast<float>(value / scale) < static_cast<float>(parameter.least) ||
      static_cast<float>(value / scale) > static_cast<float>(parameter.most))
  {
    throw wrong(Text("is not plausible: it must lie between ",
                     parameter.least,
                     " and ",
                     parameter.most,
                     parameter.unit.empty() ? "" : ' ' + parameter.unit));
  }
  if (!hasUnit && (value / scale < parameter.leastBare * (1 - 1e-9) || value / scale > parameter.mostBare * (1 + 1e-9)))
  {
    throw wrong(Text("would be in ",
                     parameter.unit,
                     ", which is unlikely; give it a unit: ",
                     parameter.kind == Kind::Duration ? "ms or s" : "nm, um, mm or m"));
  }
  return value;
}

/** first:step:last, where a unit after the last holds for all. */
std::vector<double>
ParseRange(const Parameter & parameter, const std::string & text)
{
  const std::size_t first = text.find(':');
  const std::size_t second = text.rfind(':');
  if (std::count(text.begin(), text.end(), ':') != 2)
  {
    throw UsageError(Text(parameter.Label(), ": '", text, "' is not first:step:last"));
  }
  const std::string unit = text.substr(text.find_last_of("0123456789.:") + 1);
  const auto        parse = [&](const Parameter & rules, const std::string & part) {
    bool hasUnit = false;
    return ParseNumber(rules, io::ToNumber(part) ? part + unit : part, hasUnit);
  };
  const std::array parts{ parse(parameter, text.substr(0, first)),
                          parse(Parameter(parameter).Within(-parameter.most, parameter.most),
                                text.substr(first + 1, second - first - 1)),
                          parse(parameter, text.substr(second + 1)) };
  try
  {
    return io::Stepping(parts[0], parts[1], parts[2]);
  }
  catch (const Error &)
  {
    throw UsageError(Text(parameter.Label(), ": '", text, "' is not a range of 1 to 100000 values"));
  }
}

/** The place in a list of the term with that number. */
std::size_t
PlaceOfTerm(const Parameter & parameter, const std::string & number)
{
  const int    first = parameter.firstTerm.value_or(0);
  const double place = io::ToNumber(io::Trimmed(number)).value_or(-1) - first;
  if (!(place >= 0 && place < static_cast<double>(parameter.mostCount) && place == std::floor(place)))
  {
    throw UsageError(Text(parameter.Label(),
                          ": '",
                          number,
                          "' is not the number of a term, from ",
                          first,
                          " to ",
                          first + parameter.mostCount - 1));
  }
  return static_cast<std::size_t>(place);
}

/** number=value, ...; the terms between are zero. */
std::vector<double>
ParseTerms(const Parameter & parameter, const std::string & text)
{
  std::map<std::size_t, double> terms;
  for (const std::string & part : io::SplitAtCommas(text + ','))
  {
    const std::size_t equals = part.find('=');
    bool              hasUnit = false;
    if (equals == std::string::npos || !terms
                                          .emplace(PlaceOfTerm(parameter, part.substr(0, equals)),
                                                   ParseNumber(parameter, part.substr(equals + 1), hasUnit))
                                          .second)
    {
      throw UsageError(Text(parameter.Label(), ": '", text, "' does not give each term once, as number=value"));
    }
  }
  std::vector<double> numbers(terms.rbegin()->first + 1);
  std::for_each(terms.begin(), terms.end(), [&](const auto & term) { numbers[term.first] = term.second; });
  return numbers;
}

std::vector<double>
ParseNumbers(const Parameter & parameter, const std::string & text)
{
  if (parameter.firstTerm && text.find('=') != std::string::npos)
  {
    return ParseTerms(parameter, text);
  }
  if (parameter.takesRange && text.find(':') != std::string::npos)
  {
    return ParseRange(parameter, text);
  }
  const auto count = static_cast<std::size_t>(std::count(text.begin(), text.end(), ',') + 1);
  if (count < parameter.leastCount || count > parameter.mostCount)
  {
    throw UsageError(Text(parameter.Label(),
                          " takes ",
                          parameter.mostCount == 1 ? "one number, with a point for decimals" : FormOf(parameter),
                          ", not '",
                          text,
                          "'"));
  }
  if (count == 2 && parameter.leastCount == 1 && parameter.mostCount == 2 && parameter.kind != Kind::Integer &&
      text.find_first_not_of("0123456789,") == std::string::npos)
  {
    throw UsageError(Text(parameter.Label(),
                          ": '",
                          text,
                          "' is ambiguous; write decimals with a point, and give each of two lengths its unit"));
  }
  std::vector<double> numbers;
  std::set<bool>      haveUnits;
  for (const std::string & part : io::SplitAtCommas(text + ','))
  {
    bool hasUnit = false;
    numbers.push_back(ParseNumber(parameter, part, hasUnit));
    // No unit changes infinity, nor the zeros that lead a list of terms.
    if (std::isfinite(numbers.back()) && (numbers.back() != 0 || !parameter.firstTerm))
    {
      haveUnits.insert(hasUnit);
    }
  }
  if (haveUnits.size() > 1)
  {
    throw UsageError(Text(parameter.Label(),
                          ": '",
                          text,
                          "' is ambiguous; write decimals with a point, and give each of two lengths its unit"));
  }
  return numbers;
}
} // namespace

Arguments::Arguments(const Parameters & parameters, const std::vector<std::string> & words)
{
  std::vector<std::string> positionals;
  std::string              swallowed;
  const auto               end = EndOfOptions(words);
  auto                     rest = end == words.end() ? end : end + 1;
  for (auto word = words.begin(); word != end; ++word)
  {
    if (!IsFlag(*word))
    {
      positionals.push_back(*word);
      continue;
    }

    const std::size_t equals = word->find('=');
    std::string       flag = word->substr(0, equals);
    std::replace(flag.begin(), flag.end(), '_', '-');
    const auto parameter = std::find_if(
      parameters.begin(), parameters.end(), [&](const Parameter & candidate) { return candidate.Label() == flag; });
    if (parameter == parameters.end())
    {
      throw UsageError("unknown option " + word->substr(0, equals) + " (see --help)");
    }
    std::vector<std::string> texts;
    if (equals != std::string::npos)
    {
      texts.push_back(word->substr(equals + 1));
    }
    const std::size_t wanted = parameter->kind == Kind::InputFile ? parameter->mostCount : 1;
    while (parameter->kind != Kind::Switch && texts.size() < wanted && word + 1 != end && !IsFlag(word[1]))
    {
      texts.push_back(*++word);
    }
    if (texts.size() > parameter->leastCount)
    {
      swallowed = " (" + flag + " took all the files after it)";
    }
    if (parameter->takesRest)
    {
      texts.insert(texts.end(), std::exchange(rest, words.end()), words.end());
    }
    parameter->kind == Kind::Sweep ? AddSweep(parameters, *parameter, texts.empty() ? "" : texts.front())
                                   : Set(*parameter, std::move(texts));
  }

  positionals.insert(positionals.end(), rest, words.end());
  SetPositionals(parameters, positionals);
  Complete(parameters, swallowed);
}

void
Arguments::Complete(const Parameters & parameters, const std::string & swallowed)
{
  for (const Parameter & parameter : parameters)
  {
    if (!Has(parameter.name) && parameter.required)
    {
      throw UsageError(parameter.Label() + " is missing" + (parameter.IsPositional() ? swallowed : "") + ". " +
                       parameter.help);
    }
    const auto & others = parameter.defaultUnless;
    const bool   hasDefault =
      !parameter.defaultValue.empty() &&
      std::none_of(others.begin(), others.end(), [&](const std::string & other) { return Has(other); });
    if (Has(parameter.name))
    {
      m_Values.at(parameter.name).isDefault &= hasDefault;
    }
    else if (hasDefault)
    {
      Set(parameter, { parameter.defaultValue });
    }
  }
}

void
Arguments::AddSweep(const Parameters & parameters, const Parameter & sweep, const std::string & text)
{
  const std::size_t equals = text.find('=');
  std::string       name = text.substr(0, equals);
  std::replace(name.begin(), name.end(), '_', '-');
  const std::size_t colon = name.find(':');
  const auto        option = std::find_if(parameters.begin(), parameters.end(), [&](const Parameter & candidate) {
    return candidate.name == name.substr(0, colon) && candidate.IsNumeric() && !candidate.setting.empty();
  });
  if (equals == std::string::npos || option == parameters.end() ||
      option->firstTerm.has_value() != (colon != std::string::npos))
  {
    const bool isOfTerms = option != parameters.end() && option->firstTerm;
    throw UsageError(Text(sweep.Label(),
                          " takes a numeric option and its values, as in ",
                          isOfTerms ? option->name + ":11=0um,0.1um" : "fnumber=2,4,8",
                          "; not '",
                          text,
                          "'"));
  }
  Parameter swept = *option;
  if (option->firstTerm)
  {
    const std::string term = Text(':', PlaceOfTerm(*option, name.substr(colon + 1)) + *option->firstTerm);
    swept.name += term;
    swept.setting += term;
    swept.firstTerm.reset();
  }
  Set(swept.Values(1, 100000, "a list or first:step:last").OrRange().Default({}), { text.substr(equals + 1) });
  m_Swept.push_back(swept);
  m_Values[sweep.name].texts.push_back(text);
}

void
Arguments::SetPositionals(const Parameters & parameters, const std::vector<std::string> & words)
{
  // One that takes several words leaves a word for each after it.
  auto later = std::count_if(parameters.begin(), parameters.end(), std::mem_fn(&Parameter::IsPositional));
  auto word = words.begin();
  for (const Parameter & parameter : parameters)
  {
    if (parameter.IsPositional() && word != words.end())
    {
      const auto count = std::clamp<std::ptrdiff_t>(
        words.end() - word - --later, 1, static_cast<std::ptrdiff_t>(std::min(parameter.mostCount, words.size())));
      Set(parameter, { word, word + count });
      word += count;
    }
  }
  if (word != words.end())
  {
    throw UsageError("unexpected argument '" + *word + "'");
  }
}

void
Arguments::Set(const Parameter & parameter, std::vector<std::string> texts)
{
  const Kind kind = parameter.kind;
  if (Has(parameter.name))
  {
    throw UsageError(parameter.Label() + " is given twice");
  }
  if (kind == Kind::Switch ? !texts.empty() : texts.empty() || texts.front().empty())
  {
    throw UsageError(parameter.Label() +
                     (kind == Kind::Switch ? " takes no value" : " needs a value: " + FormOf(parameter)));
  }
  if (kind == Kind::InputFile && texts.size() < parameter.leastCount)
  {
    throw UsageError(Text(parameter.Label(), " takes ", parameter.leastCount, " files, not ", texts.size()));
  }
  Value       value;
  std::string word = texts.empty() ? "" : texts.front();
  std::transform(word.begin(), word.end(), word.begin(), [](unsigned char letter) { return std::tolower(letter); });
  if (std::count(parameter.choices.begin(), parameter.choices.end(), word) > 0)
  {
    texts.front() = word;
  }
  else if (kind == Kind::Choice)
  {
    throw UsageError(Text(parameter.Label(), " takes ", FormOf(parameter), ", not '", word, "'"));
  }
  else if (parameter.IsNumeric())
  {
    value.numbers = ParseNumbers(parameter, texts.front());
  }
  value.isDefault = !parameter.defaultValue.empty() &&
                    (word == parameter.defaultValue ||
                     (!value.numbers.empty() && value.numbers == ParseNumbers(parameter, parameter.defaultValue)));
  value.texts = std::move(texts);
  m_Values.emplace(parameter.name, std::move(value));
}
} // namespace itk::optics::cli
