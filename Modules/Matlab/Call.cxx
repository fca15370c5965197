// SPDX-License-Identifier: Apache-2.0
#include "Matlab/Call.h"

#include "itksys/SystemTools.hxx"

namespace itk::optics::matlab
{
namespace
{
std::string
KeyOf(const std::string & name)
{
  return itksys::SystemTools::LowerCase(name);
}
} // namespace

Call::Call(const std::vector<std::string> & positionals, const std::vector<const mxArray *> & arguments)
{
  for (std::size_t i = 0; i < arguments.size(); ++i)
  {
    const bool        isNamed = i >= positionals.size();
    const std::string name = isNamed ? ToText(arguments[i], Text("argument ", i + 2, ", a name,")) : positionals[i];
    if (isNamed && ++i == arguments.size())
    {
      throw UsageError(name + " has no value");
    }
    if (!mxIsEmpty(arguments[i]) && !m_Arguments.try_emplace(KeyOf(name), Argument{ name, arguments[i] }).second)
    {
      throw UsageError(name + " is given twice");
    }
  }
}

bool
Call::Has(const std::string & name) const
{
  return m_Arguments.count(KeyOf(name)) > 0;
}

const mxArray *
Call::Take(const std::string & name)
{
  if (!Has(name))
  {
    throw UsageError(name + " is missing");
  }
  Argument & argument = m_Arguments.at(KeyOf(name));
  argument.isTaken = true;
  return argument.value;
}

std::vector<double>
Call::TakeNumbers(const std::string & name, std::size_t least, std::size_t most)
{
  std::vector<double> numbers = ToNumbers(Take(name), name);
  if (numbers.size() < least || numbers.size() > most)
  {
    throw UsageError(
      Text(name, " has ", numbers.size(), " numbers, but needs ", least, most > least ? Text(" to ", most) : ""));
  }
  return numbers;
}

std::size_t
Call::TakeChoice(const std::string & name, const std::vector<std::string> & words)
{
  const std::string word = Has(name) ? KeyOf(ToText(Take(name), name)) : words.front();
  std::string       listing;
  for (std::size_t i = 0; i < words.size(); ++i)
  {
    if (words[i] == word)
    {
      return i;
    }
    listing += (i > 0 ? ", " : "") + words[i];
  }
  throw UsageError(name + " is one of " + listing + ", not '" + word + "'");
}

void
Call::RequireAllTaken() const
{
  for (const auto & [key, argument] : m_Arguments)
  {
    if (!argument.isTaken)
    {
      throw UsageError("'" + argument.name + "' is unknown, or does not go with the other arguments");
    }
  }
}
} // namespace itk::optics::matlab
