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

/** Whether two names look like those of frames of one series. */
bool
DifferInDigitsAlone(std::string a, std::string b);
} // namespace itk::optics::io

#endif
