// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsExportParameters_h
#define itkOpticsExportParameters_h

#include <map>
#include <string>
#include <vector>

namespace itk::optics::io
{
/** The parameter file of ISET's macros for Zemax and Code V. It looks like MATLAB, but is only parsed: name=value,
 * where a value is a number, first:step:last, a list in brackets, or text in quotes. Names are without case. All throws
 * an Error that names the cause. */
class ExportParameters
{
public:
  explicit ExportParameters(const std::string & text);

  bool
  Has(const std::string & name) const;

  double
  Number(const std::string & name) const;

  /** A range has `count` values if its step is theirs, rounded to a whole number as the macros print it. */
  std::vector<double>
  Numbers(const std::string & name, std::size_t count = 0) const;

  /** The last part of a path of any system, or nothing. */
  std::string
  FileName(const std::string & name) const;

private:
  struct Entry
  {
    std::string value;
    std::size_t line;
  };

  const Entry &
  Find(const std::string & name) const;

  std::map<std::string, Entry> m_Entries;
};
} // namespace itk::optics::io

#endif
