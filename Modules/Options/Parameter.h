// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsParameter_h
#define itkOpticsParameter_h

#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace itk
{
class OpticsSeriesFilter;
}

namespace itk::optics::cli
{
struct Given;
struct Mode;

/** When an option has an effect. */
struct Condition
{
  std::string                       otherwise; ///< what is said after the option's name
  std::function<bool(const Mode &)> holds;
};

/** One row of a table, from which the parser, the help, Slicer's form and the call of a workflow's setter are made. */
struct Parameter
{
  enum class Kind : std::uint8_t
  {
    InputFile,
    OutputFile,
    Switch,
    Choice,
    Integer,
    Number,
    Length,
    Bytes,
    OutputFolder,
    Angle,
    Degrees,
    Duration, ///< always with its unit, unless it is In("ms")
    Name,
    Sweep ///< NAME=VALUES of a numeric option, any number of times
  };

  std::string              name; ///< in capitals for a positional argument
  Kind                     kind{};
  std::string              help;
  std::string              form;    ///< how the help shows the value
  std::string              unit;    ///< of a bare length, and of the bounds
  std::vector<std::string> choices; ///< beside numbers, words that may stand in their place
  std::string              defaultValue;
  std::vector<std::string> defaultUnless; ///< the options beside which it has no default
  bool                     required{};
  bool                     takesNan{};
  bool                     takesInfinity{};
  bool                     takesRange{};    ///< first:step:last
  bool                     takesRest{};     ///< the words after --, in place of positional arguments
  std::optional<int>       firstTerm;       ///< of a list whose terms may be given by number, as in 4=1um,11=2um
  bool                     isImage{ true }; ///< of a file: one that holds just an image
  std::size_t              leastCount{ 1 }; ///< numbers are separated by commas, files by spaces
  std::size_t              mostCount{ 1 };
  double                   least{ -std::numeric_limits<float>::max() };
  double                   most{ std::numeric_limits<float>::max() };
  double                   leastBare{ least }; ///< beyond these a number needs its unit, since another is likely meant
  double                   mostBare{ most };

  using Apply = std::function<void(OpticsSeriesFilter &, const Given &)>;
  std::string                setting;     ///< the workflow's name for it, as its messages have it
  Apply                      apply;       ///< called unless the value is the default, which the workflow has already
  bool                       isNegated{}; ///< of a switch: it turns its setting off
  std::map<std::string, int> meanings;    ///< the enumerators that choices stand for; by default, their places
  std::string                output;      ///< of an image that is written: the engine's name for it
  std::vector<Condition>     uses;
  std::vector<Condition>     needs;

  Parameter(std::string parameterName, Kind parameterKind, std::string description)
    : name(std::move(parameterName))
    , kind(parameterKind)
    , help(std::move(description))
    , required(IsPositional())
  {}

  bool
  IsPositional() const
  {
    return name[0] >= 'A' && name[0] <= 'Z';
  }

  bool
  IsNumeric() const
  {
    return kind == Kind::Integer || kind == Kind::Number || kind == Kind::Length || kind == Kind::Bytes ||
           kind == Kind::Angle || kind == Kind::Degrees || kind == Kind::Duration;
  }

  std::string
  Label() const
  {
    return IsPositional() ? name : "--" + name;
  }

  Parameter &
  Required()
  {
    required = true;
    return *this;
  }

  Parameter &
  Default(std::string value, std::vector<std::string> unless = {})
  {
    defaultUnless = std::move(unless);
    defaultValue = std::move(value);
    return *this;
  }

  Parameter &
  In(std::string bareUnit)
  {
    unit = std::move(bareUnit);
    return *this;
  }

  Parameter &
  Within(double leastValue, double mostValue)
  {
    least = leastValue;
    most = mostValue;
    return *this;
  }

  Parameter &
  BareWithin(double leastValue, double mostValue)
  {
    leastBare = leastValue;
    mostBare = mostValue;
    return *this;
  }

  Parameter &
  Values(std::size_t leastValues, std::size_t mostValues, std::string shownAs)
  {
    leastCount = leastValues;
    mostCount = mostValues;
    form = std::move(shownAs);
    return *this;
  }

  Parameter &
  OrNan()
  {
    takesNan = true;
    return *this;
  }

  Parameter &
  OrInfinity()
  {
    takesInfinity = true;
    return *this;
  }

  Parameter &
  OrRange()
  {
    takesRange = true;
    return *this;
  }

  Parameter &
  OrAfterOptions()
  {
    takesRest = true;
    return *this;
  }

  Parameter &
  OrTermsFrom(int first)
  {
    firstTerm = first;
    return *this;
  }

  Parameter &
  NotAnImage()
  {
    isImage = false;
    return *this;
  }

  Parameter &
  OneOf(std::vector<std::string> words)
  {
    choices = std::move(words);
    return *this;
  }

  /** Adds choices with the enumerators that they stand for. */
  template <typename TEnum>
  Parameter &
  OneOf(const std::vector<std::pair<std::string, TEnum>> & words)
  {
    for (const auto & [word, value] : words)
    {
      choices.push_back(word);
      meanings[word] = static_cast<int>(value);
    }
    return *this;
  }

  Parameter &
  Optional()
  {
    required = false;
    return *this;
  }

  Parameter &
  Sets(std::string settingName, Apply setter = {})
  {
    setting = std::move(settingName);
    apply = std::move(setter);
    return *this;
  }

  Parameter &
  Negated()
  {
    isNegated = true;
    return *this;
  }

  Parameter &
  Writes(std::string outputName)
  {
    output = std::move(outputName);
    return *this;
  }

  /** If it is given and the condition does not hold for what has run, a warning names it. */
  Parameter &
  UsedIf(Condition condition)
  {
    uses.push_back(std::move(condition));
    return *this;
  }

  /** For an option without which the result is not what was asked for: that is an error, before anything runs. */
  Parameter &
  Needs(Condition condition)
  {
    needs.push_back(std::move(condition));
    return *this;
  }
};

using Kind = Parameter::Kind;
using Parameters = std::vector<Parameter>;

inline Parameters
operator+(Parameters first, const Parameters & second)
{
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/** How the help shows a parameter's value: "nm", "X,Y,W,H" or "auto|cpu|cuda". */
std::string
FormOf(const Parameter & parameter);

std::string
HelpFor(const std::string & command, const std::string & summary, const Parameters & parameters);
} // namespace itk::optics::cli

#endif
