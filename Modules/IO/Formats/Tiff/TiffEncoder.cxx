// SPDX-License-Identifier: Apache-2.0
// ImageJ reads a stack's first directory alone, and takes the pages to follow each other. libtiff puts a directory
// after each page, so the few tags are written here: the first directory, all samples, and then the other directories.
#include "IO/Formats/Encoders.h"
#include "IO/Formats/SampleCoding.h"
#include "IO/Formats/Tiff/GeoTiff.h"

#include <tiffio.h>

#include <fstream>
#include <iterator>
#include <sstream>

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

/** ImageJ's own tags, which label each slice of a spectral image with its wavelength. */
std::vector<TiffTag>
BandLabels(const Notes & notes, std::size_t slices)
{
  std::istringstream             listed(notes.count(WavelengthsKey) > 0 ? notes.at(WavelengthsKey) : "");
  const std::vector<std::string> bands(std::istream_iterator<std::string>{ listed }, {});
  if (bands.empty() || slices % bands.size() != 0)
  {
    return {};
  }
  constexpr std::uint32_t magic = 0x494a494a;  // IJIJ
  constexpr std::uint32_t labels = 0x6c61626c; // labl
  std::string data = BytesOfNumber(magic) + BytesOfNumber(labels) + BytesOfNumber(static_cast<std::uint32_t>(slices));
  std::string lengths = BytesOfNumber(static_cast<std::uint32_t>(data.size()));
  for (std::size_t slice = 0; slice < slices; ++slice)
  {
    const std::string label = bands[slice % bands.size()] + " nm";
    lengths += BytesOfNumber(static_cast<std::uint32_t>(sizeof(char16_t) * label.size()));
    for (const unsigned char letter : label)
    {
      data += BytesOfNumber<char16_t>(letter);
    }
  }
  return { { 50838, TIFF_LONG, lengths }, { 50839, TIFF_BYTE, data } };
}

class TiffEncoder final : public PlainEncoder
{
public:
  TiffEncoder(const std::string & path, const SeriesHeader & header)
    : PlainEncoder(path, "")
    , m_Path(path)
    , m_Header(header)
    , m_PageBytes(sizeof(float) * header.Area())
    , m_Unit(header.placement.spacing[0] < 0.1 ? 1e-3 : 1)
  {
    const double mostBytes =
      static_cast<double>(m_PageBytes + Directory(1, 0).size()) * static_cast<double>(header.size[2]) +
      static_cast<double>(Directory(0, 0).size() + RoomForRange);
    m_IsBig = mostBytes > std::numeric_limits<std::uint32_t>::max() - 16;
    std::string start = HostIsBigEndian ? "MM" : "II";
    start += BytesOfNumber<std::uint16_t>(m_IsBig ? TIFF_VERSION_BIG : TIFF_VERSION_CLASSIC);
    start += m_IsBig ? BytesOfNumber<std::uint16_t>(8) + BytesOfNumber<std::uint16_t>(0) + Offset(16) : Offset(8);
    m_FirstDirectory = start.size();
    m_FirstSample = m_FirstDirectory + Directory(0, 0).size() + RoomForRange;
    start += Directory(0, m_FirstDirectory);
    start.resize(m_FirstSample);
    Write(start.data(), start.size());
  }

  /** ImageJ takes black and white from the first slice, and shows all slices black if that is all NaN, as the top of a
   * masked volume is. So such a stack states its range, and so do colours, which must share one. */
  void
  Append(const Plane & slices) override
  {
    const auto   isFinite = [](float value) { return std::isfinite(value); };
    const auto * values = slices.Row<float>(0);
    const auto   count = slices.DenseBytes() / sizeof(float);
    if (!m_NeedsRange)
    {
      m_NeedsRange = IsColour() || std::none_of(values, values + std::min(count, m_Header.Area()), isFinite);
    }
    for (std::size_t at = 0; *m_NeedsRange && at < count; ++at)
    {
      if (isFinite(values[at]))
      {
        m_Least = std::min(m_Least, values[at]);
        m_Most = std::max(m_Most, values[at]);
      }
    }
    PlainEncoder::Append(slices);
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
    if (m_Least <= m_Most)
    {
      std::fstream file(m_Path, std::ios::in | std::ios::out | std::ios::binary);
      file.seekp(static_cast<std::streamoff>(m_FirstDirectory)) << Directory(0, m_FirstDirectory);
      if (!file.flush())
      {
        throw Error(std::generic_category().message(errno));
      }
    }
  }

private:
  static constexpr std::size_t RoomForRange = 64; ///< by which the first directory may grow, once the samples are known

  bool
  IsColour() const
  {
    return m_Header.isColour && m_Header.size[2] == 3 && m_Header.time.volumes == 1;
  }

  /** A scan has one, though a pitch of 1 mm alone would pass for none. */
  bool
  HasScale() const
  {
    const Placement & grid = m_Header.placement;
    return m_Header.HasPitch() || grid.spacing[0] != grid.spacing[1] ||
           (m_Header.SlicesPerVolume() > 1 && (grid.spacing[2] != 1 || grid.origin[2] != 0));
  }

  std::string
  Offset(std::uint64_t offset) const
  {
    return m_IsBig ? BytesOfNumber(offset) : BytesOfNumber(static_cast<std::uint32_t>(offset));
  }

  std::string
  Description() const
  {
    const std::size_t slices = IsColour() ? 1 : m_Header.SlicesPerVolume();
    const std::size_t frames = m_Header.time.volumes;
    Notes             notes = m_Notes;
    std::string       text = Text("ImageJ=1.11a\nimages=",
                                  m_Header.size[2],
                                  '\n',
                                  IsColour() ? "channels=3\nmode=composite\n" : "",
                                  slices > 1 ? Text("slices=", slices, '\n') : "",
                                  frames > 1 ? Text("frames=", frames, '\n') : "",
                                  slices > 1 && frames > 1 ? "hyperstack=true\n" : "");
    if (HasScale())
    {
      text += Text("unit=",
                   m_Unit == 1 ? "mm" : "um",
                   '\n',
                   slices > 1 ? "spacing=" + NoteOf(m_Header.placement.spacing[2] / m_Unit) + '\n' : "");
    }
    if (const Placement & grid = m_Header.placement; HasScale() && slices > 1 && grid.origin[2] != 0)
    {
      text += "zorigin=" + NoteOf(-grid.origin[2] * grid.axes[2][2] / grid.spacing[2]) + '\n'; // in slices
    }
    text += m_Least <= m_Most ? Text("min=", m_Least, "\nmax=", m_Most, '\n') : "";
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
    std::vector<TiffTag> tags{
      { TIFFTAG_IMAGEWIDTH, TIFF_LONG, asLong(m_Header.size[0]) },
      { TIFFTAG_IMAGELENGTH, TIFF_LONG, asLong(m_Header.size[1]) },
      { TIFFTAG_BITSPERSAMPLE, TIFF_SHORT, asShort(32) },
      { TIFFTAG_COMPRESSION, TIFF_SHORT, asShort(COMPRESSION_NONE) },
      { TIFFTAG_PHOTOMETRIC, TIFF_SHORT, asShort(PHOTOMETRIC_MINISBLACK) },
      { TIFFTAG_STRIPOFFSETS, ofOffsets, Offset(m_FirstSample + page * m_PageBytes) },
      { TIFFTAG_SAMPLESPERPIXEL, TIFF_SHORT, asShort(1) },
      { TIFFTAG_ROWSPERSTRIP, TIFF_LONG, asLong(m_Header.size[1]) },
      { TIFFTAG_STRIPBYTECOUNTS, ofOffsets, Offset(m_PageBytes) },
      { TIFFTAG_XRESOLUTION, TIFF_RATIONAL, Rational(HasScale() ? m_Unit / m_Header.placement.spacing[0] : 1) },
      { TIFFTAG_YRESOLUTION, TIFF_RATIONAL, Rational(HasScale() ? m_Unit / m_Header.placement.spacing[1] : 1) },
      { TIFFTAG_RESOLUTIONUNIT, TIFF_SHORT, asShort(RESUNIT_NONE) },
      { TIFFTAG_SAMPLEFORMAT, TIFF_SHORT, asShort(SAMPLEFORMAT_IEEEFP) }
    };
    if (page == 0)
    {
      tags.insert(tags.begin() + 5, { TIFFTAG_IMAGEDESCRIPTION, TIFF_ASCII, Description() }); // they go by number
      tags.insert(tags.end(), m_GeoTags.begin(), m_GeoTags.end());
      tags.insert(tags.end(), m_Labels.begin(), m_Labels.end());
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

  std::string          m_Path;
  SeriesHeader         m_Header;
  Notes                m_Notes{ NotesToStore(m_Header, false) };
  std::vector<TiffTag> m_GeoTags{ ExtractGeoTiff(m_Notes) };
  std::vector<TiffTag> m_Labels{ BandLabels(m_Notes, m_Header.size[2]) };
  std::uint64_t        m_PageBytes;
  double               m_Unit; ///< of the pixel size, in millimetres
  bool                 m_IsBig{};
  std::uint64_t        m_FirstDirectory{};
  std::uint64_t        m_FirstSample{};
  std::optional<bool>  m_NeedsRange;
  float                m_Least{ IsColour() ? 0 : HUGE_VALF };
  float                m_Most{ -HUGE_VALF };
};
} // namespace

std::unique_ptr<Encoder>
StartTiff(const std::string & path, const SeriesHeader & header)
{
  return std::make_unique<TiffEncoder>(path, header);
}
} // namespace itk::optics::io
