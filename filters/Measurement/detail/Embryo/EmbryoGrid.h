// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsEmbryoGrid_h
#define itkOpticsEmbryoGrid_h

#include "Measurement/detail/Embryo/ModelFit.h"
#include "Measurement/detail/PathMap.h"

namespace itk::optics::embryo
{
/** Square pixels on which a frame is looked at. Lengths are micrometres. */
struct Grid
{
  std::array<double, 2> origin{}; ///< from the centre of the frame's first pixel
  double                pitch{};
  Box                   box;

  /** Means under a Gaussian of so many of its pixels. NaN where the frame has no data. */
  Patch
  Sample(const PathMap & frame, double sigma = 0.5) const;
};

/** The mean of a b over the finite pixels inside an ellipse, or else well outside it. */
double
MeanProduct(const Patch & a, const Patch & b, const Ellipsoid & bounds, bool isInside);

/** What a filter has made, with NaN where it is not valid. */
Patch
WithoutBorder(Patch filtered);

/** Of a path that is measured in the grid's pixels. */
Evidence
EvidenceOf(const Patch & path, double bulk);
} // namespace itk::optics::embryo

#endif
