// SPDX-License-Identifier: Apache-2.0
#include "IO/Formats/Tiff/TiffPages.h"

#include "Core/detail/Error.h"
#include "IO/Formats/Tiff/GeoTiff.h"
#include "IO/Formats/Tiff/TiffStack.h"

namespace itk::optics::io
{
namespace
{
template <typename TWork>
void
OnPage(std::size_t number, const TWork & work)
try
{
  work();
}
catch (const OutOfMemory &)
{
  throw;
}
catch (const Error & error)
{
  throw Error(number == 0 ? error.what() : Text(error.what(), ", at page ", number + 1));
}

bool
IsThumbnail(const TiffFile & file)
{
  return (file.Tag<std::uint32_t>(TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) != 0;
}
} // namespace

TiffPages::TiffPages(const std::string & path)
  : m_Path(path)
  , m_Bytes(OpenBytes(path))
{
  TiffFile &          file = m_Files.emplace_back(path);
  const std::uint64_t first = TIFFCurrentDirOffset(file.Get());
  const auto          below = Survey();
  // In TIFF/EP and DNG the image hangs under its thumbnail.
  for (std::size_t i = 0; i < below.size(); ++i)
  {
    file.MoveTo(below[i]);
    if (!IsThumbnail(file))
    {
      Add(i);
    }
  }
  if (m_Pages.empty())
  {
    file.MoveTo(first);
    if (TIFFLastDirectory(file.Get()) == 0)
    {
      throw Error("all its pages are marked as thumbnails or masks");
    }
    Add(0); // a level that was taken from a pyramid
  }
}

std::uint32_t
TiffPages::NoteThumbnail()
{
  const TiffFile & file = m_Files[0];
  const auto       kind = file.Tag<std::uint32_t>(TIFFTAG_SUBFILETYPE);
  m_Mask = kind == FILETYPE_MASK && m_Mask == 0 ? TIFFCurrentDirOffset(file.Get()) : m_Mask;
  return kind < FILETYPE_MASK ? file.Tag<std::uint32_t>(TIFFTAG_IMAGEWIDTH) : 0;
}

std::vector<std::uint64_t>
TiffPages::Survey()
{
  TiffFile &                 file = m_Files[0];
  std::vector<std::uint64_t> below;
  std::uint32_t              widest = 0; // of the thumbnails
  bool                       isLast = false;
  for (std::uint32_t number = 0; !isLast; ++number)
  {
    OnPage(number, [&] {
      file.Require(number == 0 || TIFFReadDirectory(file.Get()) != 0);
      if (TIFFLastDirectory(file.Get()) != 0)
      {
        DirectoryBytes(); // libtiff takes a directory whose end is cut off for the last
      }
      if (const std::string own = m_Pages.empty() ? file.Tag<const char *>(TIFFTAG_IMAGEDESCRIPTION, "") : "";
          !own.empty())
      {
        m_Description = own;
      }
      std::uint16_t         count = 0;
      const std::uint64_t * offsets = nullptr;
      if (!IsThumbnail(file))
      {
        Add(number);
        return;
      }
      widest = std::max(widest, NoteThumbnail());
      if (TIFFGetField(file.Get(), TIFFTAG_SUBIFD, &count, &offsets) != 0)
      {
        below.insert(below.end(), offsets, offsets + count);
      }
    });
    isLast = TIFFLastDirectory(file.Get()) != 0 || WasStoppedHere();
  }
  if (!m_Pages.empty() && widest == m_Kinds[0].size[0])
  {
    m_Warning = "pages that are marked as thumbnails are left out, though they are as wide as the others";
  }
  return m_Pages.empty() ? below : std::vector<std::uint64_t>{};
}

bool
TiffPages::WasStoppedHere() const
{
  const bool isOfImageJ = IsOfImageJ(m_Description);
  if (m_Pages.empty() || !(isOfImageJ || IsOfOme(m_Description)))
  {
    return false;
  }
  TIFF *              tiff = m_Files[0].Get();
  const std::size_t   word = TIFFIsBigTIFF(tiff) != 0 ? 8 : 4;
  const auto          directory = DirectoryBytes();
  const std::uint64_t next = NumberIn(&directory[directory.size() - word], word, TIFFIsBigEndian(tiff) != 0);
  // ImageJ writes all its pixels between its first directory and its second; ContinueTo sees whether they are whole.
  const bool hasPixelsFirst = isOfImageJ && m_Pages[0].plainOffset > m_Pages[0].directory;
  return m_Pages.size() > 1 ? next == m_Bytes->Bytes() : next >= m_Bytes->Bytes() && hasPixelsFirst;
}

std::vector<std::uint8_t>
TiffPages::DirectoryBytes() const
{
  TIFF *                    tiff = m_Files[0].Get();
  const bool                isBig = TIFFIsBigTIFF(tiff) != 0;
  const std::uint64_t       start = TIFFCurrentDirOffset(tiff);
  std::vector<std::uint8_t> bytes(isBig ? 8 : 2);
  m_Bytes->Read(start, bytes.size(), bytes.data());
  const std::size_t countBytes = bytes.size();
  const auto entries = static_cast<std::uint16_t>(NumberIn(bytes.data(), countBytes, TIFFIsBigEndian(tiff) != 0));
  bytes.resize(isBig ? 20 * entries + 8 : 12 * entries + 4);
  m_Bytes->Read(start + countBytes, bytes.size(), bytes.data());
  return bytes;
}

std::optional<TiffPages::DirectoryEntry>
TiffPages::EntryOf(std::uint16_t tag) const
{
  TIFF *            tiff = m_Files[0].Get();
  const std::size_t word = TIFFIsBigTIFF(tiff) != 0 ? 8 : 4;
  const auto        number = [&](std::size_t at, std::size_t count) {
    return NumberIn(&m_FirstDirectory[at], count, TIFFIsBigEndian(tiff) != 0);
  };
  for (std::size_t at = 0; at + word < m_FirstDirectory.size(); at += 4 + 2 * word)
  {
    if (number(at, 2) == tag)
    {
      const std::uint64_t count = number(at + 4, word);
      return { { count, number(at + 4 + word, count == 1 && number(at + 2, 2) == TIFF_SHORT ? 2 : word) } };
    }
  }
  return {};
}

void
TiffPages::LearnHabits()
{
  const TiffFile & file = m_Files[0];
  const bool       isLsm = EntryOf(LsmTag).has_value();
  const int        compression = file.Tag<std::uint16_t>(TIFFTAG_COMPRESSION, COMPRESSION_NONE);
  m_Habits = { IsOfImageJ(m_Description) || IsOfOme(m_Description) || isLsm || EntryOf(MetaMorphTag),
               std::string_view(file.Tag<const char *>(TIFFTAG_SOFTWARE, "")).rfind("tifffile", 0) == 0 };
  if (isLsm && compression != COMPRESSION_NONE)
  {
    throw Error("compressed LSM files are not supported");
  }
  if (const auto predictor = EntryOf(TIFFTAG_PREDICTOR);
      compression == COMPRESSION_PACKBITS && predictor && predictor->value > PREDICTOR_NONE)
  {
    throw Error("PackBits with a predictor is not supported");
  }
}

void
TiffPages::RequireReach() const
{
  if (TIFFIsBigTIFF(m_Files[0].Get()) == 0 && m_Bytes->Bytes() > std::uint64_t{ 1 } << 32 && m_Unlisted == 0)
  {
    throw Error("it is over 4 GB but no BigTIFF, so there is no telling where its pages are");
  }
}

void
TiffPages::Add(std::uint32_t number)
{
  const TiffFile & file = m_Files[0];
  if (m_Pages.empty())
  {
    m_FirstDirectory = DirectoryBytes();
    LearnHabits();
  }
  const TiffPage      page(file, m_Habits);
  const std::uint64_t plainOffset = page.CheckSegments(file, m_Bytes->Bytes());
  const Raster        own = page.Describe();
  if (!m_First)
  {
    m_First = page;
  }
  const auto isLike = [&](const Raster & kind) {
    return kind.size == own.size && kind.type == own.type && kind.channels == own.channels;
  };
  const std::uint32_t kind = std::find_if(m_Kinds.begin(), m_Kinds.end(), isLike) - m_Kinds.begin();
  if (kind == m_Kinds.size())
  {
    m_Kinds.push_back(own);
  }
  const bool isLikeFirst = kind == 0 && page.IsCodedLike(*m_First);
  m_Pages.push_back({ TIFFCurrentDirOffset(file.Get()), isLikeFirst ? plainOffset : 0, number, kind });
  if (constexpr std::size_t mostKinds = 256; m_Kinds.size() > mostKinds)
  {
    RequireAlike(m_Pages.size() - 1, 0);
  }
}

std::optional<std::size_t>
TiffPages::PageOfDirectory(std::size_t directory) const
{
  const auto found = std::lower_bound(
    m_Pages.begin(), m_Pages.end(), directory, [](const Entry & page, std::size_t n) { return page.number < n; });
  return found != m_Pages.end() && found->number == directory ? std::optional<std::size_t>(found - m_Pages.begin())
                                                              : std::nullopt;
}

std::vector<std::uint8_t>
TiffPages::ReadMask()
{
  const std::string path = Count() == 1 && m_Mask == 0 ? MaskBeside(m_Path) : "";
  if (Count() != 1 || (m_Mask == 0 && path.empty()))
  {
    return {};
  }
  std::optional<TiffPages> beside;
  if (m_Mask == 0)
  {
    WithContext("its mask, " + path + ": ", [&] { beside.emplace(path); });
  }
  else
  {
    m_Files[0].MoveTo(m_Mask);
  }
  TiffFile &     file = beside ? beside->At(0) : m_Files[0];
  const TiffPage page(file, m_Habits);
  page.CheckSegments(file, (beside ? beside->m_Bytes : m_Bytes)->Bytes());
  const Raster shape = page.Describe();
  if (shape.size != m_Kinds[0].size || shape.PixelBytes() != 1)
  {
    throw Error("its mask does not fit its image");
  }
  shape.RequireSlice();
  std::vector<std::uint8_t> mask(shape.Area());
  page.Read({ &file }, mask.data());
  return mask;
}

TiffFile &
TiffPages::At(std::size_t page)
{
  m_Files[0].MoveTo(m_Pages[page].directory);
  return m_Files[0];
}

TiffPage
TiffPages::Page(std::size_t page)
{
  return { At(page), m_Habits };
}

bool
TiffPages::StartsWithPreview() const
{
  const auto isPicture = [&](std::size_t page) {
    return m_Kinds[KindOf(page)].type == PixelType::UInt8 && m_Kinds[KindOf(page)].channels >= 3;
  };
  return Count() > 1 && isPicture(0) && !isPicture(1) && m_Kinds[KindOf(1)].Area() >= m_Kinds[0].Area();
}

void
TiffPages::RequireAlike(std::size_t page, std::size_t other) const
{
  if (AreAlike(page, other))
  {
    return;
  }
  const auto describe = [&](std::size_t which) {
    const Raster & kind = m_Kinds[KindOf(which)];
    return Text("page ",
                m_Pages[which].number + 1,
                " has ",
                kind.size[0],
                " x ",
                kind.size[1],
                " pixels of ",
                kind.channels > 1 ? Text(kind.channels, " x ") : "",
                NameOf(kind.type));
  };
  throw Error(Text("its pages differ in size or in type: ", describe(page), ", and ", describe(other)));
}

bool
TiffPages::ContinueTo(std::size_t count)
{
  if (m_Pages.size() != 1 || m_Pages[0].plainOffset == 0 || !m_First)
  {
    return false;
  }
  const std::size_t bytes = m_Bytes->Bytes() - m_Pages[0].plainOffset;
  const std::size_t held = bytes / m_First->PlainBytes();
  if (held < count && m_Pages[0].directory > m_Pages[0].plainOffset)
  {
    return false; // its writer has finished it, so the count is that of the stack from which the page was taken
  }
  if (held < count && bytes % m_First->PlainBytes() != 0)
  {
    throw Error(Text("it is truncated within image ", held + 1, " of ", count));
  }
  m_Unlisted = std::min(held, count) - 1;
  return true;
}

void
TiffPages::Read(std::size_t page, std::uint8_t * to)
{
  const Entry & entry = m_Pages[m_Unlisted > 0 ? 0 : page];
  OnPage(m_Unlisted > 0 ? page : entry.number, [&] {
    if (entry.plainOffset > 0 && m_First)
    {
      const std::uint64_t offset = entry.plainOffset + (m_Unlisted > 0 ? page * m_First->PlainBytes() : 0);
      m_First->Read(m_First->PlainAt(m_Bytes, offset), to);
      return;
    }
    const TiffPage own = Page(page);
    const Raster   now = own.Describe();
    if (now.size != m_Kinds[entry.kind].size || now.PixelBytes() != m_Kinds[entry.kind].PixelBytes())
    {
      throw Error("it has changed since it was opened");
    }
    std::vector<TiffFile *> files(own.UsefulThreads());
    for (std::size_t i = 0; i < files.size(); ++i)
    {
      files[i] = i < m_Files.size() ? &m_Files[i] : &m_Files.emplace_back(m_Path);
      files[i]->MoveTo(entry.directory);
    }
    own.Read(files, to);
  });
}
} // namespace itk::optics::io
