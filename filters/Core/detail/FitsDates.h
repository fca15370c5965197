// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsFitsDates_h
#define itkOpticsFitsDates_h

#include <optional>
#include <string>
#include <vector>

namespace itk::optics
{
/** The modified Julian date of YYYY-MM-DD[Thh:mm:ss.s], or of the last century's DD/MM/YY. `time` is for one without,
 * and without that it is noon. */
std::optional<double>
MjdOf(const std::string & date, const std::string & time = {});

/** The date and the time of day at which a header's recording starts, or nothing if it lacks either. */
std::string
StartOf(const std::vector<std::string> & cards);
} // namespace itk::optics

#endif
