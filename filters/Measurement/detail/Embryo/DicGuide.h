// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsEmbryoDicGuide_h
#define itkOpticsEmbryoDicGuide_h

#include "Measurement/detail/Embryo/Ellipsoid.h"

#include <optional>

namespace itk::optics::embryo
{
/** What a DIC image adds to the outlines of a path. It shows their slope along its shear. */
struct DicGuide
{
  double angle{};    ///< of the direction in which the path rises where the image is bright
  Patch  correction; ///< makes the outlines least noisy, as far as the two images agree
  Patch  hints;      ///< what they would change by beyond that, if the DIC image were trusted fully
};

/** The embryo lies within `bounds`. There is none if the images show different things. */
std::optional<DicGuide>
GuideFrom(const Patch & dic, const Patch & path, const Ellipsoid & bounds);
} // namespace itk::optics::embryo

#endif
