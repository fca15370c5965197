// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsIsetScene_h
#define itkOpticsIsetScene_h

#include "IO/Formats/MatFile.h"
#include "IO/Image/Raster.h"

namespace itk::optics::io
{
/** A scene or an optical image in one of ISET's three layouts, if the file has one. */
std::optional<Raster>
ReadIsetScene(const MatFile & file);

/** The field of view, the distance and the pitch that ISET keeps in variables of their own. */
void
NoteIsetGeometry(const MatFile & file, Raster & raster);
} // namespace itk::optics::io

#endif
