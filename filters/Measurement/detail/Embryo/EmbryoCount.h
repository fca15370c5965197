// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsEmbryoCount_h
#define itkOpticsEmbryoCount_h

#include "Measurement/detail/Embryo/CellMeasures.h"
#include "Measurement/detail/Embryo/Confidence.h"

#include <cmath>
#include <optional>

namespace itk::optics::embryo
{
/** What one frame holds. Lengths and paths are micrometres, and places count from the centre of the first pixel. */
struct EmbryoCount
{
  EmbryoModel                   model;
  std::vector<CellMeasures>     bodies;          ///< the cells from the greatest on, and then the polar bodies
  std::optional<CountDiagnosis> diagnosis;       ///< none if the frame is empty
  double                        residual{};      ///< its root mean square within the embryo, or in an empty frame
  double                        dicAngle{ NAN }; ///< as in the DicGuide, if that was of use

  int
  Cells() const
  {
    return diagnosis ? diagnosis->cells : 0;
  }
};

/** Of a frame without background. `dic` may be null. `modelPath` gets the path of the model in each pixel. */
EmbryoCount
CountCells(const PathMap & path, const PathMap * dic, std::vector<float> & modelPath);
} // namespace itk::optics::embryo

#endif
