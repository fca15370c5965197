// SPDX-License-Identifier: Apache-2.0
// ImageJ reads a stack's first directory alone, and takes the pages to follow each other. libtiff puts a directory
// after each page, so the few tags are written here: the first directory, all samples, and then the other directories.
#include "IO/Formats/Encoders.h"
#include "IO/Formats/SampleCoding.h"
#include "IO/Formats/Tiff/GeoTiff.h"

#include <tiffio.h>

namespace itk::optics::io
{
namespace
{
template <typename TNumber>
std::string
BytesOfNumber(TNumber number)
{
  return { reinterpret_cast<const char *>(&number), sizeof(number) };
}

std::string
Rational(double value)
{
  constexpr double most = 4e9;
  const double     denominator = std::clamp(std::pow(10, std::floor(std::log10(most / value))), 1.0, 1e9);
  return BytesOfNumber(static_cast<std::uint32_t>(std::min(std::round(value * denominator), most))) +
         BytesOfNumber(static_cast<std::uint32_t>(denominator));
}

class TiffEncoder final : public PlainEncoder
{
public:
  TiffEncoder(const std::string & path, const SeriesHeader & header)
    : PlainEncoder(path, "")
    , m_Header(header)
    , m_PageBytes(sizeof(float) * header.Area())
    , m_Unit(header.placement.spacing[0] < 0.1 ? 1e-3 : 1)
  {
    const double mostBytes =
      static_cast<double>(m_PageBytes + Directory(1, 0).size()) * static_cast<double>(header.size[2]) +
      static_cast<double>(Directory(0, 0).size());
    m_IsBig = mostBytes > std::numeric_limits<std::uint32_t>::max() - 16;
    std::string start = HostIsBigEndian ? "MM" : "II";
    start += BytesOfNumber<std::uint16_t>(m_IsBig ? TIFF_VERSION_BIG : TIFF_VERSION_CLASSIC);
    start += m_IsBig ? BytesOfNumber<std::uint16_t>(8) + BytesOfNumber<std::uint16_t>(0) + Offset(16) : Offset(8);
    m_FirstSample = start.size() + Directory(0, 0).size();
    start += Directory(0, start.size());
    Write(start.data(), start.size());
  }

  void
  Close() override
  {
    std::uint64_t at = m_FirstSample + m_PageBytes * m_Header.size[2];
    for (std::size_t page = 1; page < m_Header.size[2]; ++page)
    {
      const std::string directory = Directory(page, at);
      Write(directory.data(), directory.size());
      at += directory.size();
    }
    PlainEncoder::Close();
  }

private:
  std::string
  Offset(std::uint64_t offset) const
  {
    return m_IsBig ? BytesOfNumber(offset) : BytesOfNumber(static_cast<std::uint32_t>(offset));
  }

  std::string
  Description() const
  {
    const std::size_t slices = m_Header.SlicesPerVolume();
    const std::size_t frames = m_Header.time.volumes;
    Notes             notes = m_Notes;
    std::string       text = Text("ImageJ=1.11a\nimages=",
                                  m_Header.size[2],
                                  '\n',
                                  slices > 1 ? Text("slices=", slices, '\n') : "",
                                  frames > 1 ? Text("frames=", frames, '\n') : "",
                                  slices > 1 && frames > 1 ? "hyperstack=true\n" : "");
    if (m_Header.HasPitch())
    {
      text += Text("unit=",
                   m_Unit == 1 ? "mm" : "um",
                   '\n',
                   slices > 1 ? "spacing=" + NoteOf(m_Header.placement.spacing[2] / m_Unit) + '\n' : "");
    }
    if (const Placement & grid = m_Header.placement; m_Header.HasPitch() && slices > 1 && grid.origin[2] != 0)
    {
      text += "zorigin=" + NoteOf(-grid.origin[2] * grid.axes[2][2] / grid.spacing[2]) + '\n'; // in slices
    }
    for (const auto & [key, own] : { std::pair{ FrameIntervalKey, "finterval" }, { ValueUnitKey, "vunit" } })
    {
      if (const auto note = notes.extract(key))
      {
        text += Text(own, '=', note.mapped(), '\n');
      }
    }
    return text + NotesAsText(notes) + '\0';
  }

  std::vector<TiffTag>
  TagsOf(std::size_t page) const
  {
    const auto           asShort = [](std::uint16_t number) { return BytesOfNumber(number); };
    const auto           asLong = [](std::size_t number) { return BytesOfNumber(static_cast<std::uint32_t>(number)); };
    const auto           ofOffsets = m_IsBig ? TIFF_LONG8 : TIFF_LONG;
    std::vector<TiffTag> tags{ { TIFFTAG_IMAGEWIDTH, TIFF_LONG, asLong(m_Header.size[0]) },
                               { TIFFTAG_IMAGELENGTH, TIFF_LONG, asLong(m_Header.size[1]) },
                               { TIFFTAG_BITSPERSAMPLE, TIFF_SHORT, asShort(32) },
                               { TIFFTAG_COMPRESSION, TIFF_SHORT, asShort(COMPRESSION_NONE) },
                               { TIFFTAG_PHOTOMETRIC, TIFF_SHORT, asShort(PHOTOMETRIC_MINISBLACK) },
                               { TIFFTAG_STRIPOFFSETS, ofOffsets, Offset(m_FirstSample + page * m_PageBytes) },
                               { TIFFTAG_SAMPLESPERPIXEL, TIFF_SHORT, asShort(1) },
                               { TIFFTAG_ROWSPERSTRIP, TIFF_LONG, asLong(m_Header.size[1]) },
                               { TIFFTAG_STRIPBYTECOUNTS, ofOffsets, Offset(m_PageBytes) },
                               { TIFFTAG_XRESOLUTION,
                                 TIFF_RATIONAL,
                                 Rational(m_Header.HasPitch() ? m_Unit / m_Header.placement.spacing[0] : 1) },
                               { TIFFTAG_YRESOLUTION,
                                 TIFF_RATIONAL,
                                 Rational(m_Header.HasPitch() ? m_Unit / m_Header.placement.spacing[1] : 1) },
                               { TIFFTAG_RESOLUTIONUNIT, TIFF_SHORT, asShort(RESUNIT_NONE) },
                               { TIFFTAG_SAMPLEFORMAT, TIFF_SHORT, asShort(SAMPLEFORMAT_IEEEFP) } };
    if (page == 0)
    {
      tags.insert(tags.begin() + 5, { TIFFTAG_IMAGEDESCRIPTION, TIFF_ASCII, Description() }); // they go by number
      tags.insert(tags.end(), m_GeoTags.begin(), m_GeoTags.end());
    }
    return tags;
  }

  /** A page's directory, to be written at that offset, with the values that do not fit into it. */
  std::string
  Directory(std::size_t page, std::uint64_t at) const
  {
    const std::vector<TiffTag> tags = TagsOf(page);
    const std::size_t          field = Offset(0).size();
    std::string entries = m_IsBig ? Offset(tags.size()) : BytesOfNumber(static_cast<std::uint16_t>(tags.size()));
    const std::uint64_t end = at + entries.size() + tags.size() * (4 + 2 * field) + field;
    std::string         outside;
    for (TiffTag tag : tags)
    {
      entries += BytesOfNumber(tag.number) + BytesOfNumber<std::uint16_t>(tag.type) +
                 Offset(tag.values.size() / TIFFDataWidth(tag.type));
      const bool fits = tag.values.size() <= field;
      tag.values.resize((tag.values.size() + field - 1) / field * field);
      entries += fits ? tag.values : Offset(end + outside.size());
      outside += fits ? "" : tag.values;
    }
    outside.append((8 - (end - at + outside.size()) % 8) % 8, '\0');
    const std::uint64_t next = page == 0 ? m_FirstSample + m_PageBytes * m_Header.size[2] : end + outside.size();
    return entries + Offset(page + 1 < m_Header.size[2] ? next : 0) + outside;
  }

  SeriesHeader         m_Header;
  Notes                m_Notes{ NotesToStore(m_Header, false) };
  std::vector<TiffTag> m_GeoTags{ ExtractGeoTiff(m_Notes) };
  std::uint64_t        m_PageBytes;
  double               m_Unit; ///< of the pixel size, in millimetres
  bool                 m_IsBig{};
  std::uint64_t        m_FirstSample{};
};
} // namespace

std::unique_ptr<Encoder>
StartTiff(const std::string & path, const SeriesHeader & header)
{
  return std::make_unique<TiffEncoder>(path, header);
}
} // namespace itk::optics::io
