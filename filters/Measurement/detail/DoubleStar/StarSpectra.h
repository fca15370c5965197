// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsStarSpectra_h
#define itkOpticsStarSpectra_h

#include "Measurement/detail/DoubleStar/SeeingDisc.h"
#include "Speckle/detail/Tiles.h"

namespace itk::optics::doublestar
{
/** The part of a frame's rows or columns that is transformed: all, or those round the star. Its ends are tapered. */
struct Cutout
{
  Cutout(int side, int frameSize, double centre);

  double
  Weight(double place) const;

  int length;
  int first;
};

/** Sums over runs of consecutive frames. How the runs differ gives every error, whatever its cause. */
struct Runs
{
  std::vector<std::vector<float>> sums;
  std::vector<double>             shares; ///< of all frames

  /** Of all runs, and of each what it has beyond its share of that. */
  std::vector<float>
  Total() const;

  std::vector<std::vector<float>>
  Deviations() const;
};

/** The variance of a weighted sum over the total, from such deviations. */
double
VarianceOf(const std::vector<std::vector<float>> & deviations, const std::vector<double> & weights);

/** The mean power spectrum of a burst, and the asymmetry of its bispectrum. */
struct StarSpectra
{
  StarSpectra(const Host & host, const StarFrames & frames, const SeeingDisc & disc, int side, double cutoff);

  /** In cycles a pixel. */
  Point
  FrequencyOf(int bin) const
  {
    const Place place = plane.FrequencyOf(bin);
    return Point(place.x, place.y) / static_cast<double>(plane.side);
  }

  /** By how many standard deviations the fainter star lies at `offset` from the brighter one, rather than opposite. */
  double
  Asymmetry(Point offset) const;

  HalfPlane          plane;
  std::size_t        frameCount;
  std::array<int, 2> frameSize;
  Runs               power;

private:
  /** The imaginary part of the bispectrum B(u, v), summed over the speckles' u. Photon bias has no such part. */
  Runs m_Skew;
};
} // namespace itk::optics::doublestar

#endif
