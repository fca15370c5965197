// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsStarSpectra_h
#define itkOpticsStarSpectra_h

#include "Core/detail/FftwSquare.h"
#include "Measurement/detail/DoubleStar/Runs.h"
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

/** The mean power spectrum of a burst, and the asymmetry of its bispectrum. */
struct StarSpectra
{
  /** The host and the frames must outlive it. */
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

  /** Offsets that differ by the side of the transform have the same fringes. Returns the one at which the speckles of
   * so many frames repeat. */
  Point
  Unfolded(Point offset, std::size_t count) const;

  HalfPlane          plane;
  std::size_t        frameCount;
  std::array<int, 2> frameSize;
  Runs               power;

private:
  /** The tapered cutout round a frame's star, of light(x, y). */
  template <typename TLight>
  std::vector<Complex>
  SpectrumOf(Point centre, const TLight & light) const;

  std::vector<Complex>
  SpectrumOf(const StarFrames::Frame & frame) const;

  /** The speckles without the seeing disc, and without the noise beyond the cut-off. */
  StarMap
  SpecklesOf(std::vector<Complex> spectrum) const;

  void
  Accumulate();

  /** Whether most of the fine structure is that of the mean frame. */
  bool
  IsSteady(double cutoff) const;

  const Host &       m_Host;
  const StarFrames & m_Frames;
  FftwSquare         m_Fft;
  double             m_Scale;
  bool               m_SubtractsMean;
  std::vector<float> m_BandPass;
  Runs               m_Skew; ///< the imaginary part of the bispectrum B(u, v), summed over u; photon bias has none
};
} // namespace itk::optics::doublestar

#endif
