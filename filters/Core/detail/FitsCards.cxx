// SPDX-License-Identifier: Apache-2.0
#include "Core/detail/FitsCards.h"

#include "itksys/SystemTools.hxx"

#include <algorithm>
#include <iomanip>
#include <regex>

namespace itk::optics
{
namespace
{
/** What follows the equals sign in the last card of that keyword. */
std::string
ValueOfCard(const std::vector<std::string> & cards, const std::string & keyword)
{
  const std::string start = Text(std::left, std::setw(8), keyword, '=');
  const auto        card =
    std::find_if(cards.rbegin(), cards.rend(), [&](const std::string & one) { return one.rfind(start, 0) == 0; });
  return card == cards.rend() ? "" : card->substr(start.size());
}
} // namespace

std::string
TextOfCard(const std::vector<std::string> & cards, const std::string & keyword)
{
  std::string text = ValueOfCard(cards, keyword);
  text.erase(0, std::min(text.find('\''), text.size()) + 1);
  itksys::SystemTools::ReplaceString(text, "''", "\n");
  text.resize(std::min(text.find('\''), text.size()));
  std::replace(text.begin(), text.end(), '\n', '\'');
  text.erase(text.find_last_not_of(' ') + 1);
  return text.erase(0, text.find_first_not_of(' '));
}

void
ForgetThirdAxis(std::vector<std::string> & cards)
{
  const std::regex ofAxis(
    "^((CTYPE|CUNIT|CRVAL|CDELT|CRPIX|CNAME)3|(PC|CD)(3_[0-9]|[0-9]_3)|WCSAXES|WAVE[0-9]+)[A-Z]? *=");
  const auto isOfAxis = [&](const std::string & card) { return std::regex_search(card, ofAxis); };
  cards.erase(std::remove_if(cards.begin(), cards.end(), isOfAxis), cards.end());
}

std::optional<double>
NumberOfCard(const std::vector<std::string> & cards, const std::string & keyword)
{
  std::string text = ValueOfCard(cards, keyword);
  std::replace(text.begin(), text.end(), '\'', ' ');
  std::replace(text.begin(), text.end(), 'D', 'E'); // Fortran's exponent
  std::istringstream stream(text);
  stream.imbue(std::locale::classic());
  double number = 0;
  return stream >> number ? std::optional(number) : std::nullopt;
}
} // namespace itk::optics
