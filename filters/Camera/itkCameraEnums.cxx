// SPDX-License-Identifier: Apache-2.0
#include "itkCameraEnums.h"

#include "Core/detail/EnumNames.h"

namespace itk
{
ITK_OPTICS_NAME_VALUES(CameraEnums::Irradiance, "exact", "classic", "none")
ITK_OPTICS_NAME_VALUES(CameraEnums::PadWith, "zero", "mean", "corner", "edge")
ITK_OPTICS_NAME_VALUES(CameraEnums::Rotation, "bilinear", "nearest")
ITK_OPTICS_NAME_VALUES(CameraEnums::FieldDirection, "right", "down", "left", "up")
ITK_OPTICS_NAME_VALUES(CameraEnums::ColourFilterArray, "none", "rggb", "grbg", "gbrg", "bggr")
ITK_OPTICS_NAME_VALUES(CameraEnums::SensorOutput, "electrons", "raw", "linear", "developed")
} // namespace itk
