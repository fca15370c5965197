// SPDX-License-Identifier: Apache-2.0
#include "IO/Image/SceneNotes.h"

#include "Core/detail/Error.h"
#include "IO/Support/NumberText.h"
#include "IO/Support/TextFile.h"
#include "itkMetaDataObject.h"
#include "itkOpticsSpectrum.h"
#include "itkOpticsUnits.h"

#include <iomanip>

namespace itk::optics::io
{
namespace
{
constexpr std::array<const char *, 3> Keys{ OpticsSpectrum::WavelengthsKey, FieldOfViewKey, DistanceKey };

struct Keyword
{
  const char * key;
  const char * name;
  const char * comment;
};

constexpr std::array<Keyword, 2> Keywords{ { { FieldOfViewKey, "SCENEFOV", "[deg] horizontal field of view" },
                                             { DistanceKey, "SCENEDST", "[mm] distance of the scene" } } };
constexpr const char *           BandComment = "[nm] wavelength of the band";

/** Other programs' WAVEn are in other units. */
bool
IsNote(const std::string & card)
{
  const auto isNamed = [&](const Keyword & keyword) { return card.rfind(keyword.name, 0) == 0; };
  return std::any_of(Keywords.begin(), Keywords.end(), isNamed) ||
         (card.rfind("WAVE", 0) == 0 && card.find(BandComment) != std::string::npos);
}
} // namespace

Notes
NotesOf(const MetaDataDictionary & dictionary)
{
  Notes notes;
  for (const char * key : Keys)
  {
    if (std::string value; ExposeMetaData(dictionary, key, value))
    {
      notes[key] = value;
    }
  }
  return notes;
}

void
AddNotes(const Notes & notes, MetaDataDictionary & dictionary)
{
  for (const auto & [key, value] : notes)
  {
    EncapsulateMetaData(dictionary, key, value);
  }
}

void
NoteWavelengths(const std::vector<double> & nanometres, Notes & notes)
{
  MetaDataDictionary dictionary;
  OpticsSpectrum::SetWavelengths(dictionary, Scaled(nanometres, OpticsUnits::nm));
  notes.merge(NotesOf(dictionary));
}

std::string
NoteOf(double value)
{
  return Text(std::setprecision(12), value);
}

std::optional<double>
NotedNumber(const MetaDataDictionary & dictionary, const std::string & key)
{
  std::string text;
  if (!ExposeMetaData(dictionary, key, text))
  {
    return {};
  }
  if (const auto number = Trimmed(text) == "inf" ? HUGE_VAL : ToNumber(text))
  {
    return number;
  }
  throw Error(Text("its ", key, " is ", Quoted(text), ", which is not a number"));
}

std::string
NotesAsText(const Notes & notes)
{
  std::string text;
  for (const auto & [key, value] : notes)
  {
    text += Text(key, '=', value, '\n');
  }
  return text;
}

Notes
NotesInText(const std::string & text)
{
  Notes notes;
  for (const std::string & line : LinesOf(text))
  {
    const std::string key = line.substr(0, line.find('='));
    if (key.size() < line.size() && std::count(Keys.begin(), Keys.end(), key) > 0)
    {
      notes[key] = Trimmed(line.substr(key.size() + 1));
    }
  }
  return notes;
}

void
NoteInCards(const Notes & notes, std::vector<std::string> & cards)
{
  cards.erase(std::remove_if(cards.begin(), cards.end(), IsNote), cards.end());
  const auto add = [&](const std::string & name, double value, const char * comment) {
    const std::string start = Text(std::left, std::setw(8), name, "= ");
    constexpr double  farthest = 1e30; // a card cannot say infinity
    cards.push_back(Text(start,
                         std::uppercase,
                         std::showpoint,
                         std::setprecision(12),
                         std::setw(20),
                         std::min(value, farthest),
                         " / ",
                         comment));
  };
  MetaDataDictionary dictionary;
  AddNotes(notes, dictionary);
  const std::vector<double> wavelengths = OpticsSpectrum::GetWavelengths(dictionary);
  if (wavelengths.size() > 9999)
  {
    throw Error("a FITS header holds the wavelengths of up to 9999 bands");
  }
  for (std::size_t band = 0; band < wavelengths.size(); ++band)
  {
    add(Text("WAVE", band + 1), wavelengths[band] / OpticsUnits::nm, BandComment);
  }
  for (const Keyword & keyword : Keywords)
  {
    if (const auto value = NotedNumber(dictionary, keyword.key))
    {
      add(keyword.name, *value, keyword.comment);
    }
  }
}

Notes
NotesInCards(const std::vector<std::string> & cards)
{
  std::map<std::string, double> numbers;
  for (const std::string & card : cards)
  {
    if (const auto value =
          IsNote(card) && card.size() > 10 ? ToNumber(card.substr(10, card.find('/', 10) - 10)) : std::nullopt)
    {
      numbers[Trimmed(card.substr(0, 8))] = *value;
    }
  }
  Notes               notes;
  std::vector<double> wavelengths;
  while (numbers.count(Text("WAVE", wavelengths.size() + 1)) > 0)
  {
    wavelengths.push_back(numbers[Text("WAVE", wavelengths.size() + 1)]);
  }
  if (!wavelengths.empty())
  {
    NoteWavelengths(wavelengths, notes);
  }
  for (const Keyword & keyword : Keywords)
  {
    if (numbers.count(keyword.name) > 0)
    {
      notes[keyword.key] = NoteOf(numbers[keyword.name]);
    }
  }
  return notes;
}
} // namespace itk::optics::io
