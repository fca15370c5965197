// SPDX-License-Identifier: Apache-2.0
#include "Measurement/detail/DoubleStar/Epoch.h"

#include "Core/detail/FitsCards.h"

#include <cmath>
#include <ctime>
#include <iomanip>
#include <sstream>

namespace itk::optics::doublestar
{
namespace
{
constexpr double JulianDateOfMjdZero = 2400000.5;

/** The modified Julian date of YYYY-MM-DD[Thh:mm:ss], or of the last century's DD/MM/YY. `time` is for one without. */
std::optional<double>
MjdOf(const std::string & date, const std::string & time)
{
  const auto read = [](const std::string & text, const char * format, std::tm & parts) {
    std::istringstream stream(text);
    stream.imbue(std::locale::classic());
    return text.size() >= 5 && !(stream >> std::get_time(&parts, format)).fail();
  };
  constexpr std::size_t dayLength = 10;
  std::tm               day{};
  std::tm               clock{};
  const bool            isOld = date.size() == 8 && date[2] == '/';
  if (!(isOld ? read(date.substr(0, 6) + "19" + date.substr(6), "%d/%m/%Y", day) : read(date, "%Y-%m-%d", day)) ||
      day.tm_mday == 0)
  {
    return {};
  }
  const bool       hasTime = read(date.size() > dayLength ? date.substr(dayLength + 1) : time, "%H:%M:%S", clock);
  constexpr double mjdOf1970 = 40587;
  return mjdOf1970 + (static_cast<double>(timegm(&day)) +
                      (hasTime ? 3600 * clock.tm_hour + 60 * clock.tm_min + clock.tm_sec : 43200)) /
                       86400;
}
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
                                             MjdOf(text("DATE-AVG"), {}),
                                             number("MJD-OBS"),
                                             MjdOf(text("DATE-OBS"), time),
                                             MjdOf(text("DATE-BEG"), {}),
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
