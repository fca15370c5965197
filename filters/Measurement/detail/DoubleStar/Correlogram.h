// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsCorrelogram_h
#define itkOpticsCorrelogram_h

#include "Measurement/detail/DoubleStar/FringeModel.h"

namespace itk::optics::doublestar
{
/** The autocorrelation of what a model leaves unexplained, weighted so that it reads as the visibility of a further
 * fringe. No offset is in the middle. */
StarMap
ResidualVisibility(const Host & host, const PowerSamples & data, const FringeModel & model);

/** That map with its noise, which is greater within the seeing disc. */
struct Correlogram
{
  Correlogram(const Host & host, const PowerSamples & data, const FringeModel & model);

  double
  SignificanceAt(Point offset) const
  {
    return variance.At(offset) > 0 ? visibility.At(offset) / std::sqrt(variance.At(offset)) : 0;
  }

  /** How many times the map scatters by more than its noise at about that separation; 1 if that could be chance. */
  double
  Misfit(double separation) const;

  StarMap visibility;
  StarMap variance;
  double  nominalVariance; ///< as the cost of a fit has it

private:
  double m_Resolution;
};
} // namespace itk::optics::doublestar

#endif
