// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsEpoch_h
#define itkOpticsEpoch_h

#include <string>
#include <vector>

namespace itk::optics::doublestar
{
/** The Julian year of the time that FITS cards state, or NaN. The middle of the burst is preferred to its start, and a
 * date without a time stands for noon. */
double
EpochOf(const std::vector<std::string> & cards);
} // namespace itk::optics::doublestar

#endif
