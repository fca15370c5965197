// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsEmbryoCensus_h
#define itkOpticsEmbryoCensus_h

#include "Measurement/detail/Embryo/EmbryoModel.h"

namespace itk::optics::embryo
{
/** Which of a model's bodies are what. Those in no list are the shell and fragments. */
struct Census
{
  std::vector<int> cells;
  std::vector<int> polarBodies;

  /** Nuclei, bulges and the like, each with the cell that it belongs to. */
  std::vector<std::pair<int, int>> parts;

  double step{}; ///< of the index in a typical cell

  /** How near a body's size came to being judged the other way, as the logarithm of a ratio of radii. */
  double sizeMargin{ 1 };
};

Census
TakeCensus(const EmbryoModel & model, double embryoRadius);
} // namespace itk::optics::embryo

#endif
