// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsFringeSearch_h
#define itkOpticsFringeSearch_h

#include "Measurement/detail/DoubleStar/Correlogram.h"
#include "Measurement/detail/DoubleStar/FringeFit.h"

#include <optional>

namespace itk::optics::doublestar
{
/** Adds fringes to the model of a single star for as long as each explains more than chance or a smear could. */
struct FringeSearch
{
  struct Star
  {
    int    fringe;
    double significance; ///< in standard deviations
    double misfit;       ///< by which its errors are to be widened
  };

  /** `data` must outlive it. */
  FringeSearch(const Host & host, const StarSpectra & spectra, const PowerSamples & data);

  /** The visibility of a further companion at that separation that would be found about half of the time. */
  double
  LeastVisibility(double separation) const;

  /** How far a slope of 1 a pixel in the logarithm of the autocorrelation's envelope pulls a peak that is fitted. It is
   * about the square of a speckle's radius. */
  double
  PullOfSlope() const;

  FringeFit            round;   ///< of a single star without a smear
  FringeFit            smeared; ///< of a single star with one
  FringeFit            fit;
  std::vector<Star>    stars;       ///< the fringes that are companions, the strongest first
  std::optional<Point> unconfirmed; ///< a fringe that is stronger than those, but which the bispectrum does not show
  bool fringesChange{};             ///< whether some runs of frames lack most of the strongest fringe, or alone have it

private:
  void
  ChooseStars(const StarSpectra & spectra, const std::vector<double> & significances);

  const PowerSamples & m_Data;
  Correlogram          m_Residual; ///< of the fit
};
} // namespace itk::optics::doublestar

#endif
