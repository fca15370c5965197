// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsStoredNotes_h
#define itkOpticsStoredNotes_h

#include "Core/detail/FitsCards.h"

/** How files hold the notes of a SeriesHeader. */
namespace itk::optics::io
{
void
NoteWavelengths(const std::vector<double> & nanometres, Notes & notes);

/** Those that files keep, each on one line of plain ASCII. With `time`, the time axis is among them. */
Notes
NotesToStore(const SeriesHeader & header, bool time);

/** Lines of key=value, for a TIFF's description and a NIfTI file's comment. */
std::string
NotesAsText(const Notes & notes);

Notes
NotesInText(const std::string & text);

/** The start of the keys under which NRRD keeps a FITS header's cards, each with its number. */
constexpr std::string_view CardKey = "fits_card_";

/** Those keys, with the cards. */
Notes
CardsToStore(const SeriesHeader & header);

/** Adds cards to a FITS header, in place of any that it has. */
void
NoteInCards(const Notes & notes, std::vector<std::string> & cards);

Notes
NotesInCards(const std::vector<std::string> & cards, std::size_t bands);

std::string
TextCard(const std::string & keyword, const std::string & text);

std::string
NumberCard(const std::string & keyword, double value, const std::string & comment);
} // namespace itk::optics::io

#endif
