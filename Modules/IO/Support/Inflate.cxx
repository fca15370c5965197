// SPDX-License-Identifier: Apache-2.0
#include "IO/Support/Inflate.h"

#include "itk_zlib.h"

#include <vector>

namespace itk::optics::io
{
std::size_t
InflatedBytes(std::istream & file, std::size_t & packedBytes)
{
  std::vector<char>  in(1 << 16);
  std::vector<Bytef> out(1 << 18);
  z_stream           stream{};
  std::size_t        bytes = 0;
  const auto         hasInput = [&] {
    if (stream.avail_in == 0)
    {
      stream.avail_in = file.read(in.data(), static_cast<std::streamsize>(in.size())).gcount();
      stream.next_in = reinterpret_cast<Bytef *>(in.data());
    }
    return stream.avail_in > 0;
  };
  int status = inflateInit2(&stream, 15 + 32); // either a zlib or a gzip header
  while (status == Z_OK)
  {
    hasInput();
    stream.next_out = out.data();
    stream.avail_out = out.size();
    status = inflate(&stream, Z_NO_FLUSH);
    bytes += out.size() - stream.avail_out;
    packedBytes = stream.total_in;
    if (status == Z_STREAM_END && hasInput() && stream.next_in[0] == 0x1f)
    {
      status = inflateReset(&stream); // gzip data may come in several members
    }
  }
  inflateEnd(&stream);
  return status == Z_STREAM_END ? bytes : 0;
}
} // namespace itk::optics::io
