// SPDX-License-Identifier: Apache-2.0
#include "Options/Parameter.h"

#include <sstream>

namespace itk::optics::cli
{
namespace
{
constexpr std::size_t HelpColumn = 28;
constexpr std::size_t LineWidth = 100;

/** Appends `text` to `line`, from the help column on and broken between words. */
std::string
Wrapped(std::string line, const std::string & text)
{
  std::string        lines;
  std::istringstream words(text);
  bool               first = true;
  for (std::string word; words >> word; first = false)
  {
    if (first ? line.size() >= HelpColumn - 1 : line.size() + 1 + word.size() > LineWidth)
    {
      lines += line + '\n';
      line.clear();
    }
    line.resize(std::max(line.size(), HelpColumn - 1), ' ');
    line += ' ' + word;
  }
  return lines + line + '\n';
}
} // namespace

std::string
FormOf(const Parameter & parameter)
{
  if (!parameter.form.empty())
  {
    return parameter.form;
  }
  std::string choices;
  for (const std::string & choice : parameter.choices)
  {
    choices += (choices.empty() ? "" : "|") + choice;
  }
  switch (parameter.kind)
  {
    case Parameter::Kind::InputFile:
    case Parameter::Kind::OutputFile:
      return "FILE";
    case Parameter::Kind::Switch:
      return "";
    case Parameter::Kind::Choice:
      return choices;
    case Parameter::Kind::Length:
    case Parameter::Kind::Angle:
    case Parameter::Kind::Degrees:
      return parameter.unit;
    case Parameter::Kind::Bytes:
      return "SIZE";
    case Parameter::Kind::Duration:
      return "TIME";
    case Parameter::Kind::Name:
      return "NAME";
    default:
      return "N";
  }
}

std::string
HelpFor(const std::string & command, const std::string & summary, const Parameters & parameters)
{
  std::string usage = "usage: itk-optics " + command;
  std::string list;
  bool        hasLengths = false;
  for (const Parameter & parameter : parameters)
  {
    const std::string form = parameter.IsPositional() ? "" : FormOf(parameter);
    const std::string shown = parameter.Label() + (parameter.IsPositional() && parameter.mostCount > 1 ? "..." : "") +
                              (form.empty() ? "" : ' ' + form);
    if (parameter.required || parameter.IsPositional())
    {
      usage += parameter.required ? ' ' + shown : " [" + shown + ']';
    }
    list +=
      Wrapped("  " + shown,
              parameter.help + (parameter.defaultValue.empty() ? "" : " Default: " + parameter.defaultValue + '.'));
    hasLengths = hasLengths || parameter.kind == Parameter::Kind::Length;
  }
  return usage + " [options]\n\n" + summary + "\n\n" + list +
         (hasLengths ? "\nA length takes a unit (632.8nm, 6.8um, 1.054m); a bare number has the unit shown.\n" : "");
}
} // namespace itk::optics::cli
