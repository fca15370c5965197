// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsGrowingSeries_h
#define itkOpticsGrowingSeries_h

#include "Core/detail/SeriesHeader.h"
#include "Core/detail/System.h"
#include "itkOpticsLiveSource.h"

namespace itk::optics::io
{
/** An NRRD file that gets frame after frame, with a table of their times. Its header counts a frame once that is in the
 * file, so it opens however the program ends. Both files are made for the first frame. */
class GrowingSeries
{
public:
  /** Where the times of a series are. */
  static std::string
  TimesOf(const std::string & path)
  {
    return path + ".times.csv";
  }

  /** Whether a file is such a table. */
  static bool
  IsTable(const std::string & path);

  /** `first` is the number of the first frame that is due. */
  GrowingSeries(std::string path, std::string times, SeriesHeader ofFrame, std::size_t first = 0);

  /** If it throws, as on a full disk, the files are as they were before. */
  void
  Append(const void * pixels, const OpticsLiveFrame & frame);

  /** Puts these pixels in the place of every frame so far. They may be on another grid. */
  void
  Blank(SeriesHeader ofFrame, const void * pixels);

  /** Lists the frames that are missing before `end`, and waits for the disk. */
  void
  Finish(std::size_t end);

  std::size_t
  Frames() const
  {
    return m_Frames;
  }

  /** It has a frame interval only if no frame between the first and the last is missing. */
  SeriesHeader
  HeaderOf(std::size_t frames) const;

  void
  Read(std::size_t frame, void * pixels) const;

private:
  class File
  {
  public:
    explicit File(std::string path)
      : m_Path(std::move(path))
    {}

    void
    Write(std::uint64_t at, std::string_view bytes);

    /** Removes it if nothing would be left. */
    void
    CutAt(std::uint64_t end);

    void
    Sync();

    const std::string &
    Path() const
    {
      return m_Path;
    }

  private:
    template <typename TChange>
    void
    Change(const TChange & change);

    std::string             m_Path;
    std::optional<os::File> m_File;
  };

  std::uint64_t
  OffsetOf(std::size_t frame) const;

  std::string
  RowsOfLost(std::size_t end) const;

  File                           m_Pixels;
  File                           m_Times;
  SeriesHeader                   m_OfFrame;
  std::size_t                    m_Due;
  std::size_t                    m_Frames{};
  std::uint64_t                  m_TimesBytes{};
  std::pair<std::size_t, double> m_First; ///< a number, and its time
  std::pair<std::size_t, double> m_Last;
};
} // namespace itk::optics::io

#endif
