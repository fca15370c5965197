// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsScanner_h
#define itkOpticsScanner_h

#include "Core/detail/ScanNotes.h"
#include "IO/Image/Raster.h"

/** The files of scanners. Of all that they say, only the grid, the echoes and the maker are taken. */
namespace itk::optics::io
{
/** Whether a file has DICOM's magic. It may have a part in brackets behind its name. */
bool
IsDicom(const std::string & name);

/** One series from its files, in any order, as volumes by echo and then by time. A part in brackets behind the first
 * name, as in a.dcm[3], [phase] or [3,phase], picks a series by its number, and a component. */
Raster
OpenDicom(const std::vector<std::string> & names);

/** Where BIDS has the sidecar of a NIfTI file. Empty for another name. */
std::string
SidecarOf(const std::string & path);

/** Takes the notes of that sidecar, if there is one. One that cannot be read is a warning. */
void
ReadSidecar(const std::string & path, Raster & raster);

/** The note ComponentKey for the values of DICOM's image type; empty if they do not tell. */
std::string
ComponentOf(const std::vector<std::string> & imageType);
} // namespace itk::optics::io

#endif
