// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsFrameSource_h
#define itkOpticsFrameSource_h

#include "IO/Image/Channels.h"
#include "IO/Support/ReadLog.h"

#include <map>
#include <set>

namespace itk::optics::io
{
/** How the channels of a file become frames. */
struct ChannelRule
{
  std::optional<unsigned int> channel;    ///< or AllChannels; by default it is the one in use
  bool                        guesses{};  ///< of colours that differ, the one that varies most is taken
  bool                        asSlices{}; ///< they are the colours or bands of a single frame
};

/** The one place that decides what a series is: the frames of some files in a row, of one channel. It keeps one file
 * open. Everything throws a ReadError that names the file, or OutOfMemory. */
class FrameSource
{
public:
  /** `names` may hold folders, lists and patterns. It checks the header of every file. */
  FrameSource(const std::vector<std::string> & names, ChannelRule rule, Raw raw);

  /** The first file's header, but with the frames of all, one channel, and a type that holds the samples of all. */
  const Raster &
  Whole() const
  {
    return m_Whole;
  }

  const std::vector<std::string> &
  Warnings() const
  {
    return m_Warnings;
  }

  /** Whether the one file, folder or list that it was given has been written since; or with `ofAll`, any that counts.
   */
  bool
  IsOutdated(bool ofAll) const;

  /** Resolved, and with any FITS extension that was named. */
  std::set<std::string>
  Files() const;

  /** Throws if `type` cannot hold a value. */
  void
  Read(std::size_t first, std::size_t count, PixelType type, void * to);

private:
  struct Member
  {
    std::string path;
    std::size_t firstFrame{};
    std::size_t frames{};
  };

  /** Of the channels in files that have so many. */
  struct Choice
  {
    ChannelSurvey survey;
    unsigned int  channel{};
    bool          isGuess{};
  };

  Raster
  OpenMember(const std::string & path);

  void
  Append(const std::string & path);

  /** Takes in one more frame, with all its channels. */
  void
  Survey(const Raster & frame, Choice & choice);

  /** Writes the channel of the open file that is in use, and throws if the frames so far do not agree on one. */
  void
  ReadChannelInUse(std::size_t slice, std::uint8_t * to);

  void
  ReadSlices(std::size_t first, std::size_t count, PixelType type, std::uint8_t * to);

  std::vector<std::string>                       m_Names;
  std::vector<std::pair<std::string, FileStamp>> m_Stamps; ///< of the names, and then of their files
  ChannelRule                                    m_Rule;
  bool                                           m_HasSeveral{};
  bool                                           m_HasOtherPitch{};
  Raw                                            m_Raw;
  std::vector<std::string>                       m_DicomFiles; ///< which together are the one member
  std::vector<Member>                            m_Members;
  Raster                                         m_Whole;
  std::vector<std::string>                       m_Warnings;
  std::size_t                                    m_OpenMember{};
  Raster                                         m_Open;
  std::map<unsigned int, Choice>                 m_Choices;
  std::vector<std::uint8_t>                      m_AllChannels;
  std::vector<std::uint8_t>                      m_Unconverted;
};
} // namespace itk::optics::io

#endif
