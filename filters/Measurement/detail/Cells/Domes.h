// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsDomes_h
#define itkOpticsDomes_h

#include "Measurement/detail/Cells/Relief.h"

namespace itk::optics
{
/** A relief with what its outline tells: the heights times a low power of the distance from the dish, so that a flat
 * top has its summit in the middle. It is zero on the dish, and across each neck at which cells lie over each other,
 * since their paths add up there and leave no valley. */
std::vector<float>
DomesOf(const Relief & relief);
} // namespace itk::optics

#endif
