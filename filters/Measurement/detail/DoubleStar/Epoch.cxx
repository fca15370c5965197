// SPDX-License-Identifier: Apache-2.0
#include "Measurement/detail/DoubleStar/Epoch.h"

#include "Core/detail/FitsCards.h"
#include "Core/detail/FitsDates.h"

#include <cmath>

namespace itk::optics::doublestar
{
namespace
{
constexpr double JulianDateOfMjdZero = 2400000.5;
} // namespace

double
EpochOf(const std::vector<std::string> & cards)
{
  const auto text = [&](const char * keyword) { return TextOfCard(cards, keyword); };
  const auto number = [&](const char * keyword, double zero = 0) {
    return std::optional(NumberOfCard(cards, keyword).value_or(0) - zero);
  };
  const std::string time = text("TIME-OBS").empty() ? text("UT") : text("TIME-OBS");
  for (const std::optional<double> & mjd : { number("MJD-AVG"),
                                             MjdOf(text("DATE-AVG")),
                                             number("MJD-OBS"),
                                             MjdOf(text("DATE-OBS"), time),
                                             MjdOf(text("DATE-BEG")),
                                             number("MJD"),
                                             number("JD", JulianDateOfMjdZero) })
  {
    // Clocks that were never set start in 1970, when speckle interferometry did too.
    if (constexpr double mjdOf1971 = 40952, mjdOfJ2000 = 51544.5; mjd && *mjd > mjdOf1971 && *mjd < 2 * mjdOfJ2000)
    {
      return 2000 + (*mjd - mjdOfJ2000) / 365.25;
    }
  }
  return NAN;
}
} // namespace itk::optics::doublestar
