// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsFilePattern_h
#define itkOpticsFilePattern_h

#include <string>
#include <vector>

/** A shell's patterns: *, ?, [abc] and {a,b}. */
namespace itk::optics::io
{
bool
IsPattern(const std::string & text);

/** The pattern as seen from `folder`, whose name is taken literally. */
std::string
PatternIn(const std::string & folder, const std::string & pattern);

/** Sorted as SortNames does. */
std::vector<std::string>
Match(const std::string & pattern);

/** For a pattern with braces: the sets of files that differ only in what the braces list, each in that order. A set
 * is there, whole, if any of its files is. Nothing for other patterns. */
std::vector<std::vector<std::string>>
MatchSets(const std::string & pattern);
} // namespace itk::optics::io

#endif
