// SPDX-License-Identifier: Apache-2.0
// ITK's reader takes a truncated file for a whole one.
#include "Core/detail/Error.h"
#include "IO/Formats/Decoders.h"
#include "IO/Support/ByteSource.h"

#include <algorithm>
#include <cstring>

namespace itk::optics::io
{
namespace
{
enum Compression : std::uint8_t
{
  None = 0,
  RunLength8 = 1,
  RunLength4 = 2,
  BitFields = 3,
  AlphaBitFields = 6
};

/** The `index`th of the numbers of 1, 2, 4 or 8 bits in a byte, the highest first. */
std::uint32_t
BitsOf(std::uint32_t byte, std::size_t index, std::uint32_t bits)
{
  return byte >> (8 - bits - index * bits % 8) & ((1U << bits) - 1);
}

/** Calls put(x, row, index) for each pixel of run-length coded data. */
template <typename TPut>
void
ExpandRuns(const std::vector<std::uint8_t> & data, std::uint32_t bits, const TPut & put)
{
  const auto at = [&](std::size_t offset) -> std::uint32_t {
    return offset < data.size() ? data[offset] : throw Error("it is truncated");
  };
  for (std::size_t offset = 0, x = 0, row = 0;;)
  {
    const std::uint32_t count = at(offset);
    const std::uint32_t code = at(offset + 1);
    offset += 2;
    if (count > 0 || code > 2)
    {
      for (std::uint32_t i = 0; i < (count > 0 ? count : code); ++i)
      {
        put(x++, row, BitsOf(count > 0 ? code : at(offset + i * bits / 8), i, bits));
      }
      offset += count > 0 ? 0 : (code * bits + 15) / 16 * 2;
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
      x += at(offset++);
      row += at(offset++);
    }
  }
}

class BmpFile
{
public:
  explicit BmpFile(const std::string & path)
    : m_File(OpenBytes(path))
    , m_PixelOffset(At(10, 4))
  {
    const std::uint32_t headerBytes = At(14, 4);
    const bool          isOld = headerBytes == 12;
    const std::int64_t  width = static_cast<std::int32_t>(At(18, isOld ? 2 : 4));
    const std::int64_t  height = static_cast<std::int32_t>(isOld ? At(20, 2) : At(22, 4));
    const std::uint32_t compression = isOld ? 0 : At(30, 4);
    m_Bits = At(isOld ? 24 : 28, 2);
    m_HasRuns = (compression == RunLength8 && m_Bits == 8) || (compression == RunLength4 && m_Bits == 4);
    const bool isIndexed = m_Bits == 1 || m_Bits == 2 || m_Bits == 4 || m_Bits == 8;
    const bool isWord = m_Bits == 16 || m_Bits == 32;
    const bool hasMasks = (compression == BitFields || compression == AlphaBitFields) && isWord;
    const bool isPlain = compression == None && (isIndexed || isWord || m_Bits == 24);
    if ((headerBytes < 40 && !isOld) || width < 0 || !(isPlain || m_HasRuns || hasMasks))
    {
      throw Error(Text("this kind of BMP is not supported (", m_Bits, " bits, compression ", compression, ")"));
    }
    m_IsTopDown = height < 0;
    shape.size = { static_cast<std::size_t>(width), static_cast<std::size_t>(std::abs(height)), 1 };
    isIndexed ? ReadPalette(std::size_t{ 14 } + headerBytes, isOld ? 3 : 4) : ReadMasks(hasMasks);
    shape.RequireSlice();
    // The padding of the last row may be missing.
    if (!m_HasRuns && m_PixelOffset + RowBytes() * (shape.size[1] - 1) + UsedBytes() > m_File->Bytes())
    {
      throw Error("it is truncated");
    }
    if (const std::uint64_t end = At(2, 4); end > m_PixelOffset && end + 2 < m_File->Bytes() && At(end, 2) == At(0, 2))
    {
      shape.warning = MoreImagesWarning;
    }
  }

  void
  Read(std::uint8_t * to) const
  {
    const auto rowAt = [&](std::size_t row) {
      return to + (m_IsTopDown ? row : shape.size[1] - 1 - row) * shape.size[0] * shape.channels;
    };
    const std::uint64_t       rest = m_File->Bytes() - std::min(m_PixelOffset, m_File->Bytes());
    std::vector<std::uint8_t> data(m_HasRuns ? rest : std::min(rest, RowBytes() * shape.size[1]));
    m_File->Read(m_PixelOffset, data.size(), data.data());
    if (m_HasRuns)
    {
      ExpandRuns(data, m_Bits, [](std::size_t, std::size_t, std::uint32_t) {}); // finds truncation first
      std::memset(to, 0, shape.SliceBytes());
      ExpandRuns(data, m_Bits, [&](std::size_t x, std::size_t row, std::uint32_t index) {
        if (x < shape.size[0] && row < shape.size[1])
        {
          PutColour(index, rowAt(row) + x * shape.channels);
        }
      });
      return;
    }
    for (std::size_t row = 0; row < shape.size[1]; ++row)
    {
      ReadRow(&data[row * RowBytes()], rowAt(row));
    }
  }

  Raster shape;

private:
  using Colour = std::array<std::uint8_t, 3>;

  std::uint32_t
  At(std::size_t offset, std::size_t count) const
  {
    std::array<std::uint8_t, 4> bytes{};
    m_File->Read(offset, count, bytes.data());
    return NumberIn(bytes.data(), count, false);
  }

  std::size_t
  UsedBytes() const
  {
    return (shape.size[0] * m_Bits + 7) / 8;
  }

  std::size_t
  RowBytes() const
  {
    return (UsedBytes() + 3) / 4 * 4;
  }

  void
  ReadPalette(std::size_t offset, std::size_t entryBytes)
  {
    const std::size_t         room = m_PixelOffset > offset ? (m_PixelOffset - offset) / entryBytes : 0;
    std::vector<std::uint8_t> bytes(std::min(std::size_t{ 1 } << m_Bits, room) * entryBytes);
    m_File->Read(offset, bytes.size(), bytes.data());
    for (std::size_t at = 0; at < bytes.size(); at += entryBytes)
    {
      m_Palette.push_back({ bytes[at + 2], bytes[at + 1], bytes[at] });
    }
    const auto isGrey = [](const Colour & colour) { return colour[0] == colour[1] && colour[0] == colour[2]; };
    shape.channels = std::all_of(m_Palette.begin(), m_Palette.end(), isGrey) ? 1 : 3;
  }

  void
  ReadMasks(bool areStated)
  {
    shape.channels = 3;
    for (unsigned int channel = 0; channel < 3; ++channel)
    {
      const std::uint32_t usual = m_Bits == 16 ? 0x7c00U >> 5 * channel : 0xff0000U >> 8 * channel;
      const std::uint32_t mask = areStated ? At(54 + 4 * channel, 4) : usual;
      m_Shifts[channel] = mask == 0 ? 0 : __builtin_ctz(mask);
      m_Greatest[channel] = mask >> m_Shifts[channel];
      if (m_Greatest[channel] > 255)
      {
        throw Error("this kind of BMP is not supported (more than 8 bits to a colour)");
      }
    }
  }

  void
  PutColour(std::uint32_t index, std::uint8_t * to) const
  {
    if (index >= m_Palette.size())
    {
      throw Error(Text("it is damaged: it uses colour ", index, " of a palette of ", m_Palette.size()));
    }
    to[0] = m_Palette[index][0];
    if (shape.channels == 3)
    {
      std::memcpy(to, m_Palette[index].data(), 3);
    }
  }

  void
  ReadRow(const std::uint8_t * from, std::uint8_t * to) const
  {
    for (std::size_t x = 0; x < shape.size[0]; ++x, to += shape.channels)
    {
      const std::uint8_t * pixel = from + x * m_Bits / 8;
      if (m_Bits <= 8)
      {
        PutColour(BitsOf(*pixel, x, m_Bits), to);
        continue;
      }
      const std::uint32_t word = NumberIn(pixel, m_Bits / 8, false);
      for (unsigned int channel = 0; channel < 3; ++channel)
      {
        const std::uint32_t greatest = m_Greatest[channel];
        const std::uint32_t value = word >> m_Shifts[channel] & greatest;
        to[channel] = greatest == 255 || greatest == 0 ? value : (value * 255 + greatest / 2) / greatest;
      }
    }
  }

  std::shared_ptr<ByteSource>  m_File;
  std::uint64_t                m_PixelOffset;
  std::uint32_t                m_Bits{};
  bool                         m_HasRuns{};
  bool                         m_IsTopDown{};
  std::vector<Colour>          m_Palette;
  std::array<std::uint32_t, 3> m_Shifts{};
  std::array<std::uint32_t, 3> m_Greatest{};
};
} // namespace

Raster
OpenBmp(const std::string & path)
{
  const BmpFile file(path);
  Raster        raster = file.shape;
  raster.ReadSliceBySlice([file](std::size_t, unsigned int, std::uint8_t * to) { file.Read(to); });
  return raster;
}
} // namespace itk::optics::io
