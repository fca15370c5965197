// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsChecks_h
#define itkOpticsChecks_h

#include "Core/detail/Error.h"

#include <cmath>

namespace itk::optics
{
/** Throws an Error that names the parameter, also if it is NaN. */
inline void
RequireWithin(const char * name, double value, double least, double most)
{
  if (std::isnan(value) || value < least || value > most)
  {
    throw Error(Text(name, " is ", value, "; it must lie between ", least, " and ", most));
  }
}
} // namespace itk::optics

#endif
