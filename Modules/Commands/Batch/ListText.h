// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsListText_h
#define itkOpticsListText_h

#include <optional>
#include <string>
#include <vector>

namespace itk::optics::cli
{
/** The text of a list, which may come through a pipe; nothing for a file that is no text, or an image's header. */
std::optional<std::string>
TextOfList(const std::string & path, bool takesRaw);

/** Between spaces, commas or semicolons, with quotes around any that hold those. */
std::vector<std::string>
NamesOnLine(const std::string & line);

/** A line as one name or pattern: without a spreadsheet's empty cells and quotes, and with slashes for backslashes. */
std::string
BareLine(std::string line);
} // namespace itk::optics::cli

#endif
