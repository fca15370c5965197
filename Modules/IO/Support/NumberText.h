// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsNumberText_h
#define itkOpticsNumberText_h

#include <optional>
#include <string>
#include <vector>

/** Numbers as optical design programs and spreadsheets write them. */
namespace itk::optics::io
{
/** A finite number, with a point or a comma for decimals, and nothing else but spaces. */
std::optional<double>
ToNumber(std::string text);

std::vector<std::string>
LinesOf(const std::string & text);

/** The start of some text, in quotes and fit for a message. */
std::string
Quoted(const std::string & text);

std::vector<double>
Scaled(std::vector<double> values, double factor);

/** From millimetres, and rounded so that 550 stays 550. */
std::vector<double>
InNanometres(std::vector<double> wavelengths);

/** The values from `first` to `last`, as MATLAB's first:step:last. Throws if there are none, or over 100000. */
std::vector<double>
Stepping(double first, double step, double last);

struct NumberRows
{
  std::vector<double>      values;
  std::vector<std::size_t> lengths; ///< of each row
  std::vector<std::size_t> lines;   ///< the number of each row's line, from 1

  /** Throws an Error that names the first row whose length is another. */
  void
  RequireColumns(std::size_t columns) const;
};

/** The numbers in the lines from `first` on, between blanks, semicolons or commas. A comma between digits is a decimal
 * mark unless the table has points, or shows otherwise. Empty lines and comments after % or # are passed over; anything
 * else is an Error that names its line. */
NumberRows
ParseRows(const std::vector<std::string> & lines, std::size_t first = 0);

/** Whether a line holds nothing but numbers, and some. */
bool
IsRowOfNumbers(const std::string & line);
} // namespace itk::optics::io

#endif
