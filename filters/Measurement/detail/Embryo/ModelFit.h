// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsEmbryoModelFit_h
#define itkOpticsEmbryoModelFit_h

#include "Measurement/detail/Embryo/ModelPath.h"

namespace itk::optics::embryo
{
/** What a model is compared with. */
struct Evidence
{
  Patch  outlines;      ///< of the path
  Patch  known;         ///< 1 where they are, and else 0
  double bulk{};        ///< as Outlines takes it
  double variance{ 1 }; ///< the sum of squares that counts as one

  Patch
  Residual(const Patch & path) const;

  Patch
  Residual(const EmbryoModel & model) const
  {
    return Residual(ModelPath(model).Sum(model, outlines.box));
  }
};

/** Adjusts the `loose` bodies and their contacts by Levenberg and Marquardt's method. Returns the misfit: the squared
 * residual over the variance, plus the squares of how unusual each body is for a cell. */
double
FitBodies(const Evidence & evidence, EmbryoModel & model, const std::vector<int> & loose, int iterations);

double
FitAllBodies(const Evidence & evidence, EmbryoModel & model, int iterations);
} // namespace itk::optics::embryo

#endif
