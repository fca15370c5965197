// SPDX-License-Identifier: Apache-2.0
// From FFmpeg's pixel formats to a camera's counts.
#include "IO/Formats/Video/Ffmpeg.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace itk::optics::io::ffmpeg
{
namespace
{
struct Layout
{
  explicit Layout(AVPixelFormat pixelFormat)
    : format(av_pix_fmt_desc_get(pixelFormat))
  {
    if (!format || Has(AV_PIX_FMT_FLAG_FLOAT) || format->comp[0].depth > 16)
    {
      throw Error(Text("its pixel format, ", format ? format->name : "unknown", ", is not supported"));
    }
    if (pixelFormat == AV_PIX_FMT_RGB555LE)
    {
      throw Error("its 16-bit pixels may be grey or three colours of 5 bits, since AVI has no standard for deep grey; "
                  "save it with FFV1");
    }
    const bool isMosaic = Has(AV_PIX_FMT_FLAG_BAYER);
    channels = !isMosaic && Has(AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL) ? 3 : 1;
    bits =
      isMosaic ? av_get_bits_per_pixel(format) : format->comp[channels == 3 && !Has(AV_PIX_FMT_FLAG_PAL) ? 1 : 0].depth;
  }

  bool
  Has(std::uint64_t flags) const
  {
    return (format->flags & flags) != 0;
  }

  const AVPixFmtDescriptor * format;
  int                        channels{};
  int                        bits{};
};

/** By a value of the limited range, the one that it stands for. */
std::vector<std::uint16_t>
FullRangeOf(int bits)
{
  std::vector<std::uint16_t> values(1 << bits);
  const auto                 step = static_cast<double>(values.size()) / 256;
  for (std::size_t stored = 0; stored < values.size(); ++stored)
  {
    values[stored] = static_cast<std::uint16_t>(
      std::lround(std::clamp((static_cast<double>(stored) / step - 16) / 219, 0.0, 1.0) * (256 * step - 1)));
  }
  return values;
}

void
ReadRow(const AVFrame & frame, const Layout & layout, int y, int channel, std::vector<std::uint16_t> & row)
{
  const std::uint8_t * stored = frame.data[0] + std::ptrdiff_t{ y } * frame.linesize[0];
  if (layout.Has(AV_PIX_FMT_FLAG_PAL))
  {
    const auto * palette = reinterpret_cast<const std::uint32_t *>(frame.data[1]);
    std::transform(stored, stored + row.size(), row.begin(), [&](std::uint8_t index) {
      return palette[index] >> (16 - 8 * channel) & 255;
    });
  }
  else if (layout.channels == 1 && layout.bits == 8 && layout.format->comp[0].step == 1)
  {
    std::copy_n(stored, row.size(), row.begin());
  }
  else
  {
    const AVPixFmtDescriptor * grey =
      av_pix_fmt_desc_get(layout.Has(AV_PIX_FMT_FLAG_BE) ? AV_PIX_FMT_GRAY16BE : AV_PIX_FMT_GRAY16LE);
    av_read_image_line(row.data(),
                       const_cast<const std::uint8_t **>(frame.data),
                       frame.linesize,
                       layout.Has(AV_PIX_FMT_FLAG_BAYER) ? grey : layout.format,
                       0,
                       y,
                       channel,
                       frame.width,
                       0);
  }
}

template <typename TSample>
void
CopyAs(const AVFrame & frame, const Layout & layout, bool isLimited, TSample * to)
{
  const std::vector<std::uint16_t> fullRange = isLimited ? FullRangeOf(layout.bits) : std::vector<std::uint16_t>();
  std::vector<std::uint16_t>       row(frame.width);
  for (int y = 0; y < frame.height; ++y, to += row.size() * layout.channels)
  {
    for (int channel = 0; channel < layout.channels; ++channel)
    {
      ReadRow(frame, layout, y, channel, row);
      for (std::size_t x = 0; x < row.size(); ++x)
      {
        to[x * layout.channels + channel] = static_cast<TSample>(fullRange.empty() ? row[x] : fullRange[row[x]]);
      }
    }
  }
}
} // namespace

void
DescribeSamples(AVPixelFormat format, VideoReader & video)
{
  const Layout layout(format);
  video.channels = layout.channels;
  video.bits = layout.bits;
  video.isMosaic = layout.Has(AV_PIX_FMT_FLAG_BAYER);
}

bool
HasLimitedRange(const AVFrame & frame)
{
  const Layout layout(static_cast<AVPixelFormat>(frame.format));
  if (layout.format->nb_components < 3 || layout.Has(AV_PIX_FMT_FLAG_RGB) || frame.color_range == AVCOL_RANGE_JPEG ||
      std::string_view(layout.format->name).substr(0, 4) == "yuvj")
  {
    return false;
  }
  std::vector<std::uint16_t> luma(static_cast<std::size_t>(frame.width) * frame.height);
  CopyAs(frame, layout, false, luma.data());
  const auto isFarOut = [shift = layout.bits - 8](int value) { return value >> shift < 8 || value >> shift > 245; };
  return frame.color_range == AVCOL_RANGE_MPEG ||
         std::count_if(luma.begin(), luma.end(), isFarOut) <= std::ptrdiff_t{ frame.width } * frame.height / 1000;
}

void
CopySamples(const AVFrame & frame, bool isLimited, std::uint8_t * to)
{
  const Layout layout(static_cast<AVPixelFormat>(frame.format));
  layout.bits > 8 ? CopyAs(frame, layout, isLimited, reinterpret_cast<std::uint16_t *>(to))
                  : CopyAs(frame, layout, isLimited, to);
}
} // namespace itk::optics::io::ffmpeg
