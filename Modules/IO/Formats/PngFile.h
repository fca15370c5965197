// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsPngFile_h
#define itkOpticsPngFile_h

#include "itkImageBase.h"

#include <cstdint>
#include <string>

namespace itk::optics::io
{
/** Writes the first slice of `grid`, with its spacing: one byte to a pixel, or three for RGB. */
void
WritePng(const std::string & path, const ImageBase<3> & grid, int channels, const std::uint8_t * pixels);
} // namespace itk::optics::io

#endif
