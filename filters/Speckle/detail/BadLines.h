// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsBadLines_h
#define itkOpticsBadLines_h

#include "Speckle/detail/LongExposure.h"

#include <map>

namespace itk::optics
{
/** The columns or the rows of a sensor whose gain departs from their neighbours'. */
struct BadLines
{
  std::vector<double>                gains;   ///< of each line
  std::map<int, std::vector<double>> along{}; ///< a further factor for each pixel of a bad line

  /** Of the columns, or with `axis` 1 the rows. */
  static BadLines
  Find(const Host & host, const LongExposure & mean, int axis);

  double
  GainAt(int line, int place) const
  {
    const auto bad = along.find(line);
    return gains[line] * (bad == along.end() ? 1 : bad->second[place]);
  }
};
} // namespace itk::optics

#endif
