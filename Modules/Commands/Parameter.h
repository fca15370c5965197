// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsParameter_h
#define itkOpticsParameter_h

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

namespace itk::optics::cli
{
/** One row of a command's table, from which both the parser and the help are made. */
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
    Degrees
  };

  std::string              name; ///< in capitals for a positional argument
  Kind                     kind{};
  std::string              help;
  std::string              form;    ///< how the help shows the value
  std::string              unit;    ///< of a bare length, and of the bounds
  std::vector<std::string> choices; ///< beside numbers, words that may stand in their place
  std::string              defaultValue;
  bool                     required{};
  bool                     takesNan{};
  bool                     takesInfinity{};
  bool                     takesRange{};    ///< first:step:last
  bool                     isImage{ true }; ///< of a file: one that holds just an image
  std::size_t              leastCount{ 1 }; ///< numbers are separated by commas, files by spaces
  std::size_t              mostCount{ 1 };
  double                   least{ -std::numeric_limits<float>::max() };
  double                   most{ std::numeric_limits<float>::max() };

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
  Default(std::string value)
  {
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
};

using Parameters = std::vector<Parameter>;

/** How the help shows a parameter's value: "nm", "X,Y,W,H" or "auto|cpu|cuda". */
std::string
FormOf(const Parameter & parameter);

std::string
HelpFor(const std::string & command, const std::string & summary, const Parameters & parameters);
} // namespace itk::optics::cli

#endif
