// SPDX-License-Identifier: Apache-2.0
// Finds and decodes a video's frames by their number.
#include "IO/Formats/Video/Ffmpeg.h"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <optional>
#include <set>
#include <utility>
#include <vector>

namespace itk::optics::io::ffmpeg
{
namespace
{
/** FFV1 patches a slice whose checksum fails with the last frame's, and tells only its log. */
class Checksums
{
public:
  static void
  Listen(void * decoder, int level, const char * message, va_list)
  {
    if (level <= AV_LOG_ERROR && std::string_view(message).find("CRC mismatch") != std::string_view::npos)
    {
      const std::scoped_lock lock(m_Mutex);
      m_Failed.insert(decoder);
    }
  }

  /** Since the last call. */
  static bool
  HaveFailed(const AVCodecContext * decoder)
  {
    const std::scoped_lock lock(m_Mutex);
    return m_Failed.erase(decoder) > 0;
  }

private:
  static inline std::mutex             m_Mutex;
  static inline std::set<const void *> m_Failed;
};

Error
CutShort(std::size_t frames)
{
  return Error(
    Text("it is truncated or damaged after ", frames, " frames; 'ffmpeg -i FILE -c copy whole.mkv' saves those"));
}

class Reader final : public VideoReader
{
public:
  Reader(std::string path, const char * container)
    : m_Path(std::move(path))
    , m_Container(container)
  {
    Rewind();
    if (AVCodecParameters & stored = *Stream().codecpar;
        stored.codec_tag == MKTAG('Y', '1', '6', ' ')) // cameras' 16-bit AVI
    {
      stored.codec_id = AV_CODEC_ID_RAWVIDEO;
      stored.codec_tag = MKTAG('Y', '1', 0, 16);
      stored.extradata_size = 0;
    }
    const AVCodec * decoder = avcodec_find_decoder(Stream().codecpar->codec_id);
    if (!decoder)
    {
      throw Error(Text("FFmpeg cannot decode its codec, ", avcodec_get_name(Stream().codecpar->codec_id)));
    }
    m_Decoder.reset(avcodec_alloc_context3(decoder));
    Check(avcodec_parameters_to_context(m_Decoder.get(), Stream().codecpar));
    m_Decoder->thread_count = 0;
    m_Decoder->thread_type = FF_THREAD_SLICE; // with a thread for each frame, damage would not be reported
    m_Decoder->err_recognition = AV_EF_CRCCHECK | AV_EF_EXPLODE;
    Check(avcodec_open2(m_Decoder.get(), decoder, nullptr), "its video cannot be decoded");
    Checksums::HaveFailed(m_Decoder.get()); // an earlier one at this address
    Survey();
    const auto isVideo = [](const AVStream * stream) {
      return stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO &&
             (stream->disposition & AV_DISPOSITION_ATTACHED_PIC) == 0;
    };
    if (std::count_if(m_File->streams, m_File->streams + m_File->nb_streams, isVideo) > 1)
    {
      warning += Text(warning.empty() ? "" : "; ", "it has several videos; using stream ", m_Stream);
    }
    DecodeUpTo(0);
    width = m_Frame->width;
    height = m_Frame->height;
    m_Format = static_cast<AVPixelFormat>(m_Frame->format);
    DescribeSamples(m_Format, *this);
    m_IsLimited = HasLimitedRange(*m_Frame);
  }

  void
  Read(std::size_t frame, std::uint8_t * to) override
  {
    DecodeUpTo(frame);
    if (m_Frame->width != static_cast<int>(width) || m_Frame->height != static_cast<int>(height) ||
        m_Frame->format != m_Format)
    {
      throw Error(Text("its frame ", frame, " has another size or pixel format than the first"));
    }
    CopySamples(*m_Frame, m_IsLimited, to);
  }

private:
  /** A frame from which decoding can start. */
  struct Entry
  {
    std::size_t  frame{};
    std::int64_t time{};
    std::int64_t position{};
  };

  const AVStream &
  Stream() const
  {
    return *m_File->streams[m_Stream];
  }

  void
  Rewind()
  {
    // The container is given, since some others name further files, or hosts.
    AVFormatContext * file = nullptr;
    Check(avformat_open_input(&file, ("file:" + m_Path).c_str(), av_find_input_format(m_Container), nullptr),
          "it is damaged, or its recording was not finished");
    m_File.reset(file);
    Check(avformat_find_stream_info(file, nullptr), "it is damaged");
    m_Stream = Check(av_find_best_stream(file, AVMEDIA_TYPE_VIDEO, -1, -1, nullptr, 0), "it has no video");
  }

  bool
  ReadPacket()
  {
    for (int status = 0;
         av_packet_unref(m_Packet.get()), (status = av_read_frame(m_File.get(), m_Packet.get())) != AVERROR_EOF;)
    {
      Check(status, "it is damaged");
      if (m_Packet->stream_index == m_Stream && m_Packet->size > 0)
      {
        return true;
      }
    }
    return false;
  }

  /** Counts the frames, since containers need not, and finds their entries and their times. */
  void
  Survey()
  {
    const bool                reorders = Stream().codecpar->video_delay > 0;
    std::vector<std::int64_t> times;
    std::int64_t              latest = INT64_MIN;
    m_Entries.emplace_back();
    while (ReadPacket())
    {
      if ((m_Packet->flags & AV_PKT_FLAG_CORRUPT) != 0)
      {
        throw CutShort(times.size());
      }
      const bool         hasTime = m_Packet->pts != AV_NOPTS_VALUE;
      const std::int64_t time = hasTime ? m_Packet->pts : m_Packet->dts;
      while (m_Entries.size() > 1 && m_Entries.back().time >= time)
      {
        m_Entries.pop_back(); // this frame comes before it, and needs earlier ones
      }
      if ((m_Packet->flags & AV_PKT_FLAG_DISCARD) != 0)
      {
        continue;
      }
      if ((m_Packet->flags & AV_PKT_FLAG_KEY) != 0 && !times.empty() && time > latest && (hasTime || !reorders))
      {
        m_Entries.push_back({ times.size(), time, m_Packet->pos });
      }
      latest = std::max(latest, time);
      times.push_back(time);
    }
    frames = times.size();
    std::sort(times.begin(), times.end());
    TakeTimes(times);
  }

  void
  TakeTimes(const std::vector<std::int64_t> & times)
  {
    if (times.empty())
    {
      throw Error("it has no frames");
    }
    const double tick = av_q2d(Stream().time_base);
    const double span = static_cast<double>(times.back()) - static_cast<double>(times.front());
    const double mean = span / std::max<double>(static_cast<double>(frames) - 1, 1);
    const double stated = Stream().avg_frame_rate.num > 0 ? 1 / av_q2d(Stream().avg_frame_rate) : mean * tick;
    const double duration = Stream().duration > 0 ? static_cast<double>(Stream().duration) * tick : 0;
    const double slack = 2.5 * std::max(stated, mean * tick);
    RequireWhole(static_cast<double>(times.back()) * tick + slack, span * tick + slack, duration);

    // Matroska rounds its times to milliseconds.
    const double rounding = stated > 1.01 * tick || stated < tick ? 1 : 0;
    const auto   isUneven = [&](std::int64_t a, std::int64_t b) {
      return std::abs(static_cast<double>(b) - static_cast<double>(a) - mean) > 0.4 * mean + rounding;
    };
    if (const auto gap = std::adjacent_find(times.begin(), times.end(), isUneven); gap != times.end())
    {
      warning = "its frames are not evenly spaced in time, as when some were dropped";
      return;
    }
    interval = std::abs(stated * static_cast<double>(frames - 1) - span * tick) <= tick ? stated : mean * tick;
  }

  /** All in seconds. A container that was cut short still says how long it was. */
  void
  RequireWhole(double end, double length, double streamDuration) const
  {
    const double           counted = std::string_view(m_Container) == "avi"
                                       ? static_cast<double>(Stream().nb_frames) * av_q2d(Stream().time_base)
                                       : streamDuration;
    const double           ofFile = m_File->nb_streams == 1 ? static_cast<double>(m_File->duration) / AV_TIME_BASE : 0;
    constexpr std::int64_t ofPipe = 1 << 30; // the count in an AVI whose writer could not go back
    if ((counted > length && Stream().nb_frames < ofPipe) || (counted == 0 && ofFile > end))
    {
      throw CutShort(frames);
    }
  }

  void
  Enter(const Entry & entry)
  {
    m_Next.reset();
    avcodec_flush_buffers(m_Decoder.get());
    if (entry.frame == 0)
    {
      Rewind();
    }
    else
    {
      Check(av_seek_frame(m_File.get(), m_Stream, entry.time, AVSEEK_FLAG_BACKWARD), "it cannot be searched");
      while (ReadPacket() && m_Packet->pos < entry.position)
      {
      }
      if (m_Packet->pos != entry.position)
      {
        throw Error(Text("its index does not lead to frame ", entry.frame));
      }
      Check(avcodec_send_packet(m_Decoder.get(), m_Packet.get()), Text("its frame ", entry.frame, " is damaged"));
    }
    m_Next = entry.frame;
  }

  void
  DecodeUpTo(std::size_t frame)
  {
    const Entry & entry = *std::prev(std::partition_point(
      m_Entries.begin(), m_Entries.end(), [&](const Entry & other) { return other.frame <= frame; }));
    if (!m_Next || m_Next > frame + 1 || m_Next < entry.frame)
    {
      Enter(entry);
    }
    for (std::size_t next = std::exchange(m_Next, std::nullopt).value_or(0); next <= frame; ++next)
    {
      const std::string damage = Text("its frame ", next, " is damaged");
      int               status = 0;
      while ((status = avcodec_receive_frame(m_Decoder.get(), m_Frame.get())) == AVERROR(EAGAIN))
      {
        Check(avcodec_send_packet(m_Decoder.get(), ReadPacket() ? m_Packet.get() : nullptr), damage);
      }
      Check(status, damage);
      if (Checksums::HaveFailed(m_Decoder.get()) || m_Frame->decode_error_flags != 0 ||
          (m_Frame->flags & AV_FRAME_FLAG_CORRUPT) != 0)
      {
        throw Error(damage);
      }
    }
    m_Next = frame + 1;
  }

  std::string                                                                      m_Path;
  const char *                                                                     m_Container;
  std::unique_ptr<AVFormatContext, Freeing<AVFormatContext, avformat_close_input>> m_File;
  int                                                                              m_Stream{};
  Codec                                                                            m_Decoder;
  Packet                                                                           m_Packet{ av_packet_alloc() };
  Frame                                                                            m_Frame{ av_frame_alloc() };
  AVPixelFormat                                                                    m_Format{};
  bool                                                                             m_IsLimited{};
  std::vector<Entry>                                                               m_Entries;
  std::optional<std::size_t> m_Next; ///< the frame after the one that is held
};
} // namespace

std::unique_ptr<VideoReader>
OpenReader(const std::string & path, const char * container)
{
  av_log_set_callback(Checksums::Listen);
  return std::make_unique<Reader>(path, container);
}
} // namespace itk::optics::io::ffmpeg
