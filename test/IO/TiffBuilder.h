// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsTiffBuilder_h
#define itkOpticsTiffBuilder_h

#include "SampleImageFiles.h"

#include <map>

/** TIFF files byte by byte, so that libtiff is not tested against itself. */
namespace itk::optics::test::samples
{
/** Samples of any width, the highest bit first; whole bytes in the order that is asked for. */
inline std::string
Packed(const std::vector<std::uint64_t> & samples, unsigned int bits, bool isBigEndian)
{
  std::string bytes((samples.size() * bits + 7) / 8, '\0');
  for (std::size_t at = 0; at < samples.size() * bits; ++at)
  {
    const std::size_t place = at % bits;
    const std::size_t bit = bits % 8 == 0 && !isBigEndian ? place / 8 * 8 + 7 - place % 8 : bits - 1 - place;
    bytes[at / 8] = static_cast<char>(bytes[at / 8] | (samples[at / bits] >> bit & 1) << (7 - at % 8));
  }
  return bytes;
}

struct BuiltPage
{
  /** The bits of a sample. */
  std::function<std::uint64_t(int x, int y, int channel)> sample;

  unsigned int bits{ 16 };
  int          channels{ 1 };
  int          width{ Width };
  int          height{ Height };
  int          tile{}; ///< its side, or zero for strips
  int          rowsPerStrip{ 5 };
  bool         isPlanar{};
  bool         isDeflated{};
  std::string  description{};
  std::string  trailer{}; ///< what follows the pixels

  /** Further tags, or ones in place of the usual. Resolutions have a numerator and a denominator. */
  std::map<int, std::vector<std::uint64_t>> tags{};
};

class TiffBuilder
{
public:
  explicit TiffBuilder(bool isBigEndian = false, bool isBigTiff = false)
    : m_IsBigEndian(isBigEndian)
    , m_Word(isBigTiff ? 8 : 4)
    , bytes((isBigEndian ? "MM" : "II") + Numbers({ isBigTiff ? 43U : 42U }, 2) +
            (isBigTiff ? Numbers({ 8, 0 }, 2) : ""))
  {
    EndDirectory();
  }

  TiffBuilder &
  Add(const BuiltPage & page)
  {
    const auto wide = [](int number) { return std::vector{ static_cast<std::uint64_t>(number) }; };
    auto       tags = page.tags;
    tags.insert({ { TIFFTAG_IMAGEWIDTH, wide(page.width) },
                  { TIFFTAG_IMAGELENGTH, wide(page.height) },
                  { TIFFTAG_BITSPERSAMPLE, std::vector<std::uint64_t>(page.channels, page.bits) },
                  { TIFFTAG_COMPRESSION, wide(page.isDeflated ? COMPRESSION_ADOBE_DEFLATE : COMPRESSION_NONE) },
                  { TIFFTAG_PHOTOMETRIC, wide(page.channels > 2 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK) },
                  { TIFFTAG_SAMPLESPERPIXEL, wide(page.channels) },
                  { TIFFTAG_PLANARCONFIG, wide(page.isPlanar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG) } });
    if (page.tile > 0)
    {
      tags[TIFFTAG_TILEWIDTH] = tags[TIFFTAG_TILELENGTH] = wide(page.tile);
    }
    else
    {
      tags[TIFFTAG_ROWSPERSTRIP] = wide(page.rowsPerStrip);
    }
    for (const std::string & segment : SegmentsOf(page))
    {
      const std::string stored = page.isDeflated ? Deflated(segment) : segment;
      tags[page.tile > 0 ? TIFFTAG_TILEOFFSETS : TIFFTAG_STRIPOFFSETS].push_back(bytes.size());
      tags[page.tile > 0 ? TIFFTAG_TILEBYTECOUNTS : TIFFTAG_STRIPBYTECOUNTS].push_back(stored.size());
      bytes += stored;
    }
    bytes += page.trailer;
    if (!page.description.empty())
    {
      tags[TIFFTAG_IMAGEDESCRIPTION].assign(page.description.size() + 1, 0);
      std::copy(page.description.begin(), page.description.end(), tags[TIFFTAG_IMAGEDESCRIPTION].begin());
    }
    std::string entries = Numbers({ tags.size() }, m_Word == 8 ? 8 : 2);
    for (const auto & [tag, values] : tags)
    {
      entries += Entry(tag, values);
    }
    bytes.resize((bytes.size() + 1) / 2 * 2);
    bytes.replace(m_Link, m_Word, Numbers({ bytes.size() }, m_Word));
    bytes += entries;
    EndDirectory();
    return *this;
  }

private:
  std::string
  Numbers(const std::vector<std::uint64_t> & numbers, unsigned int width) const
  {
    return Packed(numbers, 8 * width, m_IsBigEndian);
  }

  void
  EndDirectory()
  {
    m_Link = bytes.size();
    bytes += Numbers({ 0 }, m_Word);
  }

  /** Values that do not fit into the entry go into the file at once. */
  std::string
  Entry(std::uint64_t tag, const std::vector<std::uint64_t> & values)
  {
    const bool   isRatio = tag == TIFFTAG_XRESOLUTION || tag == TIFFTAG_YRESOLUTION;
    TIFFDataType type = isRatio ? TIFF_RATIONAL : TIFF_LONG;
    type = tag == TIFFTAG_IMAGEDESCRIPTION ? TIFF_ASCII : type;
    std::string data = Numbers(values, type == TIFF_ASCII ? 1 : 4);
    if (data.size() > m_Word)
    {
      bytes.resize((bytes.size() + 1) / 2 * 2);
      bytes += std::exchange(data, Numbers({ bytes.size() }, m_Word));
    }
    data.resize(m_Word);
    return Numbers({ tag, static_cast<std::uint64_t>(type) }, 2) + Numbers({ isRatio ? 1 : values.size() }, m_Word) +
           data;
  }

  std::string
  RowOf(const BuiltPage & page, int plane, int left, int y) const
  {
    std::vector<std::uint64_t> row;
    const int                  together = page.isPlanar ? 1 : page.channels;
    for (int i = 0; i < (page.tile > 0 ? page.tile : page.width) * together; ++i)
    {
      const int x = left + i / together;
      row.push_back(x < page.width && y < page.height ? page.sample(x, y, plane + i % together) : 0);
    }
    return Packed(row, page.bits, m_IsBigEndian);
  }

  std::vector<std::string>
  SegmentsOf(const BuiltPage & page) const
  {
    std::vector<std::string> segments;
    const int                rows = page.tile > 0 ? page.tile : page.rowsPerStrip;
    const int                columns = page.tile > 0 ? page.tile : page.width;
    const int                across = (page.width + columns - 1) / columns;
    const int                down = (page.height + rows - 1) / rows;
    for (int i = 0; i < (page.isPlanar ? page.channels : 1) * down * across; ++i)
    {
      const int top = i / across % down * rows;
      segments.emplace_back();
      for (int y = top; y < top + rows && (page.tile > 0 || y < page.height); ++y)
      {
        segments.back() += RowOf(page, i / across / down, i % across * columns, y);
      }
    }
    return segments;
  }

  bool         m_IsBigEndian;
  unsigned int m_Word;
  std::size_t  m_Link{}; ///< where the offset of the next directory goes

public:
  std::string bytes;
};

/** A page of pattern A in frame k. */
inline BuiltPage
PageOfA(int k, std::string description = {})
{
  BuiltPage page{ [k](int x, int y, int) { return PatternA(x, y, k); } };
  page.description = std::move(description);
  return page;
}

/** The description goes with the first page. */
inline std::string
StackOfA(int pages, const std::string & description = {}, bool isCalibrated = false)
{
  TiffBuilder tiff;
  for (int k = 0; k < pages; ++k)
  {
    BuiltPage page = PageOfA(k, k == 0 ? description : "");
    if (isCalibrated)
    {
      page.tags = { { TIFFTAG_XRESOLUTION, { 100, 345 } },
                    { TIFFTAG_YRESOLUTION, { 100, 345 } },
                    { TIFFTAG_RESOLUTIONUNIT, { RESUNIT_NONE } } };
    }
    tiff.Add(page);
  }
  return tiff.bytes;
}

inline std::string
Ome(const std::string & attributes, const std::string & children = "<TiffData/>")
{
  return Text(
    R"(<?xml version="1.0" encoding="UTF-8"?><OME xmlns="http://www.openmicroscopy.org/Schemas/OME/2016-06">)",
    R"(<Image ID="Image:0"><Pixels ID="Pixels:0" Type="uint16" SizeX="37" SizeY="22" )",
    attributes,
    '>',
    children,
    "</Pixels></Image></OME>");
}
} // namespace itk::optics::test::samples

#endif
