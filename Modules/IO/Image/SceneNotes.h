// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsSceneNotes_h
#define itkOpticsSceneNotes_h

#include "itkMetaDataDictionary.h"

#include <map>
#include <optional>
#include <vector>

/** What a spectral image's file says beyond its pixels. In an image the notes are strings in the metadata. */
namespace itk::optics::io
{
using Notes = std::map<std::string, std::string>;

constexpr const char * FieldOfViewKey = "field_of_view_deg";
constexpr const char * DistanceKey = "distance_mm";

/** There if the file says that it holds an optical image. It is not written. */
constexpr const char * IrradianceKey = "is_irradiance";

/** The wavelengths and the geometry, of all that the dictionary holds. */
Notes
NotesOf(const MetaDataDictionary & dictionary);

void
AddNotes(const Notes & notes, MetaDataDictionary & dictionary);

void
NoteWavelengths(const std::vector<double> & nanometres, Notes & notes);

std::string
NoteOf(double value);

/** Throws if the note is not a number. */
std::optional<double>
NotedNumber(const MetaDataDictionary & dictionary, const std::string & key);

/** Lines of key=value, for a TIFF's description and a NIfTI file's comment. */
std::string
NotesAsText(const Notes & notes);

Notes
NotesInText(const std::string & text);

/** Adds the cards WAVEn, SCENEFOV and SCENEDST to a FITS header, in place of any that it has. */
void
NoteInCards(const Notes & notes, std::vector<std::string> & cards);

Notes
NotesInCards(const std::vector<std::string> & cards);
} // namespace itk::optics::io

#endif
