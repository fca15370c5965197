// SPDX-License-Identifier: Apache-2.0
#include "Measurement/detail/Embryo/Confidence.h"

#include <algorithm>
#include <cmath>

namespace itk::optics::embryo
{
std::vector<std::string>
CountDiagnosis::Objections() const
{
  std::vector<std::string> objections;
  if (touchesBorder)
  {
    objections.emplace_back("the embryo is cut by the border of the image");
  }
  if (othersArea > 0.25)
  {
    objections.emplace_back("there are other objects beside the one that is counted; crop the image to one embryo");
  }
  if (cells > 32)
  {
    objections.emplace_back("more than 32 cells cannot be told apart");
  }
  if (isHollow || rimWidth > 0.25 || pathLeft > 0.2 || outlinesLeft > 0.7)
  {
    objections.emplace_back("ellipsoids do not explain the image; it may be too noisy, or show a compacted embryo, a "
                            "blastocyst or no embryo");
  }
  return objections;
}

double
CountDiagnosis::Confidence() const
{
  // A logistic regression over 400 simulated embryos, which is why it stops short of certainty.
  const double logOdds = 3.4 + 0.48 * std::log(std::clamp(rivalMargin, 2.0, 1000.0)) +
                         13.5 * std::min(sizeMargin, 0.15) - 2.2 * dissent - 7.5 * std::min(oddestStep, 0.6) -
                         6 * outlinesLeft - 25 * pathLeft;
  return Objections().empty() && std::isfinite(logOdds) ? std::min(1 / (1 + std::exp(-logOdds)), 0.99) : 0;
}
} // namespace itk::optics::embryo
