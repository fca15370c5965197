// SPDX-License-Identifier: Apache-2.0
#include "Core/detail/FitsDates.h"

#include "Core/detail/FitsCards.h"
#include "Core/detail/System.h"

#include <ctime>
#include <iomanip>
#include <sstream>

namespace itk::optics
{
std::optional<double>
MjdOf(const std::string & date, const std::string & time)
{
  const auto streamOf = [](const std::string & text) {
    std::istringstream stream(text);
    stream.imbue(std::locale::classic());
    return stream;
  };
  const bool isOld = date.size() == 8 && date[2] == '/';
  std::tm    day{};
  if (!(streamOf(isOld ? date.substr(0, 6) + "19" + date.substr(6) : date) >>
        std::get_time(&day, isOld ? "%d/%m/%Y" : "%Y-%m-%d")) ||
      day.tm_mday == 0)
  {
    return {};
  }
  constexpr std::size_t dayLength = 10;
  constexpr double      mjdOf1970 = 40587;
  int                   hours = 0;
  int                   minutes = 0;
  double                seconds = 0;
  char                  colon = 0;
  auto                  clock = streamOf(date.size() > dayLength ? date.substr(dayLength + 1) : time);
  const bool            hasTime = clock >> hours >> colon >> minutes && colon == ':';
  clock >> colon >> seconds;
  return mjdOf1970 + (static_cast<double>(os::SecondsSince1970(day)) +
                      (hasTime ? 3600.0 * hours + 60.0 * minutes + seconds : 43200)) /
                       86400;
}

std::string
StartOf(const std::vector<std::string> & cards)
{
  const std::string observed = TextOfCard(cards, "DATE-OBS");
  for (const std::string & date :
       { TextOfCard(cards, "DATE-BEG"), observed, observed + 'T' + TextOfCard(cards, "TIME-OBS") })
  {
    if (date.find(':') != std::string::npos && date.find('-') == 4 && MjdOf(date))
    {
      return date;
    }
  }
  return {};
}
} // namespace itk::optics
