// SPDX-License-Identifier: Apache-2.0
#include "itkOpticsTable.h"

#include "Core/detail/Error.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace itk
{
OpticsTable::OpticsTable(std::vector<std::string> names)
  : m_Names(std::move(names))
  , m_Columns(m_Names.size())
{}

const std::vector<double> &
OpticsTable::GetColumn(const std::string & name) const
{
  const auto found = std::find(m_Names.begin(), m_Names.end(), name);
  if (found == m_Names.end())
  {
    throw optics::UsageError("the table has no column " + name);
  }
  return m_Columns[found - m_Names.begin()];
}

void
OpticsTable::AddRow(const std::vector<double> & values)
{
  if (values.size() != m_Columns.size())
  {
    throw optics::UsageError(optics::Text("a row has ", m_Columns.size(), " numbers, not ", values.size()));
  }
  for (std::size_t column = 0; column < values.size(); ++column)
  {
    m_Columns[column].push_back(values[column]);
  }
}

std::ostream &
operator<<(std::ostream & out, const OpticsTable & table)
{
  constexpr int                            digits = 9;
  std::vector<const std::vector<double> *> columns;
  for (const std::string & name : table.GetColumnNames())
  {
    out << (columns.empty() ? "" : ",") << name;
    columns.push_back(&table.GetColumn(name));
  }
  out << '\n';
  std::array<char, 32> number{};
  for (std::size_t row = 0; row < table.GetNumberOfRows(); ++row)
  {
    std::string line;
    for (const auto * column : columns)
    {
      if (const double value = (*column)[row]; !std::isnan(value))
      {
        line.append(number.begin(),
                    std::to_chars(number.begin(), number.end(), value, std::chars_format::general, digits).ptr);
      }
      line += column == columns.back() ? '\n' : ',';
    }
    out << line;
  }
  return out;
}
} // namespace itk
