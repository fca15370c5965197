// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsAmplifiers_h
#define itkOpticsAmplifiers_h

#include "Speckle/detail/LongExposure.h"

namespace itk::optics
{
/** The gains of a sensor that is read in rectangles: halves, quadrants or strips. Their mean is 1. */
struct Amplifiers
{
  std::vector<double>              rows;    ///< the gain of each
  std::vector<int>                 bandOf;  ///< each row; a band is a run of rows without a step
  std::vector<std::vector<double>> columns; ///< the gain of each, within each band
  std::size_t                      steps{};

  static Amplifiers
  Find(const Host & host, const LongExposure & mean);

  double
  GainAt(int x, int y) const
  {
    return steps == 0 ? 1 : rows[y] * columns[bandOf[y]][x];
  }
};
} // namespace itk::optics

#endif
