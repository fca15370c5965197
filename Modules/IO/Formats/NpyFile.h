// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsNpyFile_h
#define itkOpticsNpyFile_h

#include "Core/detail/Plane.h"

#include <string>
#include <vector>

namespace itk::optics::io
{
/** Writes NumPy's format 1.0. The last side of `shape` is the width. */
void
WriteNpy(const std::string & path, const std::vector<std::size_t> & shape, PixelType type, const void * pixels);
} // namespace itk::optics::io

#endif
