// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsPsfText_h
#define itkOpticsPsfText_h

#include "Camera/detail/LensData.h"

#include <optional>

namespace itk::optics::io
{
struct ListedPsf
{
  SampledPsf psf; ///< as printed; without a header, with a spacing of zero

  /** The least and the greatest, if the header says. */
  std::optional<std::array<double, 2>> wavelengths;

  /** Zemax's versions number the rows from the top or from the bottom, and no header says which. This is the centre's
   * row if they run from the bottom. */
  std::optional<double> centreFromBottom;

  /** Whether the PSF is symmetric about that row, as one on the axis would be, and not about the other. */
  bool
  CountsFromBottom() const;
};

/** Parses a Zemax listing of a Huygens or an FFT PSF, a Code V buffer dump, or a bare square matrix. The centre of the
 * last two is sample n / 2. Throws an Error that names the cause. */
ListedPsf
ParsePsfText(const std::string & text);

/** How far a PSF is from being the same when mirrored about `centre` along the axes that `mirrors` says: 0 to 1. The
 * centre is at a whole or a half sample. */
double
Asymmetry(const SampledPsf &            psf,
          const std::array<double, 2> & centre,
          const std::array<bool, 2> &   mirrors = { true, true });
} // namespace itk::optics::io

#endif
