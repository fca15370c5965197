// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsLayoutWriters_h
#define itkOpticsLayoutWriters_h

#include "IO/Image/FileLayout.h"
#include "IO/Image/SceneNotes.h"
#include "itkImageBase.h"
#include "itkImageIOBase.h"

/** Writes float pixels in the layouts that ITK's writers cannot make. */
namespace itk::optics::io
{
/** Under the header of the NIfTI file that they came from, so that both of its affines and their codes survive. A
 * comment goes into an extension. */
void
WriteNiftiLike(const std::string & path,
               const std::string & header,
               const void *        pixels,
               std::size_t         bytes,
               std::string         comment);

/** The header that ITK would write. It leaves a file of one voxel, and `io` describing that. */
std::string
NiftiHeaderOf(ImageIOBase & io);

/** Sets the description of a file's first page. */
void
DescribeTiff(const std::string & path, const std::string & description);

/** As ISET's multispectral scenes: photons, wave, fov and dist. Without wavelengths the pixels are named data. */
void
WriteIsetCube(const std::string & path, const ImageBase<3> & grid, const float * pixels);

/** `io` describes the pixels. Unlike ITK's writer, this one may run on several threads, and can end in a list axis. */
void
WriteNrrd(const std::string & path, const ImageIOBase & io, bool endsInList, const Notes & notes, const void * pixels);
} // namespace itk::optics::io

#endif
