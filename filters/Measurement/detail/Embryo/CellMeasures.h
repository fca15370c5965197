// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsEmbryoCellMeasures_h
#define itkOpticsEmbryoCellMeasures_h

#include "Measurement/detail/Embryo/Census.h"
#include "Measurement/detail/PathMap.h"

namespace itk::optics::embryo
{
/** In micrometres. */
struct CellMeasures
{
  Ellipsoid shape;           ///< as if nothing pressed on it
  double    opticalVolume{}; ///< the integral of its path, less its share of what contacts take
  double    volume{};        ///< if it has the typical index
  bool      isPolarBody{};
};

/** Of a model in micrometres: the cells from the greatest on, and then the polar bodies. */
std::vector<CellMeasures>
MeasureCells(const EmbryoModel & model, const Census & census);

/** The path of such a model in the pixels of a frame. */
std::vector<float>
PathInFrame(const EmbryoModel & model, const PathMap & frame);
} // namespace itk::optics::embryo

#endif
