// SPDX-License-Identifier: Apache-2.0
#include "itkSimulationEnums.h"

#include "Core/detail/EnumNames.h"

namespace itk
{
ITK_OPTICS_NAME_VALUES(SimulationEnums::Pattern, "chart", "points", "edge")
ITK_OPTICS_NAME_VALUES(SimulationEnums::Illuminant, "d65", "equal-energy", "equal-photons")
ITK_OPTICS_NAME_VALUES(SimulationEnums::Sky, "granulation", "star", "double-star", "sunspot")
} // namespace itk
