// SPDX-License-Identifier: Apache-2.0
// libjpeg only warns about missing data and fills it with grey, and ITK's reader passes that on as a picture.
#include "Core/detail/Error.h"
#include "IO/Formats/Decoders.h"
#include "IO/Support/ByteSource.h"

#include <csetjmp>
#include <cstdio>
#include <system_error>

#include <jpeglib.h>
// jerror.h needs the settings that jpeglib.h brings in.
#include <jerror.h>

namespace itk::optics::io
{
namespace
{
class Decompressor
{
public:
  explicit Decompressor(const std::string & path)
    : m_File(std::fopen(path.c_str(), "rb"), std::fclose)
  {
    if (!m_File)
    {
      throw Error(std::generic_category().message(errno));
    }
    m_State.err = jpeg_std_error(&m_Errors);
    m_State.client_data = this;
    m_Errors.error_exit = Fail;
    m_Errors.emit_message = [](j_common_ptr state, int level) {
      const int code = state->err->msg_code;
      if (level < 0 && code != JWRN_EXTRANEOUS_DATA && code != JWRN_JFIF_MAJOR && code != JWRN_ADOBE_XFORM)
      {
        Fail(state);
      }
    };
    Try([](j_decompress_ptr state) { jpeg_create_decompress(state); });
  }
  Decompressor(const Decompressor &) = delete;
  Decompressor &
  operator=(const Decompressor &) = delete;
  ~Decompressor() { jpeg_destroy_decompress(&m_State); }

  /** Runs libjpeg calls, and throws if they fail. `calls` must hold nothing that has a destructor. */
  template <typename TCalls>
  void
  Try(const TCalls & calls)
  {
    if (setjmp(m_Return) != 0) // NOLINT(modernize-avoid-setjmp-longjmp): libjpeg's way to report errors
    {
      std::array<char, JMSG_LENGTH_MAX> message{};
      m_Errors.format_message(reinterpret_cast<j_common_ptr>(&m_State), message.data());
      throw Error(m_Errors.msg_code == JWRN_JPEG_EOF ? "it is truncated" : message.data());
    }
    calls(&m_State);
  }

  Raster
  ReadHeader()
  {
    Raster raster;
    Try([&](j_decompress_ptr state) {
      jpeg_stdio_src(state, m_File.get());
      jpeg_read_header(state, TRUE);
      raster.size = { state->image_width, state->image_height, 1 };
      raster.channels = state->num_components;
    });
    return raster;
  }

private:
  [[noreturn]] static void
  Fail(j_common_ptr state)
  {
    // NOLINTNEXTLINE(modernize-avoid-setjmp-longjmp)
    std::longjmp(static_cast<Decompressor *>(state->client_data)->m_Return, 1);
  }

  std::unique_ptr<std::FILE, int (*)(std::FILE *)> m_File;
  jpeg_decompress_struct                           m_State{};
  jpeg_error_mgr                                   m_Errors{};
  std::jmp_buf                                     m_Return{};
};

/** Goes from marker to marker until the first image ends, and throws if it never does. */
bool
HasMoreJpegs(const std::string & path, std::size_t pixelBytes)
{
  // Of a long recording, the start is enough.
  const auto  file = OpenBytes(path);
  std::string bytes(std::min<std::uint64_t>(file->Bytes(), 4 * pixelBytes + (1 << 25)), '\0');
  file->Read(0, bytes.size(), bytes.data());
  for (std::size_t at = bytes.find('\xff'); at != std::string::npos && at + 1 < bytes.size();
       at = bytes.find('\xff', at))
  {
    const auto marker = static_cast<std::uint8_t>(bytes[++at]);
    if (marker == JPEG_EOI)
    {
      return bytes.find("\xff\xd8\xff", at) != std::string::npos;
    }
    const bool hasLength = marker >= 0xc0 && marker < 0xff && (marker < JPEG_RST0 || marker > JPEG_EOI);
    at += hasLength && at + 2 < bytes.size() ? 1 + NumberIn(&bytes[at + 1], 2, true) : 0;
  }
  throw Error("it is truncated");
}
} // namespace

Raster
OpenJpeg(const std::string & path)
{
  Raster raster = Decompressor(path).ReadHeader();
  if (raster.channels != 1 && raster.channels != 3)
  {
    throw Error("only grey and RGB JPEG files are supported");
  }
  raster.RequireSlice();
  raster.warning = HasMoreJpegs(path, raster.SliceBytes()) ? MoreImagesWarning : "";
  raster.ReadSliceBySlice([path, shape = raster](std::size_t, unsigned int, std::uint8_t * to) {
    Decompressor jpeg(path);
    RequireSameShape(jpeg.ReadHeader(), shape);
    jpeg.Try([&](j_decompress_ptr state) {
      jpeg_start_decompress(state);
      while (state->output_scanline < state->output_height)
      {
        JSAMPROW row = to + state->output_scanline * shape.size[0] * shape.channels;
        jpeg_read_scanlines(state, &row, 1);
      }
    });
  });
  return raster;
}
} // namespace itk::optics::io
