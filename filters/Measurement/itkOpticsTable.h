// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsResultTable_h
#define itkOpticsResultTable_h

#include <iosfwd>
#include <string>
#include <vector>

namespace itk
{
/** \class OpticsTable
 * \brief Rows of numbers under names that end in their units. A number that is not known is NaN.
 * \ingroup Optics
 */
class OpticsTable
{
public:
  explicit OpticsTable(std::vector<std::string> names = {});

  const std::vector<std::string> &
  GetColumnNames() const
  {
    return m_Names;
  }

  std::size_t
  GetNumberOfRows() const
  {
    return m_Columns.empty() ? 0 : m_Columns.front().size();
  }

  /** Throws if there is no such column. */
  const std::vector<double> &
  GetColumn(const std::string & name) const;

  /** Takes a number for each column. */
  void
  AddRow(const std::vector<double> & values);

private:
  std::vector<std::string>         m_Names;
  std::vector<std::vector<double>> m_Columns;
};

/** Writes it as CSV, in any locale with a decimal point, and with an empty field for NaN. */
std::ostream &
operator<<(std::ostream & out, const OpticsTable & table);
} // namespace itk

#endif
