// SPDX-License-Identifier: Apache-2.0
// libjpeg only warns about missing data and fills it with grey, and ITK's reader passes that on as a picture.
#include "Core/detail/Error.h"
#include "IO/Raster.h"

#include <csetjmp>
#include <cstdio>
#include <filesystem>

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
  Decompressor()
  {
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

private:
  [[noreturn]] static void
  Fail(j_common_ptr state)
  {
    // NOLINTNEXTLINE(modernize-avoid-setjmp-longjmp)
    std::longjmp(static_cast<Decompressor *>(state->client_data)->m_Return, 1);
  }

  jpeg_decompress_struct m_State{};
  jpeg_error_mgr         m_Errors{};
  std::jmp_buf           m_Return{};
};
} // namespace

Raster
DecodeJpeg(const std::string & path)
{
  const std::string bytes = ReadStart(path, std::filesystem::file_size(path));
  Decompressor      jpeg;
  Raster            raster;
  jpeg.Try([&](j_decompress_ptr state) {
    jpeg_mem_src(state, reinterpret_cast<const unsigned char *>(bytes.data()), bytes.size());
    jpeg_read_header(state, TRUE);
    raster.size = { state->image_width, state->image_height, 1 };
    raster.channels = state->num_components;
  });
  if (raster.channels != 1 && raster.channels != 3)
  {
    throw Error("only grey and RGB JPEG files are supported");
  }
  std::uint8_t * pixels = raster.Allocate();
  jpeg.Try([&](j_decompress_ptr state) {
    jpeg_start_decompress(state);
    while (state->output_scanline < state->output_height)
    {
      JSAMPROW row = pixels + state->output_scanline * raster.size[0] * raster.channels;
      jpeg_read_scanlines(state, &row, 1);
    }
  });
  return raster;
}
} // namespace itk::optics::io
