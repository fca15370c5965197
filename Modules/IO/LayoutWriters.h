// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsLayoutWriters_h
#define itkOpticsLayoutWriters_h

#include "IO/FileLayout.h"
#include "itkImageIOBase.h"

/** Writes float pixels in the layouts that ITK's writers cannot make. */
namespace itk::optics::io
{
/** Under the header of the NIfTI file that they came from, so that both of its affines and their codes survive. */
void
WriteNiftiLike(const std::string & path, const std::string & header, const void * pixels, std::size_t bytes);

/** `io` describes the pixels, with the list as its last axis. */
void
WriteNrrdList(const std::string & path, const ImageIOBase & io, const void * pixels);
} // namespace itk::optics::io

#endif
