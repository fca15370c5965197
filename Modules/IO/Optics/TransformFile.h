// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsTransformFile_h
#define itkOpticsTransformFile_h

#include "IO/Support/PendingFile.h"
#include "itkCameraAlignment.h"

namespace itk::optics::io
{
/** The linear transforms of an ITK transform file: text, MATLAB or HDF5, by its content. A composite is one transform.
 * Of a 3D transform, as 3D Slicer saves, it takes what happens in the plane z = 0.
 * Throws an Error that names the file and the cause. */
std::vector<CameraAlignment>
ReadTransforms(const std::string & path);

/** Throws unless `path` ends in .tfm or .txt. */
void
RequireTransformName(const std::string & path);

/** Writes ITK's text format. Each matrix holds the rows of an AffineTransform's matrix and offset. */
void
WriteTransforms(PendingFile & file, const std::vector<CameraAlignment::MatrixType> & matricesInSpace);
} // namespace itk::optics::io

#endif
