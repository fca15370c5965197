// SPDX-License-Identifier: Apache-2.0
#include "IO/Optics/ExportParameters.h"

#include "Core/detail/Error.h"
#include "IO/Support/NumberText.h"
#include "IO/Support/TextFile.h"
#include "itksys/SystemTools.hxx"

#include <algorithm>

namespace itk::optics::io
{
namespace
{
/** The parts of a line between semicolons and before a comment, outside quotes and brackets. */
std::vector<std::string>
StatementsOf(const std::string & line)
{
  std::vector<std::string> statements(1);
  char                     closer = 0;
  for (const char letter : line)
  {
    if (closer == 0 && (letter == '%' || letter == '#' || letter == '!' || letter == '\x1a'))
    {
      break;
    }
    if (closer == 0 && letter == ';')
    {
      statements.emplace_back();
      continue;
    }
    statements.back() += letter;
    if (closer != 0)
    {
      closer = letter == closer ? '\0' : closer;
    }
    else if (letter == '\'' || letter == '"' || letter == '[')
    {
      closer = letter == '[' ? ']' : letter;
    }
  }
  return statements;
}
} // namespace

ExportParameters::ExportParameters(const std::string & text)
{
  const std::vector<std::string> lines = LinesOf(text);
  for (std::size_t line = 0; line < lines.size(); ++line)
  {
    for (const std::string & statement : StatementsOf(lines[line]))
    {
      const std::size_t equals = statement.find('=');
      const std::string name = itksys::SystemTools::LowerCase(Trimmed(statement.substr(0, equals)));
      if (equals != std::string::npos &&
          name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == std::string::npos)
      {
        m_Entries[name] = { Trimmed(statement.substr(equals + 1)), line + 1 };
      }
      else if (!name.empty())
      {
        throw Error(Text("line ",
                         line + 1,
                         " has ",
                         Quoted(Trimmed(statement)),
                         ", which is not name=value as in the parameter file of a lens"));
      }
    }
  }
  if (m_Entries.empty())
  {
    throw Error("it is empty");
  }
}

bool
ExportParameters::Has(const std::string & name) const
{
  return m_Entries.count(itksys::SystemTools::LowerCase(name)) > 0;
}

const ExportParameters::Entry &
ExportParameters::Find(const std::string & name) const
{
  if (!Has(name))
  {
    throw Error("it does not set " + name);
  }
  return m_Entries.at(itksys::SystemTools::LowerCase(name));
}

std::vector<double>
ExportParameters::Numbers(const std::string & name, std::size_t count) const
{
  const Entry & entry = Find(name);
  std::string   value = entry.value;
  const bool isList = value.size() > 1 &&
                      ((value.front() == '[' && value.back() == ']') || (value.front() == '(' && value.back() == ')'));
  value = isList ? value.substr(1, value.size() - 2) : value;
  const Error wrong(Text("line ",
                         entry.line,
                         " sets ",
                         name,
                         " to ",
                         Quoted(entry.value),
                         ", which is not a number, a list or first:step:last"));
  if (isList && value.find(':') == std::string::npos)
  {
    if (!IsRowOfNumbers(value))
    {
      throw Error(wrong);
    }
    // In brackets a comma parts values, as in MATLAB.
    std::replace(value.begin(), value.end(), ',', ' ');
    return ParseRows({ value }).values;
  }
  std::vector<double> parts;
  std::istringstream  stream(value + ':');
  for (std::string part; std::getline(stream, part, ':');)
  {
    const auto number = ToNumber(part);
    if (!number || parts.size() == 3)
    {
      throw Error(wrong);
    }
    parts.push_back(*number);
  }
  if (const double exact = (parts.back() - parts.front()) / (static_cast<double>(count) - 1);
      parts.size() == 3 && count > 1 && parts[1] == std::round(parts[1]) && std::abs(exact - parts[1]) <= 0.5)
  {
    parts[1] = exact;
  }
  return Stepping(parts.front(), parts.size() == 3 ? parts[1] : 1, parts.back());
}

double
ExportParameters::Number(const std::string & name) const
{
  const std::vector<double> numbers = Numbers(name);
  if (numbers.size() != 1)
  {
    throw Error(Text("line ", Find(name).line, " gives ", name, ' ', numbers.size(), " values in place of one"));
  }
  return numbers[0];
}

std::string
ExportParameters::FileName(const std::string & name) const
{
  std::string path = Has(name) ? Find(name).value : "";
  if (path.size() > 1 && (path.front() == '\'' || path.front() == '"') && path.back() == path.front())
  {
    path = path.substr(1, path.size() - 2);
  }
  for (std::size_t twice = path.find("''"); twice != std::string::npos; twice = path.find("''", twice + 1))
  {
    path.erase(twice, 1);
  }
  return Trimmed(path.substr(path.find_last_of("\\/") + 1));
}
} // namespace itk::optics::io
