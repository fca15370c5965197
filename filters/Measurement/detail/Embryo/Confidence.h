// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsEmbryoConfidence_h
#define itkOpticsEmbryoConfidence_h

#include <string>
#include <vector>

namespace itk::optics::embryo
{
/** What speaks for and against a count. */
struct CountDiagnosis
{
  int    cells{};
  double rivalMargin{};  ///< by how much the best model with another count scores worse
  double sizeMargin{};   ///< as in the Census
  double dissent{};      ///< the share of earlier searches that came to another count
  double oddestStep{};   ///< the logarithm of the ratio by which a cell's step differs most from the typical one
  double outlinesLeft{}; ///< the share of the squared outlines that is not explained
  double pathLeft{};     ///< the root mean square of the residual over that of the path
  double rimWidth{};     ///< of the sharpest cell, over its radius
  bool   isHollow{};     ///< the index within the shell is well below that of the medium
  bool   touchesBorder{};
  double othersArea{};

  /** Why the model does not apply. */
  std::vector<std::string>
  Objections() const;

  /** About the share of simulated embryos with such a diagnosis whose count is exact. Zero with an objection. */
  double
  Confidence() const;
};
} // namespace itk::optics::embryo

#endif
