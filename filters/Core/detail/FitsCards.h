// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsFitsCards_h
#define itkOpticsFitsCards_h

#include "Core/detail/SeriesHeader.h"

namespace itk::optics
{
/** The string in a card, or nothing. */
std::string
TextOfCard(const std::vector<std::string> & cards, const std::string & keyword);

/** The number in a card, even if it is in quotes. */
std::optional<double>
NumberOfCard(const std::vector<std::string> & cards, const std::string & keyword);

/** Removes what the cards say of the third axis, for a result with other slices. */
void
ForgetThirdAxis(std::vector<std::string> & cards);

/** Whether the first row is the picture's lowest, as in FITS. */
inline bool
IsBottomUp(const SeriesHeader & header)
{
  return !header.fitsCards.empty() && TextOfCard(header.fitsCards, "ROWORDER") != "TOP-DOWN";
}
} // namespace itk::optics

#endif
