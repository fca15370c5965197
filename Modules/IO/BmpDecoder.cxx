// SPDX-License-Identifier: Apache-2.0
// ITK's BMP reader refuses the header versions that current programs write, and makes up what a truncated file lacks.
#include "Core/detail/Error.h"
#include "IO/Raster.h"

#include <filesystem>

namespace itk::optics::io
{
namespace
{
enum Compression : std::uint8_t
{
  None = 0,
  RunLength8 = 1,
  BitFields = 3
};

class BmpFile
{
public:
  explicit BmpFile(const std::string & path)
    : m_Bytes(ReadStart(path, std::filesystem::file_size(path)))
  {}

  /** A little-endian number. Every access goes through here, so none leaves the file. */
  std::uint32_t
  At(std::size_t offset, std::size_t bytes = 1) const
  {
    if (offset + bytes > m_Bytes.size())
    {
      throw Error("it is truncated");
    }
    std::uint32_t value = 0;
    for (std::size_t i = bytes; i-- > 0;)
    {
      value = value << 8 | static_cast<std::uint8_t>(m_Bytes[offset + i]);
    }
    return value;
  }

private:
  std::string m_Bytes;
};

/** Calls put(x, row, index) for each pixel of run-length coded data. */
template <typename TPut>
void
ExpandRuns(const BmpFile & file, std::size_t offset, const TPut & put)
{
  for (std::size_t x = 0, row = 0;;)
  {
    const std::uint32_t count = file.At(offset);
    const std::uint32_t code = file.At(offset + 1);
    offset += 2;
    if (count > 0 || code > 2)
    {
      for (std::uint32_t i = 0; i < (count > 0 ? count : code); ++i)
      {
        put(x++, row, count > 0 ? code : file.At(offset + i));
      }
      offset += count > 0 ? 0 : code + code % 2;
    }
    else if (code == 0)
    {
      x = 0;
      ++row;
    }
    else if (code == 1)
    {
      return;
    }
    else
    {
      x += file.At(offset++);
      row += file.At(offset++);
    }
  }
}
} // namespace

Raster
DecodeBmp(const std::string & path)
{
  const BmpFile       file(path);
  const std::size_t   pixelOffset = file.At(10, 4);
  const std::size_t   headerBytes = file.At(14, 4);
  const std::int64_t  width = static_cast<std::int32_t>(file.At(18, 4));
  const std::int64_t  signedHeight = static_cast<std::int32_t>(file.At(22, 4));
  const std::uint32_t bits = file.At(28, 2);
  const std::uint32_t compression = file.At(30, 4);

  const bool indexed = bits == 1 || bits == 4 || bits == 8;
  const bool runs = compression == RunLength8 && bits == 8;
  const bool usualMasks = compression == BitFields && bits == 32 && file.At(54, 4) == 0xff0000 &&
                          file.At(58, 4) == 0xff00 && file.At(62, 4) == 0xff;
  const bool plain = compression == None && (indexed || bits == 24 || bits == 32);
  if (headerBytes < 40 || width < 0 || !(plain || runs || usualMasks))
  {
    throw Error(Text("this kind of BMP is not supported (", bits, " bits, compression ", compression, ")"));
  }

  Raster raster;
  raster.size = { static_cast<std::size_t>(width), static_cast<std::size_t>(std::abs(signedHeight)), 1 };
  raster.channels = 3;
  std::uint8_t * pixels = raster.Allocate();
  const auto     put = [&](std::size_t x, std::size_t row, std::uint32_t value) {
    if (x < raster.size[0] && row < raster.size[1])
    {
      const std::uint32_t colour = indexed ? file.At(14 + headerBytes + 4 * std::size_t{ value }, 3) : value;
      std::uint8_t * pixel = pixels + 3 * ((signedHeight < 0 ? row : raster.size[1] - 1 - row) * raster.size[0] + x);
      pixel[0] = colour >> 16;
      pixel[1] = colour >> 8;
      pixel[2] = colour;
    }
  };

  if (runs)
  {
    ExpandRuns(file, pixelOffset, [](std::size_t, std::size_t, std::uint32_t) {}); // finds truncation first
    std::memset(pixels, 0, raster.Pixels() * raster.channels);
    ExpandRuns(file, pixelOffset, put);
    return raster;
  }
  const std::size_t rowBytes = (raster.size[0] * bits + 31) / 32 * 4;
  for (std::size_t row = 0; row < raster.size[1]; ++row)
  {
    for (std::size_t x = 0; x < raster.size[0]; ++x)
    {
      const std::size_t offset = pixelOffset + row * rowBytes + x * bits / 8;
      put(x, row, indexed ? file.At(offset) >> (8 - bits - x * bits % 8) & ((1U << bits) - 1) : file.At(offset, 3));
    }
  }
  return raster;
}
} // namespace itk::optics::io
