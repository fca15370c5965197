// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsBursts_h
#define itkOpticsBursts_h

#include "Support/Phases.h"
#include "itkKolmogorovBurstImageFilter.h"

/** Bursts for tests, and measures of a reconstruction. */
namespace itk::optics::test
{
using RealPicture = Image<float, 2>;
using Cube = Image<float, 3>;

constexpr double TestCutoff = 0.35;

RealPicture::Pointer
DrawPicture(int width, int height, const std::function<double(int x, int y)> & formula);

/** Blobs of all sizes on a bright ground, with a contrast of about 15 %. */
RealPicture::Pointer
DrawMottle(int width, int height);

/** At TestCutoff, and without noise. */
KolmogorovBurstImageFilter::Pointer
MakeSimulator(const RealPicture * object, double seeingRatio, unsigned int frames);

Cube::Pointer
Simulate(const RealPicture * object,
         double              seeingRatio,
         unsigned int        frames,
         double              photons = 0,
         unsigned int        seed = 1);

RealPicture::Pointer
FrameOf(const Cube & burst, int frame = 0);

/** What the perfect telescope sees. */
RealPicture::Pointer
PerfectImage(const RealPicture * object);

double
MeanOf(const RealPicture & picture);

/** Of two square pictures, within a region, once the truth has been moved to lie on the result. */
struct Likeness
{
  Likeness(const RealPicture & result, const RealPicture & truth, int margin, double cutoff = TestCutoff);

  double                correlation{};
  double                contrast{};        ///< over the truth's
  double                bandCorrelation{}; ///< of the apodised spectra, from 0.3 to 0.5 of the cut-off
  std::array<double, 2> shift{};
  double                worstStrip{}; ///< the least correlation in a band of 32 rows or columns
};
} // namespace itk::optics::test

#endif
