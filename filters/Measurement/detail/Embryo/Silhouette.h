// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsEmbryoSilhouette_h
#define itkOpticsEmbryoSilhouette_h

#include "Measurement/detail/Embryo/Ellipsoid.h"
#include "Measurement/detail/PathMap.h"

#include <optional>

namespace itk::optics::embryo
{
/** The greatest object of a frame, with those that nearly touch it. Lengths are micrometres. */
struct Silhouette
{
  Ellipsoid ellipse;         ///< of the same moments
  double    extent{};        ///< the distance of its farthest point from that centre
  double    raggedness{};    ///< the share of it that lies outside the ellipse
  bool      touchesBorder{}; ///< of the frame
  double    othersArea{};    ///< of all other objects, over its own
};

/** Takes off the background, and returns whether it is sure of it. Throws BadFrame as PathBackground does. */
bool
LevelRoundEmbryo(PathMap & path);

/** Of a frame without background. There is none if nothing of a cell's size stands out of the noise. */
std::optional<Silhouette>
FindSilhouette(const PathMap & path);
} // namespace itk::optics::embryo

#endif
