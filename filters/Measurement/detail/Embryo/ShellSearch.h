// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsEmbryoShellSearch_h
#define itkOpticsEmbryoShellSearch_h

#include "Measurement/detail/Embryo/ModelFit.h"

#include <optional>

namespace itk::optics::embryo
{
/** A model with just the surfaces that run round a silhouette: none, one, or the two of a shell. */
EmbryoModel
FindShell(Evidence evidence, const Ellipsoid & silhouette);

/** The likeliest surface within `outer` at which the index falls, if there is any. */
std::optional<Ellipsoid>
FindWall(const Evidence & evidence, const Patch & residual, const Ellipsoid & outer);
} // namespace itk::optics::embryo

#endif
