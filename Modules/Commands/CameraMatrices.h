// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsCameraMatrices_h
#define itkOpticsCameraMatrices_h

#include "Commands/Invocation.h"
#include "itkCameraAlignment.h"

/** How `quadrature` comes by its cameras' matrices. */
namespace itk::optics::cli
{
template <typename TValue>
using PerCamera = std::array<TValue, CameraCount>;

Parameters
CameraMatrixParameters();

/** Takes the matrices from the numbers, the files or the calibration images that the options give, reports them and
 * saves them. `mixed` gives the frames' size and their places in space. */
PerCamera<CameraAlignment::MatrixType>
ResolveCameraMatrices(Invocation & invocation, const std::vector<io::LoadedImage> & mixed);
} // namespace itk::optics::cli

#endif
