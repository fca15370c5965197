// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsSidebandSearch_h
#define itkOpticsSidebandSearch_h

#include "Holography/detail/SidebandSteps.h"

#include <optional>
#include <vector>

namespace itk::optics
{
/** The power spectrum of a frame, in cells. */
struct CoarseSpectrum
{
  static constexpr int MostCells = 128;

  std::array<int, 2>        size; ///< in bins
  std::array<int, 2>        count;
  std::vector<SpectrumCell> cells;
};

/** An island of the spectrum, apart from the zero order. Frequencies are in cycles a pixel. */
struct Lobe
{
  std::array<int, 2>    peakBin;
  std::array<double, 2> centroid;
  double                radius;
  bool                  isBroad; ///< as from a curved wave, whose carrier is the centroid and not the peak
};

/** The strongest island that stands out from all else at its frequency, if it is strong enough for a carrier. The
 * spectrum is that of a real frame without its mean; the result may be either of the two twins. */
std::optional<Lobe>
FindLobe(const CoarseSpectrum & spectrum);
} // namespace itk::optics

#endif
