// SPDX-License-Identifier: Apache-2.0
#include "FitsFile.h"

#include "Core/detail/Error.h"
#include "Core/detail/System.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <iomanip>
#include <regex>
#include <set>
#include <utility>

namespace itk::optics::io
{
namespace
{
using Card = std::array<char, FLEN_CARD>;

Card
AsCard(const std::string & text)
{
  Card card{};
  text.copy(card.data(), card.size() - 1);
  return card;
}

std::string
KeywordOf(const std::string & card)
{
  const std::string keyword = card.substr(0, card.rfind("HIERARCH ", 0) == 0 ? card.find('=') : 8);
  return keyword.substr(0, keyword.find_last_not_of(' ') + 1);
}

/** A long string's further cards go where its first does. */
template <typename TKeep>
std::vector<std::string>
Select(const std::vector<std::string> & cards, const TKeep & keeps)
{
  std::vector<std::string> kept;
  bool                     isKept = false;
  for (const std::string & card : cards)
  {
    isKept = KeywordOf(card) == "CONTINUE" ? isKept : keeps(card);
    if (isKept)
    {
      kept.push_back(card);
    }
  }
  return kept;
}
} // namespace

FitsFile::FitsFile(const std::string & path, bool writes)
{
  static std::recursive_mutex mutex;
  m_Lock = std::unique_lock(mutex);
  // From the root, since CFITSIO drops leading spaces and expands a tilde.
  std::error_code   ignored;
  const std::string whole = std::filesystem::absolute(path, ignored);
  int               status = 0;
  errno = 0;
  if (writes)
  {
    if (std::filesystem::is_regular_file(whole, ignored))
    {
      std::filesystem::remove(whole, ignored);
    }
    fits_create_diskfile(&m_File, whole.c_str(), &status);
  }
  else if (MapWithPadding(whole))
  {
    fits_open_memfile(&m_File, "padded", READONLY, &m_Padded, &m_PaddedBytes, 0, nullptr, &status);
  }
  else
  {
    fits_open_diskfile(&m_File, whole.c_str(), READONLY, &status);
  }
  Check(status);
  if (fits_is_reentrant() != 0)
  {
    m_Lock.unlock();
  }
}

bool
FitsFile::MapWithPadding(const std::string & path)
try
{
  constexpr std::size_t block = 2880;
  const os::File        file(path, os::File::Mode::Read);
  const std::size_t     bytes = file.Bytes();
  if (char first = 0; bytes % block == 0 || bytes < block || !file.Read(0, 1, &first) || first != 'S')
  {
    return false;
  }
  m_PaddedBytes = (bytes / block + 1) * block;
  m_Mapping = file.Map(m_PaddedBytes);
  m_Padded = m_Mapping.get();
  m_Lacking = m_PaddedBytes - bytes;
  return true;
}
catch (const os::SystemError &)
{
  return false; // CFITSIO will name the cause
}

FitsFile::~FitsFile()
{
  if (int status = 0; m_File)
  {
    fits_close_file(m_File, &status);
    fits_clear_errmsg();
  }
}

void
FitsFile::Close()
{
  int status = 0;
  fits_close_file(std::exchange(m_File, nullptr), &status);
  Check(status);
}

void
FitsFile::Check(int status)
{
  if (status == 0)
  {
    return;
  }
  const int                     cause = errno;
  std::array<char, FLEN_STATUS> text{};
  fits_get_errstatus(status, text.data());
  fits_clear_errmsg();
  if (cause != 0 && (status == FILE_NOT_OPENED || status == FILE_NOT_CREATED || status == WRITE_ERROR))
  {
    throw Error(std::generic_category().message(cause));
  }
  throw Error(
    Text(status == END_OF_FILE || status == READ_ERROR || status == NO_END ? "it is truncated: " : "", text.data()));
}

bool
FitsFile::MoveTo(int unit)
{
  int status = 0;
  fits_movabs_hdu(m_File, unit, nullptr, &status);
  if (status == END_OF_FILE || status == UNKNOWN_REC)
  {
    fits_clear_errmsg();
    return false;
  }
  Check(status);
  return true;
}

std::vector<long long>
FitsFile::Sides()
{
  int kind = 0;
  int axes = 0;
  Call(fits_get_hdu_type, &kind);
  if (kind == IMAGE_HDU)
  {
    Call(fits_get_img_dim, &axes);
  }
  std::vector<long long> sides(axes);
  if (axes > 0)
  {
    Call(fits_get_img_sizell, axes, sides.data());
  }
  return std::count(sides.begin(), sides.end(), 0) > 0 ? std::vector<long long>{} : sides;
}

std::string
FitsFile::Value(const std::string & keyword)
{
  Card value{};
  int  status = 0;
  fits_read_key(m_File, TSTRING, keyword.c_str(), value.data(), nullptr, &status);
  fits_clear_errmsg();
  return status == 0 ? value.data() : "";
}

double
FitsFile::NumberOr(const std::string & keyword, double fallback)
{
  double value = 0;
  int    status = 0;
  fits_read_key(m_File, TDOUBLE, keyword.c_str(), &value, nullptr, &status);
  fits_clear_errmsg();
  return status == 0 ? value : fallback;
}

std::vector<std::string>
FitsFile::Cards()
{
  char * header = nullptr;
  int    count = 0;
  Call(fits_hdr2str, 0, nullptr, 0, &header, &count);
  const std::string text = header;
  int               status = 0;
  fits_free_memory(header, &status);
  std::vector<std::string> cards;
  for (std::size_t at = 0; at < text.size(); at += FLEN_CARD - 1)
  {
    const std::string card = text.substr(at, FLEN_CARD - 1);
    if (KeywordOf(card) != "END")
    {
      cards.push_back(card.substr(0, card.find_last_not_of(' ') + 1));
    }
  }
  if (fits_is_compressed_image(m_File, &status) == 0)
  {
    return cards;
  }
  // CFITSIO's own translation depends on the order of the cards.
  const auto kindOf = [](const std::string & card) { return fits_get_keyclass(AsCard(card).data()); };
  auto       own = Select(
    cards, [&](const std::string & card) { return card.rfind("ZBITPIX", 0) == 0 || card.rfind("ZNAXIS", 0) == 0; });
  std::for_each(own.begin(), own.end(), [](std::string & card) {
    card = (card.substr(1, 7) + ' ').append(card, std::min<std::size_t>(card.size(), 8));
  });
  const auto others = Select(
    cards, [&](const std::string & card) { return kindOf(card) > TYP_CMPRS_KEY && kindOf(card) != TYP_CKSUM_KEY; });
  own.insert(own.end(), others.begin(), others.end());
  return own;
}

void
FitsFile::WriteCard(const std::string & card)
{
  int status = 0;
  if (fits_write_record(m_File, card.c_str(), &status) == BAD_KEYCHAR)
  {
    fits_clear_errmsg();
    Call(fits_write_comment, card.c_str());
    return;
  }
  Check(status);
}

void
FitsFile::RequireData()
{
  long long start = 0;
  Call(fits_get_hduaddrll, nullptr, &start, nullptr);
  double samples = 1;
  for (int axis = 1; axis <= NumberOr("NAXIS", 0); ++axis)
  {
    samples *= NumberOr(Text("NAXIS", axis), 0);
  }
  const double end =
    static_cast<double>(start) + std::abs(NumberOr("BITPIX", 8)) / 8 * (samples + NumberOr("PCOUNT", 0));
  if (const long long size = m_File->Fptr->filesize - static_cast<long long>(m_Lacking);
      static_cast<double>(size) < end)
  {
    throw Error(Text(std::setprecision(15), "it is truncated: its header needs ", end, " bytes, but it has ", size));
  }
}

std::vector<std::string>
InheritCards(const std::vector<std::string> & primary, const std::vector<std::string> & extension)
{
  std::set<std::string> own;
  std::transform(extension.begin(), extension.end(), std::inserter(own, own.end()), KeywordOf);
  const auto has = [](const std::vector<std::string> & cards, const char * pattern) {
    return std::any_of(cards.begin(), cards.end(), [wanted = std::regex(pattern)](const std::string & card) {
      return std::regex_search(card, wanted);
    });
  };
  const bool inherits = !has(extension, "^INHERIT = *F");
  const bool hasOwnImage = has(primary, "^NAXIS1 ");
  auto       cards = Select(primary, [&](const std::string & card) {
    const int  kind = fits_get_keyclass(AsCard(card).data());
    const bool isOfOwnImage = kind == TYP_UNIT_KEY || kind == TYP_WCS_KEY;
    return inherits && (isOfOwnImage ? !hasOwnImage : kind > TYP_CKSUM_KEY) &&
           (kind == TYP_COMM_KEY || own.count(KeywordOf(card)) == 0);
  });
  cards.insert(cards.end(), extension.begin(), extension.end());
  return cards;
}

std::vector<std::string>
CardsToKeep(const std::vector<std::string> & cards, unsigned int axes)
{
  const std::regex ofFile("ITK(SPC|ORG|DIR)[0-9]+|INHERIT|NEXTEND|END");
  const std::regex ofAxes(
    "(?:CTYPE|CUNIT|CRVAL|CDELT|CRPIX|CROTA|CNAME|CRDER|CSYER|PC|CD|PV|PS)([0-9])(?:_([0-9]+))?[A-Z]?");
  const bool losesAxes = std::any_of(
    cards.begin(), cards.end(), [&](const std::string & card) { return KeywordOf(card) == Text("NAXIS", axes + 1); });
  return Select(cards, [&](const std::string & card) {
    const int         kind = fits_get_keyclass(AsCard(card).data());
    const std::string keyword = KeywordOf(card);
    std::smatch       numbers;
    const bool        isOfLostAxis =
      keyword.rfind("WCSAXES", 0) == 0 ||
      (std::regex_match(keyword, numbers, ofAxes) &&
       (numbers.str(1) > Text(axes) || (keyword[1] != 'V' && keyword[1] != 'S' && numbers.str(2) > Text(axes))));
    return kind > TYP_RANG_KEY && kind != TYP_HDUID_KEY && kind != TYP_CKSUM_KEY &&
           !std::regex_match(keyword, ofFile) && !(losesAxes && isOfLostAxis);
  });
}
} // namespace itk::optics::io
