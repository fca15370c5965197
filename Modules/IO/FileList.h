// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsFileList_h
#define itkOpticsFileList_h

#include <string>
#include <vector>

namespace itk::optics::io
{
/** Puts in place of each folder its images, with the numbers in their names in order, and in place of each list (.txt,
 * .lst or .list) the files on its lines. Those count from the list's folder, or else from the current one. */
std::vector<std::string>
ExpandFileLists(const std::vector<std::string> & paths);

/** With `scenes`, MAT and ENVI files count too. */
bool
IsNamedLikeImage(const std::string & path, bool scenes = false);

/** The files of a folder that are so named, sorted. */
std::vector<std::string>
ImagesIn(const std::string & folder, bool scenes = false);

std::vector<std::string>
FoldersIn(const std::string & folder);

/** With the numbers in the names in order, so that 9 comes before 10. */
void
SortNames(std::vector<std::string> & names);

bool
IsNamedLikeList(const std::string & path);

/** The entries of a list with the numbers of their lines: without blank lines, comments and the spaces around. */
std::vector<std::pair<int, std::string>>
EntriesOf(const std::string & text);

/** Where the file is that an entry names, with or without quotes, in a list in `folder`; or nothing. */
std::string
LocateEntry(std::string entry, const std::string & folder);

/** Whether two names look like those of frames of one series. */
bool
DifferInDigitsAlone(std::string a, std::string b);
} // namespace itk::optics::io

#endif
