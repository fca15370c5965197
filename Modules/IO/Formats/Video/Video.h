// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsVideo_h
#define itkOpticsVideo_h

#include <cstdint>
#include <memory>
#include <string>

/** What FFmpeg does for us. It brings a hundred libraries along, so it is in a plug-in, which is opened for the first
 * video. Everything throws an Error that names the cause but not the file. */
namespace itk::optics::io
{
class VideoReader
{
public:
  virtual ~VideoReader() = default;

  /** In any order, though in their own it is fastest. Samples of more than 8 bits take two bytes. */
  virtual void
  Read(std::size_t frame, std::uint8_t * to) = 0;

  std::size_t  width{};
  std::size_t  height{};
  std::size_t  frames{};
  unsigned int channels{}; ///< 1, or 3 for red, green and blue
  unsigned int bits{};
  bool         isMosaic{};
  double       interval{}; ///< in seconds; zero unless the frames are evenly spaced
  std::string  warning;
};

/** Makes a film to look at, which is compressed with loss. */
class FilmWriter
{
public:
  static constexpr int Rate = 25;

  virtual ~FilmWriter() = default;

  /** Red, green and blue in each pixel, from the bottom row up. It is scaled to the size of the first. */
  virtual void
  Append(const std::uint8_t * colours, int width, int height) = 0;

  virtual void
  Close() = 0;
};

struct VideoPlugin
{
  /** `container` is FFmpeg's name for it. */
  std::unique_ptr<VideoReader> (*read)(const std::string & path, const char * container);

  /** The name's ending chooses the container. */
  std::unique_ptr<FilmWriter> (*write)(const std::string & path, const std::string & comment);
};

/** The plug-in's one symbol. Raise its number with every change to this file. */
#define ITK_OPTICS_VIDEO_PLUGIN itkOpticsVideoPlugin1

/** Opens it. */
const VideoPlugin &
Video();
} // namespace itk::optics::io

#endif
