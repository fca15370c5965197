// SPDX-License-Identifier: Apache-2.0
// PBM, PGM and PPM, as text or binary. Several binary images in one file are a stack.
#include "Core/detail/Error.h"
#include "IO/Formats/Decoders.h"
#include "IO/Formats/Descriptions.h"
#include "IO/Formats/PlainSamples.h"
#include "IO/Formats/Roughness.h"
#include "IO/Support/NumberText.h"

#include <cstring>

namespace itk::optics::io
{
namespace
{
/** The words of a file, between blanks and comments. */
class NetpbmWords
{
public:
  explicit NetpbmWords(ByteSource & file)
    : m_File(file)
  {}

  /** Of a header, or with `longest` = 1 of a bitmap, whose digits need no blanks between them. */
  std::string
  Next(std::size_t longest = 24)
  {
    SkipBlanks();
    std::string word;
    for (; !HasEnded() && std::isspace(Peek()) == 0 && Peek() != '#' && word.size() < longest; ++position)
    {
      word += static_cast<char>(Peek());
    }
    return word;
  }

  std::size_t
  NextCount(std::size_t longest = 24)
  {
    const std::string word = Next(longest);
    if (const auto count = ToCount(word))
    {
      return *count;
    }
    throw Error(word.empty() ? "it is truncated" : Text("it is damaged: ", Quoted(word), " is no whole number"));
  }

  void
  SkipBlanks()
  {
    for (SkipComment(); !HasEnded() && std::isspace(Peek()) != 0; SkipComment())
    {
      ++position;
    }
  }

  /** Up to the end of its line. */
  void
  SkipComment()
  {
    for (const bool isComment = Peek() == '#'; isComment && !HasEnded() && Peek() != '\n' && Peek() != '\r';)
    {
      ++position;
    }
  }

  bool
  HasEnded() const
  {
    return position >= m_File.Bytes();
  }

  int
  Peek()
  {
    if (HasEnded())
    {
      return EOF;
    }
    if (position - m_Start >= m_Block.size())
    {
      m_Start = position;
      m_Block.resize(std::min<std::uint64_t>(4096, m_File.Bytes() - position));
      m_File.Read(position, m_Block.size(), m_Block.data());
    }
    return m_Block[position - m_Start];
  }

  std::uint64_t position{};

private:
  ByteSource &              m_File;
  std::uint64_t             m_Start{};
  std::vector<std::uint8_t> m_Block;
};

struct NetpbmHeader
{
  char        kind{}; ///< the digit after P
  std::size_t width{};
  std::size_t height{};
  std::size_t greatest{};

  explicit NetpbmHeader(NetpbmWords & words)
  {
    const std::string magic = words.Next(2);
    kind = magic.size() == 2 && magic[0] == 'P' ? magic[1] : ' ';
    width = words.NextCount();
    height = words.NextCount();
    greatest = IsBitmap() ? 1 : words.NextCount();
    if (greatest < 1 || greatest > 65535)
    {
      throw Error(Text("its header is damaged: the greatest value cannot be ", greatest));
    }
    words.SkipComment();
  }

  bool
  IsBitmap() const
  {
    return kind == '1' || kind == '4';
  }

  bool
  operator!=(const NetpbmHeader & other) const
  {
    return std::tie(kind, width, height, greatest) != std::tie(other.kind, other.width, other.height, other.greatest);
  }

  void
  Require(std::size_t value) const
  {
    if (value > greatest)
    {
      throw Error(Text("it holds ", value, " though its header allows ", greatest, " at most; is its low byte first?"));
    }
  }

  /** Makes black zero. */
  template <typename TSample>
  void
  Finish(void * memory, std::size_t count) const
  {
    auto *  samples = static_cast<TSample *>(memory);
    TSample most = 0;
    for (std::size_t i = 0; i < count; ++i)
    {
      most = std::max(most, samples[i]);
    }
    Require(most);
    if (IsBitmap())
    {
      std::transform(samples, samples + count, samples, [](TSample bit) { return 1 - bit; });
    }
  }
};

void
ReadNetpbmText(NetpbmWords & words, const NetpbmHeader & header, Raster & raster)
{
  std::uint8_t * to = raster.Allocate();
  for (std::size_t i = 0; i < raster.Pixels() * raster.channels; ++i)
  {
    const std::size_t value = header.IsBitmap() ? words.NextCount(1) : words.NextCount();
    header.Require(value);
    if (raster.type == PixelType::UInt16)
    {
      reinterpret_cast<std::uint16_t *>(to)[i] = value;
    }
    else
    {
      to[i] = header.IsBitmap() ? 1 - value : value;
    }
  }
  if (!header.IsBitmap() && words.HasEnded())
  {
    raster.warning = "it does not end with a line break, so its last number may be cut short";
  }
  else if (!words.Next().empty())
  {
    throw Error("it holds more numbers than its header claims");
  }
}

/** Where the samples of each image start. */
std::vector<std::uint64_t>
FindNetpbmImages(NetpbmWords & words, const NetpbmHeader & header, std::size_t imageBytes, std::uint64_t fileBytes)
{
  std::vector<std::uint64_t> starts;
  while (true)
  {
    // One blank ends the header. Windows programs write two for a line break, and some a space before theirs.
    const int           blank = words.Peek();
    const std::uint64_t end = ++words.position + imageBytes;
    const bool          hasRoom = blank == '\r' ? end < fileBytes : blank == ' ' && end + 1 == fileBytes;
    words.position += hasRoom && words.Peek() == '\n' ? 1 : 0;
    starts.push_back(words.position);
    words.position += imageBytes;
    if (words.position > fileBytes)
    {
      throw Error(Text("it is truncated within image ", starts.size()));
    }
    words.SkipBlanks();
    if (words.HasEnded())
    {
      return starts;
    }
    if (words.Peek() != 'P')
    {
      throw Error("it holds more pixels than its header claims");
    }
    if (NetpbmHeader(words) != header)
    {
      throw Error(Text("image ", starts.size() + 1, " differs from the first in size or in type"));
    }
  }
}

/** By the middle of a 16-bit image. */
bool
LooksSwapped(ByteSource & file, std::uint64_t start, const Raster & raster)
{
  std::vector<std::uint8_t> bytes(std::min<std::size_t>(raster.SliceBytes(), 1 << 16));
  file.Read(start + (raster.SliceBytes() - bytes.size()) / 4 * 2, bytes.size(), bytes.data());
  Roughness roughness;
  roughness.Add(bytes, raster.channels);
  return bytes.size() > 256 && roughness.usesSecondByte && 4 * roughness.lowByteFirst < roughness.highByteFirst;
}
} // namespace

Raster
OpenNetpbm(const std::string & path)
{
  PlainSamples       plain{ OpenBytes(path), {} };
  NetpbmWords        words(*plain.source);
  const NetpbmHeader header(words);
  plain.coding.bits = header.greatest > 255 ? 16 : 8;
  plain.coding.bits = header.IsBitmap() ? 1 : plain.coding.bits;
  plain.coding.isBigEndian = plain.padsRows = true;

  Raster raster;
  raster.size = { header.width, header.height, 1 };
  raster.channels = header.kind == '3' || header.kind == '6' ? 3 : 1;
  plain.coding.Describe(raster);
  raster.fullScale = static_cast<double>(header.greatest);
  raster.RequireSlice();
  if (header.kind < '4')
  {
    if (raster.Pixels() * raster.channels > plain.source->Bytes()) // before any memory is taken for them
    {
      throw Error("it is truncated");
    }
    ReadNetpbmText(words, header, raster);
    return raster;
  }
  const auto starts = FindNetpbmImages(words, header, plain.SliceBytes(raster), plain.source->Bytes());
  if (header.greatest > 255 && LooksSwapped(*plain.source, starts[0], raster))
  {
    raster.warning = "its samples look as if their low byte came first, which its format does not allow";
  }
  raster.size[2] = starts.size();
  raster.placement.dimension = starts.size() > 1 ? 3 : 2;
  raster.ReadSliceBySlice(
    [=, rowSamples = header.width * raster.channels](std::size_t slice, unsigned int, std::uint8_t * to) mutable {
      plain.offset = starts[slice];
      plain.ReadSlice(rowSamples, header.height, to);
      const std::size_t count = rowSamples * header.height;
      header.greatest > 255 ? header.Finish<std::uint16_t>(to, count) : header.Finish<std::uint8_t>(to, count);
    });
  return raster;
}
} // namespace itk::optics::io
