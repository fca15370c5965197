// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsPowerSamples_h
#define itkOpticsPowerSamples_h

#include "Measurement/detail/DoubleStar/StarSpectra.h"

namespace itk::optics::doublestar
{
/** What the telescope passes. */
struct Aperture
{
  double cutoff{}; ///< in cycles a pixel
  double obstruction{};
};

/** The bins of a power spectrum that are fitted: those beyond the seeing disc's, and off the axes. */
struct PowerSamples
{
  /** The speckles' power, over the perfect telescope's transfer function, is linear in its logarithm between so many
   * radii. */
  static constexpr int Knots = 14;

  /** A frequency within the cut-off. Several fall on one bin if the frames are undersampled. */
  struct Wave
  {
    Point  frequency;
    double transfer; ///< the perfect telescope's
    double pixel;    ///< the logarithm of the power that square pixels keep
    int    knot;
    double beyondKnot;
  };

  struct Sample
  {
    int                   bin;
    double                radius; ///< as a share of the cut-off
    double                power;
    std::array<double, 2> banding; ///< how much noise of whole rows, and of whole columns, leaks to here
    std::size_t           firstWave;
    std::size_t           endWave;
    double                reference{ 1 }; ///< a reference star's power over its own smooth fit
  };

  PowerSamples(const StarSpectra & spectra, const Aperture & optics, double seeingWidth);

  /** The mean power between two radii, less that of the outermost tenth of the samples, and its error. */
  std::array<double, 2>
  ExcessWithin(double inner, double outer) const;

  Aperture                        aperture;
  HalfPlane                       plane;
  double                          weight;  ///< about the inverse relative variance of a sample, had it no neighbours
  double                          floor{}; ///< the mean power of the outermost tenth
  std::vector<Sample>             samples; ///< by radius
  std::vector<Wave>               waves;
  std::vector<std::vector<float>> deviations;          ///< of the power; see Runs
  std::vector<std::vector<float>> referenceDeviations; ///< as shares of its power
};
} // namespace itk::optics::doublestar

#endif
