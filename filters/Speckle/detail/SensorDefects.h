// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsSensorDefects_h
#define itkOpticsSensorDefects_h

#include "Speckle/detail/Amplifiers.h"
#include "Speckle/detail/BadLines.h"

namespace itk::optics
{
/** What is sharp and stays on the sensor. Seeing blurs the mean of a burst and leaves these as they are, so that the
 * bispectrum would amplify them. */
struct SensorDefects
{
  std::vector<int>        badPixels; ///< hot or dead, alone or in clusters of up to 7 x 7
  std::array<BadLines, 2> lines;     ///< the columns, and the rows
  Amplifiers              amplifiers;

  /** Of the four sites of a colour mosaic, row by row: a site reads offset + gain x grey. */
  std::array<double, 4> siteGains{ 1, 1, 1, 1 };
  std::array<double, 4> siteOffsets{};
  bool                  isMosaic{};

  /** From a dozen frames of a burst on the host. Pixels and lines are looked at only with `ofPixels`. */
  static SensorDefects
  Find(const Host & host, const Burst & burst, bool ofPixels);

  std::size_t
  BadLineCount() const
  {
    return lines[0].along.size() + lines[1].along.size() + amplifiers.steps;
  }

  bool
  IsSound() const
  {
    return badPixels.empty() && BadLineCount() == 0 && !isMosaic;
  }

  /** Writes the dark frame, and the flat without its dark, that calibrate the burst and mend these too. */
  void
  Mend(const Burst & burst, float * dark, float * flat) const;
};

/** Writes the frames of a mosaic as (R + 2 G + B) / 4 at every pixel, calibrated. */
void
MosaicToGrey(const Host & host, const Burst & burst, float * grey);
} // namespace itk::optics

#endif
