// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsFfmpeg_h
#define itkOpticsFfmpeg_h

#include "Core/detail/Error.h"
#include "IO/Formats/Video/Video.h"

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/pixdesc.h>
}

#include <array>

/** What the parts of the plug-in share. */
namespace itk::optics::io::ffmpeg
{
template <typename T, void (*VFree)(T **)>
struct Freeing
{
  void
  operator()(T * object) const
  {
    VFree(&object);
  }
};

using Codec = std::unique_ptr<AVCodecContext, Freeing<AVCodecContext, avcodec_free_context>>;
using Frame = std::unique_ptr<AVFrame, Freeing<AVFrame, av_frame_free>>;
using Packet = std::unique_ptr<AVPacket, Freeing<AVPacket, av_packet_free>>;

/** Returns a status that is no failure. */
inline int
Check(int status, const std::string & context = {})
{
  if (std::array<char, AV_ERROR_MAX_STRING_SIZE> cause{}; status < 0)
  {
    av_strerror(status, cause.data(), cause.size());
    throw Error(context.empty() ? cause.data() : Text(context, " (", cause.data(), ')'));
  }
  return status;
}

/** Sets the channels and the bits that frames of this format give. */
void
DescribeSamples(AVPixelFormat format, VideoReader & video);

/** Whether its luma has black at 16 and white at 235, as is the rule for video unless a file says otherwise. Encoders
 * have long left grey frames unmarked, so one whose values lie far beyond that is not taken to. */
bool
HasLimitedRange(const AVFrame & frame);

/** Writes them. Of luma and chroma, which cannot give a camera's colours back, it takes the luma, in the full range. */
void
CopySamples(const AVFrame & frame, bool isLimited, std::uint8_t * to);

std::unique_ptr<VideoReader>
OpenReader(const std::string & path, const char * container);

std::unique_ptr<FilmWriter>
OpenWriter(const std::string & path, const std::string & comment);
} // namespace itk::optics::io::ffmpeg

#endif
