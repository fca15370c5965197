// SPDX-License-Identifier: Apache-2.0
#include "IO/Formats/Video/Ffmpeg.h"

extern "C" {
#include <libavutil/opt.h>
#include <libswscale/swscale.h>
}

namespace itk::optics::io::ffmpeg
{
namespace
{
class Writer final : public FilmWriter
{
public:
  Writer(const std::string & path, const std::string & comment)
  {
    AVFormatContext * file = nullptr;
    Check(avformat_alloc_output_context2(&file, nullptr, nullptr, ("file:" + path).c_str()));
    m_File.reset(file);
    av_dict_set(&file->metadata, "comment", comment.c_str(), 0);
    Check(avio_open(&file->pb, file->url, AVIO_FLAG_WRITE));
  }

  void
  Append(const std::uint8_t * colours, int width, int height) override
  {
    if (!m_Encoder)
    {
      Start(width / 2 * 2, height / 2 * 2);
    }
    // An odd row or column is cut off, since scaling would blur the text.
    m_Scaler.reset(sws_getCachedContext(m_Scaler.release(),
                                        width / 2 * 2,
                                        height / 2 * 2,
                                        AV_PIX_FMT_RGB24,
                                        m_Frame->width,
                                        m_Frame->height,
                                        AV_PIX_FMT_YUV420P,
                                        SWS_BICUBIC | SWS_ACCURATE_RND,
                                        nullptr,
                                        nullptr,
                                        nullptr));
    const std::array<const std::uint8_t *, 4> top{ colours + std::ptrdiff_t{ 3 } * width * (height - 1) };
    const std::array<int, 4>                  stride{ -3 * width };
    Check(av_frame_make_writable(m_Frame.get()));
    sws_scale(m_Scaler.get(), top.data(), stride.data(), 0, height / 2 * 2, m_Frame->data, m_Frame->linesize);
    Encode(m_Frame.get());
    ++m_Frame->pts;
  }

  void
  Close() override
  {
    if (!m_Encoder)
    {
      throw Error("it has no frames");
    }
    Encode(nullptr);
    Check(av_write_trailer(m_File.get()));
    Check(avio_closep(&m_File->pb));
  }

private:
  void
  Start(int width, int height)
  {
    // Not every FFmpeg has H.264, which most players prefer.
    const AVCodec * h264 = avcodec_find_encoder_by_name("libx264");
    m_Encoder.reset(avcodec_alloc_context3(h264 ? h264 : avcodec_find_encoder(AV_CODEC_ID_MPEG4)));
    m_Frame->width = m_Encoder->width = width;
    m_Frame->height = m_Encoder->height = height;
    m_Frame->format = m_Encoder->pix_fmt = AV_PIX_FMT_YUV420P;
    m_Frame->pts = 0;
    m_Encoder->colorspace = AVCOL_SPC_SMPTE170M;
    m_Encoder->time_base = { 1, Rate };
    m_Encoder->framerate = { Rate, 1 };
    m_Encoder->max_b_frames = 0;
    m_Encoder->flags |= (m_File->oformat->flags & AVFMT_GLOBALHEADER) != 0 ? AV_CODEC_FLAG_GLOBAL_HEADER : 0;
    if (h264)
    {
      av_opt_set(m_Encoder->priv_data, "preset", "veryfast", 0);
      av_opt_set(m_Encoder->priv_data, "crf", "18", 0);
    }
    else
    {
      m_Encoder->flags |= AV_CODEC_FLAG_QSCALE;
      m_Frame->quality = m_Encoder->global_quality = 2 * FF_QP2LAMBDA;
    }
    Check(avcodec_open2(m_Encoder.get(), nullptr, nullptr));
    Check(av_frame_get_buffer(m_Frame.get(), 0));
    AVStream * stream = avformat_new_stream(m_File.get(), nullptr);
    stream->time_base = m_Encoder->time_base;
    stream->avg_frame_rate = m_Encoder->framerate;
    Check(avcodec_parameters_from_context(stream->codecpar, m_Encoder.get()));
    av_opt_set(m_File->priv_data, "movflags", "faststart", 0); // of an MP4: it plays while it loads
    Check(avformat_write_header(m_File.get(), nullptr));
  }

  void
  Encode(const AVFrame * frame)
  {
    Check(avcodec_send_frame(m_Encoder.get(), frame));
    for (int status = 0; (status = avcodec_receive_packet(m_Encoder.get(), m_Packet.get())) != AVERROR(EAGAIN) &&
                         status != AVERROR_EOF;)
    {
      Check(status);
      m_Packet->duration = 1;
      av_packet_rescale_ts(m_Packet.get(), m_Encoder->time_base, m_File->streams[0]->time_base);
      Check(av_interleaved_write_frame(m_File.get(), m_Packet.get()));
    }
  }

  static void
  CloseFile(AVFormatContext * file)
  {
    avio_closep(&file->pb);
    avformat_free_context(file);
  }

  std::unique_ptr<AVFormatContext, void (*)(AVFormatContext *)> m_File{ nullptr, CloseFile };
  std::unique_ptr<SwsContext, void (*)(SwsContext *)>           m_Scaler{ nullptr, sws_freeContext };
  Codec                                                         m_Encoder;
  Frame                                                         m_Frame{ av_frame_alloc() };
  Packet                                                        m_Packet{ av_packet_alloc() };
};
} // namespace

std::unique_ptr<FilmWriter>
OpenWriter(const std::string & path, const std::string & comment)
{
  av_log_set_level(AV_LOG_QUIET);
  return std::make_unique<Writer>(path, comment);
}
} // namespace itk::optics::io::ffmpeg

extern "C" __attribute__((visibility("default")))
const itk::optics::io::VideoPlugin ITK_OPTICS_VIDEO_PLUGIN{ itk::optics::io::ffmpeg::OpenReader,
                                                            itk::optics::io::ffmpeg::OpenWriter };
