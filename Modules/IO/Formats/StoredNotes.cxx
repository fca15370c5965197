// SPDX-License-Identifier: Apache-2.0
#include "IO/Formats/StoredNotes.h"

#include "Core/detail/Error.h"
#include "Core/detail/FitsCards.h"
#include "IO/Formats/Descriptions.h"
#include "IO/Support/NumberText.h"
#include "IO/Support/TextFile.h"
#include "itkOpticsSpectrum.h"
#include "itkOpticsUnits.h"
#include "itksys/SystemTools.hxx"

#include <iomanip>

namespace itk::optics::io
{
namespace
{
struct Keyword
{
  const char * key;
  const char * name;
  const char * comment;
};

constexpr std::array<Keyword, 4> Keywords{ { { FrameIntervalKey, "FRAMEINT", "[s] from frame to frame" },
                                             { SlicesPerFrameKey, "FRAMESLC", "slices in a frame of the time series" },
                                             { FieldOfViewKey, "SCENEFOV", "[deg] horizontal field of view" },
                                             { DistanceKey, "SCENEDST", "[mm] distance of the scene" } } };
constexpr const char *           BandComment = "[nm] wavelength of the band";
constexpr std::size_t            MostBands = 9999;
constexpr const char *           TimeComment = "[s] time of the frame";

/** Whether we wrote it, and so may replace it. */
bool
IsNote(const std::string & card)
{
  const auto isNamed = [&](const Keyword & keyword) { return card.rfind(keyword.name, 0) == 0; };
  return std::any_of(Keywords.begin(), Keywords.end(), isNamed) || card.rfind("MADEBY ", 0) == 0 ||
         (card.rfind("WAVE", 0) == 0 && card.find(BandComment) != std::string::npos) ||
         (card.rfind('T', 0) == 0 && card.find(TimeComment) != std::string::npos);
}

/** In nanometres, from a WAVEn card for each band. A comment may start with their unit; without one they count only if
 * they cannot be in angstroms. */
std::vector<double>
ListedInCards(const std::vector<std::string> & cards)
{
  std::map<std::size_t, double> byBand;
  for (const std::string & card : cards)
  {
    const auto band =
      card.rfind("WAVE", 0) == 0 && card.size() > 10 ? ToCount(Trimmed(card.substr(4, 4))) : std::nullopt;
    if (const auto value = band ? ToNumber(card.substr(10, card.find('/', 10) - 10)) : std::nullopt)
    {
      const std::string comment = Trimmed(card.substr(card.find_last_of("[/") + 1));
      const auto        unit = MillimetresIn(comment.substr(0, comment.find(']')));
      byBand[*band] = unit ? *value * *unit / OpticsUnits::nm : *value * (*value >= 200 && *value < 1100);
    }
  }
  std::vector<double> wavelengths;
  while (byBand.count(0) == 0 && byBand[wavelengths.size() + 1] > 0)
  {
    wavelengths.push_back(byBand[wavelengths.size() + 1]);
  }
  return wavelengths;
}

/** In nanometres, of a third axis that is one of wavelength, by Greisen et al., "Representations of spectral
 * coordinates in FITS", 2006. */
std::vector<double>
AlongSpectralAxis(const std::vector<std::string> & cards, std::size_t bands)
{
  const auto        number = [&](const char * key, double usual) { return NumberOfCard(cards, key).value_or(usual); };
  const std::string kind = TextOfCard(cards, "CTYPE3");
  const std::string unitName = TextOfCard(cards, "CUNIT3");
  const auto        unit = MillimetresIn(unitName.empty() ? "m" : unitName);
  const bool        isLogarithmic = kind == "WAVE-LOG" || kind == "AWAV-LOG";
  if (!unit || bands > MostBands || number("DC-FLAG", 0) > 0 || (kind != "WAVE" && kind != "AWAV" && !isLogarithmic))
  {
    return {};
  }
  const double        reference = number("CRVAL3", 0);
  const double        step = number("CD3_3", number("CDELT3", 1) * number("PC3_3", 1));
  const double        pixel = number("CRPIX3", 0);
  std::vector<double> wavelengths(bands);
  for (std::size_t band = 0; band < bands; ++band)
  {
    const double way = step * (static_cast<double>(band) + 1 - pixel);
    wavelengths[band] =
      (isLogarithmic ? reference * std::exp(way / reference) : reference + way) * *unit / OpticsUnits::nm;
  }
  return wavelengths;
}
} // namespace

void
NoteWavelengths(const std::vector<double> & nanometres, Notes & notes)
{
  MetaDataDictionary dictionary;
  OpticsSpectrum::SetWavelengths(dictionary, Scaled(nanometres, OpticsUnits::nm));
  notes.merge(NotesOf(dictionary));
}

Notes
NotesToStore(const SeriesHeader & header, bool time)
{
  Notes notes;
  for (const char * key : StoredKeys)
  {
    if (header.notes.count(key) > 0)
    {
      std::string & text = notes[key] = header.notes.at(key);
      itksys::SystemTools::ReplaceString(text, "\u00b5", "u");
      std::replace_if(
        text.begin(),
        text.end(),
        [](unsigned char letter) { return letter < ' ' || letter > '~' || letter == '\\'; },
        ' ');
    }
  }
  if (time && header.time.volumes > 1)
  {
    notes[SlicesPerFrameKey] = Text(header.SlicesPerVolume());
  }
  return notes;
}

Notes
CardsToStore(const SeriesHeader & header)
{
  Notes notes;
  for (std::string card : header.fitsCards)
  {
    std::replace_if(
      card.begin(),
      card.end(),
      [](unsigned char letter) { return letter < ' ' || letter > '~' || letter == '\\'; },
      ' ');
    if (!IsNote(card) && !Trimmed(card).empty())
    {
      // The bar keeps the blanks that a card may start with.
      notes[Text(CardKey, std::setfill('0'), std::setw(5), notes.size())] = '|' + card;
    }
  }
  return notes;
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
    if (key.size() < line.size() && std::count(StoredKeys.begin(), StoredKeys.end(), key) > 0)
    {
      notes[key] = Trimmed(line.substr(key.size() + 1));
    }
  }
  return notes;
}

std::string
TextCard(const std::string & keyword, const std::string & text)
{
  std::string quoted = text.substr(0, 34); // which fits even if it is all quotes
  itksys::SystemTools::ReplaceString(quoted, "'", "''");
  return Text(std::left, std::setw(8), keyword, "= '", std::setw(8), quoted, '\'');
}

std::string
NumberCard(const std::string & keyword, double value, const std::string & comment)
{
  constexpr double farthest = 1e30; // a card cannot say infinity
  return Text(std::left,
              std::setw(8),
              keyword,
              "= ",
              std::right,
              std::uppercase,
              std::showpoint,
              std::setprecision(12),
              std::setw(20),
              std::min(value, farthest),
              " / ",
              comment);
}

void
NoteInCards(const Notes & notes, std::vector<std::string> & cards)
{
  const bool changesUnit = notes.count(ValueUnitKey) > 0 && notes.at(ValueUnitKey) != TextOfCard(cards, "BUNIT");
  const auto isReplaced = [&](const std::string & card) {
    return IsNote(card) || (changesUnit && card.rfind("BUNIT ", 0) == 0);
  };
  cards.erase(std::remove_if(cards.begin(), cards.end(), isReplaced), cards.end());
  if (notes.count(MakerKey) > 0)
  {
    cards.insert(cards.begin(), TextCard("MADEBY", notes.at(MakerKey)));
  }
  if (changesUnit)
  {
    cards.push_back(TextCard("BUNIT", notes.at(ValueUnitKey)));
  }
  MetaDataDictionary dictionary;
  AddNotes(notes, dictionary);
  const std::vector<double> wavelengths = OpticsSpectrum::GetWavelengths(dictionary);
  if (wavelengths.size() > MostBands)
  {
    throw Error("a FITS header holds the wavelengths of up to 9999 bands");
  }
  for (std::size_t band = 0; band < wavelengths.size(); ++band)
  {
    cards.push_back(NumberCard(Text("WAVE", band + 1), wavelengths[band] / OpticsUnits::nm, BandComment));
  }
  const std::vector<double> times = NotedNumbers(notes, FrameTimesKey);
  for (std::size_t frame = 0; frame < times.size(); ++frame)
  {
    cards.push_back(NumberCard(Text("T", frame + 1), times[frame], TimeComment));
  }
  for (const Keyword & keyword : Keywords)
  {
    if (const auto value = NotedNumber(notes, keyword.key))
    {
      cards.push_back(NumberCard(keyword.name, *value, keyword.comment));
    }
  }
}

Notes
NotesInCards(const std::vector<std::string> & cards, std::size_t bands)
{
  std::map<std::string, double> numbers;
  for (const std::string & card : cards)
  {
    const bool counts = IsNote(card) || card.rfind("CDELT3 ", 0) == 0;
    if (const auto value =
          counts && card.size() > 10 ? ToNumber(card.substr(10, card.find('/', 10) - 10)) : std::nullopt)
    {
      numbers[Trimmed(card.substr(0, 8))] = *value;
    }
  }
  Notes               notes;
  std::vector<double> wavelengths = ListedInCards(cards);
  const bool          areOurs = numbers.count("WAVE1") > 0;
  wavelengths = areOurs || (bands > 1 && wavelengths.size() == bands) ? wavelengths : AlongSpectralAxis(cards, bands);
  const auto isLight = [](double nanometres) { return nanometres >= 1 && nanometres <= 1e6; };
  if (!wavelengths.empty() && (areOurs || std::all_of(wavelengths.begin(), wavelengths.end(), isLight)))
  {
    NoteWavelengths(wavelengths, notes);
  }
  for (std::size_t frame = 1; numbers.count(Text("T", frame)) > 0; ++frame)
  {
    notes[FrameTimesKey] += Text(frame > 1 ? " " : "", std::setprecision(10), numbers[Text("T", frame)]);
  }
  if (TextOfCard(cards, "CUNIT3") == "s" && numbers["CDELT3"] > 0)
  {
    notes[FrameIntervalKey] = NoteOf(numbers["CDELT3"]);
  }
  for (const Keyword & keyword : Keywords)
  {
    if (numbers.count(keyword.name) > 0)
    {
      notes[keyword.key] = NoteOf(numbers[keyword.name]);
    }
  }
  for (const auto & [key, keyword] : { std::pair{ MakerKey, "MADEBY" }, { ValueUnitKey, "BUNIT" } })
  {
    if (const std::string text = TextOfCard(cards, keyword); !text.empty())
    {
      notes[key] = text;
    }
  }
  return notes;
}
} // namespace itk::optics::io
