// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsTiffPages_h
#define itkOpticsTiffPages_h

#include "IO/Formats/Tiff/TiffPage.h"

#include <deque>

namespace itk::optics::io
{
constexpr std::uint16_t MetaMorphTag = 33629;
constexpr std::uint16_t IpLabTag = 34122;
constexpr std::uint16_t LsmTag = 34412;

/** The pages of a TIFF file, without its thumbnails and masks. All are checked when it is opened, and none is decoded
 * until it is read. Everything throws an Error that names the cause and the page, but not the file. */
class TiffPages
{
public:
  explicit TiffPages(const std::string & path);

  std::size_t
  Count() const
  {
    return m_Pages.size() + m_Unlisted;
  }

  /** The first that there is. */
  const std::string &
  Description() const
  {
    return m_Description;
  }

  /** The page of a directory, which counts from 0 and may be a thumbnail's; or nothing. */
  std::optional<std::size_t>
  PageOfDirectory(std::size_t directory) const;

  /** That of a single page, as GDAL writes it there or in a .msk beside it: zero where there is no data. Empty if there
   * is none. */
  std::vector<std::uint8_t>
  ReadMask();

  /** The file, at the directory of a page. */
  TiffFile &
  At(std::size_t page);

  struct DirectoryEntry
  {
    std::uint64_t count;
    std::uint64_t value; ///< a single one, or where several are
  };

  /** Of the first page, also for tags that libtiff drops or does not know. */
  std::optional<DirectoryEntry>
  EntryOf(std::uint16_t tag) const;

  ByteSource &
  Bytes() const
  {
    return *m_Bytes;
  }

  const std::string &
  Warning() const
  {
    return m_Warning;
  }

  TiffPage
  Page(std::size_t page);

  /** In size and type. */
  bool
  AreAlike(std::size_t page, std::size_t other) const
  {
    return KindOf(page) == KindOf(other);
  }

  /** Whether the first page is a picture of 8-bit colours, and the second is not. */
  bool
  StartsWithPreview() const;

  void
  RequireAlike(std::size_t page, std::size_t other) const;

  /** For a stack that has a directory for its first page alone. Returns false if it is not of that kind. It ends
   * sooner if the file does, unless that is within a page. */
  bool
  ContinueTo(std::size_t count);

  /** Throws if the file is longer than its offsets can reach, and ContinueTo has not made up for that. */
  void
  RequireReach() const;

  void
  Read(std::size_t page, std::uint8_t * to);

private:
  struct Entry
  {
    std::uint64_t directory;
    std::uint64_t plainOffset; ///< if it can be read like the first page, and without libtiff
    std::uint32_t number;      ///< of its directory
    std::uint32_t kind;        ///< in m_Kinds
  };

  std::size_t
  KindOf(std::size_t page) const
  {
    return m_Pages[m_Unlisted > 0 ? 0 : page].kind;
  }

  /** Adds the directory that the file is at. */
  void
  Add(std::uint32_t number);

  /** Of the directory that the file is at. Returns its width, or zero for a mask. */
  std::uint32_t
  NoteThumbnail();

  /** Adds those that are no thumbnails, and returns the directories under those that are. */
  std::vector<std::uint64_t>
  Survey();

  /** Notes the habits of the file's writer, from its first page. Throws for those that libtiff would misread. */
  void
  LearnHabits();

  /** Whether a file that counts its images ends between two of them, though the directory that it is at has a next. */
  bool
  WasStoppedHere() const;

  /** The entries of the directory that the file is at, and its link to the next. Throws if they are cut off. */
  std::vector<std::uint8_t>
  DirectoryBytes() const;

  std::string                 m_Path;
  std::shared_ptr<ByteSource> m_Bytes;
  std::deque<TiffFile>        m_Files; ///< one for each thread
  std::string                 m_Description;
  std::string                 m_Warning;
  std::vector<std::uint8_t>   m_FirstDirectory;
  TiffHabits                  m_Habits;
  std::optional<TiffPage>     m_First;
  std::vector<Raster>         m_Kinds;
  std::vector<Entry>          m_Pages;
  std::size_t                 m_Unlisted{};
  std::uint64_t               m_Mask{}; ///< its directory
};
} // namespace itk::optics::io

#endif
