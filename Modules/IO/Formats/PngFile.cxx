// SPDX-License-Identifier: Apache-2.0
// ITK 5.2's own reader and writer abort the process on a damaged file or a full disk.
#include "Core/detail/Error.h"
#include "IO/Formats/Decoders.h"
#include "IO/Formats/Encoders.h"
#include "IO/Support/ByteSource.h"
#include "itkByteSwapper.h"
#include "itk_png.h"

#include <csetjmp>
#include <cstdio>
#include <numeric>
#include <system_error>

namespace itk::optics::io
{
namespace
{
/** A file, and libpng's state for reading or for writing it. */
class PngStream
{
public:
  PngStream(const std::string & path, bool writes)
    : m_Writes(writes)
    , m_File(std::fopen(path.c_str(), writes ? "wb" : "rb"), std::fclose)
  {
    if (!m_File)
    {
      throw Error(std::generic_category().message(errno));
    }
    const auto create = writes ? png_create_write_struct : png_create_read_struct;
    m_Png = create(PNG_LIBPNG_VER_STRING, this, Fail, [](png_structp, png_const_charp) {});
    m_Info = png_create_info_struct(m_Png);
    if (!m_Info)
    {
      Destroy();
      throw Error("libpng cannot start");
    }
    png_init_io(m_Png, m_File.get());
  }
  PngStream(const PngStream &) = delete;
  PngStream &
  operator=(const PngStream &) = delete;
  ~PngStream() { Destroy(); }

  /** Runs libpng calls, and throws if they fail. `calls` must hold nothing that has a destructor. */
  template <typename TCalls>
  void
  Try(const TCalls & calls)
  {
    if (setjmp(png_jmpbuf(m_Png)) != 0) // NOLINT(modernize-avoid-setjmp-longjmp): libpng's way to report errors
    {
      throw Error(m_Fault);
    }
    calls(m_Png, m_Info);
  }

  void
  Close()
  {
    if (std::fclose(m_File.release()) != 0)
    {
      throw Error(std::generic_category().message(errno));
    }
  }

private:
  [[noreturn]] static void
  Fail(png_structp png, png_const_charp message)
  {
    static_cast<PngStream *>(png_get_error_ptr(png))->NoteFault(message);
    png_longjmp(png, 1);
  }

  void
  NoteFault(const char * message)
  {
    if (std::ferror(m_File.get()) != 0)
    {
      m_Fault = std::generic_category().message(errno);
    }
    else if (std::feof(m_File.get()) != 0)
    {
      m_Fault = "it is truncated";
    }
    else
    {
      m_Fault = m_Writes ? message : Text("it is damaged (", message, ")");
    }
  }

  void
  Destroy()
  {
    m_Writes ? png_destroy_write_struct(&m_Png, &m_Info) : png_destroy_read_struct(&m_Png, &m_Info, nullptr);
  }

  bool                                             m_Writes;
  std::unique_ptr<std::FILE, int (*)(std::FILE *)> m_File;
  png_structp                                      m_Png{};
  png_infop                                        m_Info{};
  std::string                                      m_Fault;
};

struct PngSteps
{
  int          passes{};
  unsigned int greyBits{}; ///< that are significant among 16, if that is stated
};

Raster
ReadPngHeader(PngStream & file, PngSteps & steps)
{
  Raster raster; // what PNG says of scale is about print
  file.Try([&](png_structp png, png_infop info) {
    png_read_info(png, info);
    png_set_expand(png); // palettes, greys of fewer than 8 bits, and a transparent colour
    if (ByteSwapper<std::uint16_t>::SystemIsLittleEndian())
    {
      png_set_swap(png);
    }
    if (png_color_8p bits = nullptr; png_get_sBIT(png, info, &bits) != 0)
    {
      if (png_get_bit_depth(png, info) == 16 && png_get_color_type(png, info) == PNG_COLOR_TYPE_GRAY)
      {
        steps.greyBits = bits->gray;
      }
      else
      {
        png_set_shift(png, bits);
      }
    }
    steps.passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    raster.size = { png_get_image_width(png, info), png_get_image_height(png, info), 1 };
    raster.channels = png_get_channels(png, info);
    raster.type = png_get_bit_depth(png, info) > 8 ? PixelType::UInt16 : PixelType::UInt8;
  });
  raster.hasAlpha = raster.channels % 2 == 0;
  raster.wasIntegers = true;
  return raster;
}

/** Goes from chunk to chunk until the first image ends. Throws if it never does, or is an animation. */
bool
HasMorePngs(ByteSource & file)
{
  std::string   head(8, '\0');
  std::uint64_t at = head.size();
  for (; head.substr(4) != "IEND"; at += 12 + NumberIn(head.data(), 4, true))
  {
    file.Read(at, head.size(), head.data());
    if (head.substr(4) == "acTL")
    {
      throw Error("animated PNG is not supported");
    }
  }
  if (at + head.size() <= file.Bytes())
  {
    file.Read(at, head.size(), head.data());
  }
  return head.substr(1, 3) == "PNG";
}

/** PNG has the significant bits highest. Some programs state their number, and yet store the plain counts. */
void
KeepSignificantBits(std::uint16_t * samples, std::size_t count, unsigned int bits)
{
  const unsigned int spare = 16 - bits;
  const unsigned int used = std::accumulate(samples, samples + count, 0U, std::bit_or());
  // Scaling up values as low as these leaves no more than a rounding in the spare bits.
  if (used >> bits != 0 || used % (1U << spare) <= 1)
  {
    std::transform(samples, samples + count, samples, [=](std::uint16_t sample) { return sample >> spare; });
  }
}
} // namespace

Raster
OpenPng(const std::string & path)
{
  PngSteps  steps;
  PngStream header(path, false);
  Raster    raster = ReadPngHeader(header, steps);
  raster.RequireSlice();
  raster.warning = HasMorePngs(*OpenBytes(path)) ? MoreImagesWarning : "";
  raster.ReadSliceBySlice([path, steps, shape = raster](std::size_t, unsigned int, std::uint8_t * to) mutable {
    PngStream file(path, false);
    RequireSameShape(ReadPngHeader(file, steps), shape);
    file.Try([&](png_structp png, png_infop) {
      for (std::size_t row = 0; row < steps.passes * shape.size[1]; ++row)
      {
        png_read_row(png, to + row % shape.size[1] * shape.size[0] * shape.PixelBytes(), nullptr);
      }
      png_read_end(png, nullptr);
    });
    if (steps.greyBits > 0 && steps.greyBits < 16)
    {
      KeepSignificantBits(reinterpret_cast<std::uint16_t *>(to), shape.SliceBytes() / 2, steps.greyBits);
    }
  });
  return raster;
}

void
WritePng(const std::string & path, const SeriesHeader & header, const float * values)
{
  float least = std::numeric_limits<float>::max();
  float most = -least;
  std::for_each_n(values, header.Pixels(), [&](float value) {
    least = std::isfinite(value) ? std::min(least, value) : least;
    most = std::isfinite(value) ? std::max(most, value) : most;
  });
  const double              black = std::isnan(header.displayRange[0]) ? least : header.displayRange[0];
  const double              white = std::isnan(header.displayRange[1]) ? most : header.displayRange[1];
  const double              scale = white > black ? 255 / (white - black) : 0;
  std::vector<std::uint8_t> bytes(header.Pixels());
  std::transform(values, values + bytes.size(), bytes.begin(), [&](float value) {
    const double level = (value - black) * scale + 0.5;
    return static_cast<std::uint8_t>(level > 0 ? std::min(level, 255.0) : 0);
  });
  WritePng(path, header, bytes.data());
}

void
WritePng(const std::string & path, const SeriesHeader & header, const std::uint8_t * values)
{
  const auto                size = header.size;
  const auto                channels = size[2];
  std::vector<std::uint8_t> pixels(size[0] * channels);
  const bool                isBottomUp = IsBottomUp(header);
  std::string               key = "Software";
  std::string               maker = NotesToStore(header, false)[MakerKey];
  png_text                  text{};
  text.compression = PNG_TEXT_COMPRESSION_NONE;
  text.key = key.data();
  text.text = maker.data();
  PngStream file(path, true);
  file.Try([&](png_structp png, png_infop info) {
    png_set_IHDR(png,
                 info,
                 size[0],
                 size[1],
                 8,
                 channels == 3 ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_GRAY,
                 PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);
    // Trying each filter on each row takes as long as the rest.
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_SUB);
    png_set_compression_level(png, 3);
    // ITK reads these numbers as millimetres, whatever the unit.
    png_set_sCAL(png, info, PNG_SCALE_METER, header.placement.spacing[0], header.placement.spacing[1]);
    png_set_text(png, info, &text, 1);
    png_write_info(png, info);
    for (std::size_t row = 0; row < size[1]; ++row)
    {
      for (std::size_t channel = 0; channel < channels; ++channel)
      {
        const std::uint8_t * from = values + (channel * size[1] + (isBottomUp ? size[1] - 1 - row : row)) * size[0];
        for (std::size_t x = 0; x < size[0]; ++x)
        {
          pixels[x * channels + channel] = from[x];
        }
      }
      png_write_row(png, pixels.data());
    }
    png_write_end(png, nullptr);
  });
  file.Close();
}
} // namespace itk::optics::io
