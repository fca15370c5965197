// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsFileList_h
#define itkOpticsFileList_h

#include <set>
#include <string>
#include <vector>

namespace itk::optics::io
{
/** The .hdr for the .img of a NIfTI pair, so that the two count once; any other path as it is. */
std::string
HeaderOrSelf(const std::string & path);

/** Puts in place of each folder or pattern its images, with the numbers in their names in order, and in place of each
 * list (.txt, .lst or .list) the files on its lines. Those count from the list's folder, or else from the current one.
 */
std::vector<std::string>
ExpandFileLists(const std::vector<std::string> & paths,
                bool                             takesRaw = false,
                std::vector<std::string> *       warnings = nullptr);

/** Absolute, and without ".", ".." or a slash at its end. Links are not followed. */
std::string
Normalized(const std::string & path);

/** Absolute and without links, as far as the path exists. */
std::string
Resolved(const std::string & path);

/** The paths, with and without any FITS unit, and the files in any folders and lists among them, all resolved. What
 * cannot be read has no files. */
std::set<std::string>
ResolvedWithFiles(const std::vector<std::string> & paths, bool takesRaw);

/** With `scenes`, MAT and ENVI files count too. */
bool
IsNamedLikeImage(const std::string & path, bool scenes = false);

/** The files of a folder that are so named or, if there are none, that hold images; sorted. */
std::vector<std::string>
ImagesIn(const std::string & folder, bool scenes = false, bool takesRaw = false);

std::vector<std::string>
FoldersIn(const std::string & folder);

/** As a person would: 9 comes before 10, and case does not count. */
void
SortNames(std::vector<std::string> & names);

/** Sorts the names of a series if they are in the order of a shell's pattern, with 10 before 9, and says whether so. */
bool
UndoShellOrder(std::vector<std::string> & names);

bool
IsNamedLikeList(const std::string & path);

/** The entries of a list with the numbers of their lines: without blank lines, comments and the spaces around. */
std::vector<std::pair<int, std::string>>
EntriesOf(const std::string & text);

/** Where the file is that an entry names, with or without quotes, in a list in `folder`; or nothing. */
std::string
LocateEntry(std::string entry, const std::string & folder);

/** For a warning: "a is left out", or "a and 2 more are left out". There must be one at least. */
std::string
SayLeftOut(const std::vector<std::string> & paths);

/** Whether two names look like those of frames of one series. */
bool
DifferInDigitsAlone(std::string a, std::string b);
} // namespace itk::optics::io

#endif
