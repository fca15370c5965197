// SPDX-License-Identifier: Apache-2.0
#include "itkWorkflowEnums.h"

#include "Core/detail/EnumNames.h"

namespace itk
{
ITK_OPTICS_NAME_VALUES(WorkflowEnums::Quantity,
                       "unchanged",
                       "amplitude",
                       "intensity",
                       "wrapped",
                       "field",
                       "unwrapped",
                       "opd",
                       "thickness",
                       "spectral",
                       "xyz",
                       "srgb",
                       "electrons",
                       "raw",
                       "developed")
ITK_OPTICS_NAME_VALUES(WorkflowEnums::Flattening, "none", "offset", "tilt", "curvature")
ITK_OPTICS_NAME_VALUES(WorkflowEnums::Sampling, "full", "native")
ITK_OPTICS_NAME_VALUES(WorkflowEnums::Unwrapping, "lp", "least-squares")
ITK_OPTICS_NAME_VALUES(WorkflowEnums::LensModel, "diffraction", "psf", "raytrace", "none")
ITK_OPTICS_NAME_VALUES(WorkflowEnums::Restoration, "bispectrum", "shift-and-add")
ITK_OPTICS_NAME_VALUES(WorkflowEnums::Alignment, "tiles", "frames", "none")
ITK_OPTICS_NAME_VALUES(WorkflowEnums::Steadying, "destretch", "rigid", "none")
} // namespace itk
