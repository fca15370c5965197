// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsLensResponse_h
#define itkOpticsLensResponse_h

#include "Camera/detail/TransferMaker.h"

#include <deque>

namespace itk::optics
{
/** A square of samples of a PSF, with the chief ray at sample side / 2. */
struct PsfGrid
{
  static constexpr int MostSide = 2048;

  /** At least so wide, and so fine unless that takes more than MostSide samples. */
  PsfGrid(double width, double wantedSpacing);

  FrequencyGrid
  Frequencies() const
  {
    return { { side, side }, { spacing, spacing } };
  }

  int    side;
  double spacing;
};

/** What a lens makes of one point: a weighted mean of blurs, each of one wavelength. */
struct LensResponse
{
  struct Term
  {
    double                   weight;
    double                   wavelength;
    std::optional<LensPupil> pupil; ///< without colour
    BlurModel                further;
    double                   perfectPeak; ///< of a PSF with a sum of 1, per square millimetre; NaN if it is not known

    /** Up to the cut-off. Throws an Error if that would take too long. */
    std::optional<PupilPlan>
    Plan() const
    {
      return pupil ? std::optional(PupilPlan(*pupil, { wavelength }, 1 / (wavelength * pupil->fNumber))) : std::nullopt;
    }
  };

  /** That of a pupil without aberrations. */
  static double
  PerfectPeak(double wavelength, double fNumber, double openShare);

  /** The frequency beyond which nothing, or next to nothing, is left. */
  double
  Cutoff() const;

  /** Of a square that holds all but the faintest light. */
  double
  Width() const;

  /** At least `width` wide. */
  PsfGrid
  Grid(double width = 0) const
  {
    return { std::max(Width(), width), 0.25 / Cutoff() };
  }

  std::vector<Term> terms;
};

/** Samples the OTFs of responses on the host, in the calling thread. It is the OTF that the camera filters apply. */
class ResponseSampler
{
public:
  explicit ResponseSampler(std::mutex & fftwLock);

  /** As [row][kx], with kx up to half the length. */
  std::vector<Complex>
  Otf(const LensResponse & response, const FrequencyGrid & grid);

  /** From an OTF on the grid's own frequencies. The sum is 1. */
  std::vector<float>
  Psf(std::vector<Complex> otf, const PsfGrid & grid) const;

private:
  DataManager                m_Data;
  KernelCache<CameraKernels> m_Kernels;
  std::deque<TransferMaker>  m_Makers; ///< one for each term
};
} // namespace itk::optics

#endif
