// SPDX-License-Identifier: Apache-2.0
#include "IO/Formats/Tiff/TiffPage.h"

#include "Core/detail/Error.h"
#include "Core/detail/HostDevice.h"
#include "IO/Formats/Decoders.h"
#include "IO/Formats/Descriptions.h"
#include "IO/Support/SideBySide.h"
#include "itkMultiThreaderBase.h"
#include "itkOpticsPixelContainer.h"

#include <atomic>
#include <cstring>

namespace itk::optics::io
{
namespace
{
constexpr int LinearRawModel = 34892; ///< of DNG

SampleCoding
TiffCodingOf(const TiffFile & file)
{
  const int    format = file.Tag<std::uint16_t>(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
  SampleCoding coding;
  coding.isComplex = format == SAMPLEFORMAT_COMPLEXINT || format == SAMPLEFORMAT_COMPLEXIEEEFP;
  coding.isBigEndian = TIFFIsBigEndian(file.Get()) != 0;
  const unsigned int bits = file.Tag<std::uint16_t>(TIFFTAG_BITSPERSAMPLE, 1);
  coding.bits = bits / (coding.isComplex ? 2 : 1);
  if (format == SAMPLEFORMAT_INT || format == SAMPLEFORMAT_COMPLEXINT)
  {
    coding.kind = SampleCoding::Kind::Signed;
  }
  else if (format == SAMPLEFORMAT_IEEEFP || format == SAMPLEFORMAT_COMPLEXIEEEFP)
  {
    coding.kind = SampleCoding::Kind::Float;
  }
  // libtiff puts the bytes of these alone in order.
  if (coding.isComplex && bits != 64 && bits != 128 && (bits != 32 || format != SAMPLEFORMAT_COMPLEXINT))
  {
    throw Error(Text("complex samples of ", bits, " bits are not supported"));
  }
  return coding;
}

/** The most bytes that one byte can stand for, or zero if there is no telling. */
std::size_t
GreatestRatio(int compression)
{
  switch (compression)
  {
    case COMPRESSION_NONE:
      return 1;
    case COMPRESSION_PACKBITS:
      return 64;
    case COMPRESSION_DEFLATE:
    case COMPRESSION_ADOBE_DEFLATE:
      return 1032;
    case COMPRESSION_LZW:
    case COMPRESSION_JPEG:
      return 4096;
    case COMPRESSION_LZMA:
    case COMPRESSION_ZSTD:
      return 1 << 16;
    default:
      return 0;
  }
}

std::shared_ptr<void>
LeaseScratch(std::size_t bytes)
{
  return HostPool::For(HostDevice())->Lease(bytes);
}

/** Writes the image with its top left pixel first. */
void
TurnUpright(const std::uint8_t * from, const Raster & upright, int orientation, std::uint8_t * to)
{
  const auto bytes = static_cast<std::ptrdiff_t>(upright.PixelBytes());
  const auto width = static_cast<std::ptrdiff_t>(upright.size[0]);
  const auto height = static_cast<std::ptrdiff_t>(upright.size[1]);
  const bool isTransposed = orientation >= ORIENTATION_LEFTTOP;
  const int  corner = (orientation - 1) % 4; // of the first pixel, clockwise from the top left
  // Through the stored pixels, for a step to the right and for one down.
  std::ptrdiff_t right = isTransposed ? height * bytes : bytes;
  std::ptrdiff_t down = isTransposed ? bytes : width * bytes;
  if (corner == 1 || corner == 2)
  {
    from += (width - 1) * std::exchange(right, -right);
  }
  if (corner >= 2)
  {
    from += (height - 1) * std::exchange(down, -down);
  }
  for (std::ptrdiff_t y = 0; y < height; ++y)
  {
    CopySpaced(from + y * down, right, to + y * width * bytes, bytes, bytes, width);
  }
}

template <typename TSample>
void
InvertGrey(void * memory, const Raster & page)
{
  auto *     samples = static_cast<TSample *>(memory);
  const auto white = static_cast<TSample>(page.fullScale);
  for (std::size_t i = 0; i < page.Pixels() * page.channels; ++i)
  {
    samples[i] = white - samples[i];
  }
}

template <typename TIndex, typename TColour>
void
LookUp(const void * indices, std::size_t count, const std::uint16_t * palette, void * to)
{
  for (std::size_t i = 0; i < count; ++i)
  {
    std::copy_n(palette + 3 * static_cast<const TIndex *>(indices)[i], 3, static_cast<TColour *>(to) + 3 * i);
  }
}
} // namespace

TiffPage::TiffPage(const TiffFile & file, TiffHabits habits)
  : m_Width(file.Tag<std::uint32_t>(TIFFTAG_IMAGEWIDTH))
  , m_Height(file.Tag<std::uint32_t>(TIFFTAG_IMAGELENGTH))
  , m_Samples(file.Tag<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL, 1))
  , m_Coding(TiffCodingOf(file))
  , m_Model(file.Tag<std::uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK))
  , m_Orientation(file.Tag<std::uint16_t>(TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT))
  , m_Compression(file.Tag<std::uint16_t>(TIFFTAG_COMPRESSION, COMPRESSION_NONE))
  , m_IsTiled(TIFFIsTiled(file.Get()) != 0)
  , m_IsPlanar(m_Samples > 1 && file.Tag<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE)
  , m_SegmentWidth(m_IsTiled ? file.Tag<std::uint32_t>(TIFFTAG_TILEWIDTH) : m_Width)
  , m_SegmentHeight(m_IsTiled
                      ? file.Tag<std::uint32_t>(TIFFTAG_TILELENGTH)
                      : std::min<std::size_t>(m_Height, file.Tag<std::uint32_t>(TIFFTAG_ROWSPERSTRIP, m_Height)))
{
  if (m_Model > PHOTOMETRIC_MASK && m_Model != PHOTOMETRIC_YCBCR && m_Model != PHOTOMETRIC_CFA &&
      m_Model != LinearRawModel)
  {
    throw Error("only grey, RGB, YCbCr and palette TIFF files are supported");
  }
  if (!TIFFIsCODECConfigured(m_Compression))
  {
    const TIFFCodec * codec = TIFFFindCODEC(m_Compression);
    throw Error(Text("TIFF compression ", codec ? codec->name : Text(m_Compression), " is not supported"));
  }
  if (file.Tag<std::uint32_t>(TIFFTAG_IMAGEDEPTH, 1) > 1)
  {
    throw Error("TIFF pages with depth are not supported");
  }
  std::uint16_t         extras = 0;
  const std::uint16_t * kinds = nullptr;
  TIFFGetField(file.Get(), TIFFTAG_EXTRASAMPLES, &extras, &kinds);
  m_HasAlpha = m_Samples > 1 && extras > 0 && kinds[extras - 1] != EXTRASAMPLE_UNSPECIFIED;

  // Signed numbers and floats have no value for black.
  m_IsInverted = m_Model == PHOTOMETRIC_MINISWHITE && m_Coding.kind == SampleCoding::Kind::Unsigned &&
                 m_Coding.bits <= 32 && !habits.coloursAreForShow && (!habits.bitsAreTruth || m_Coding.bits > 1);
  if (m_Model == PHOTOMETRIC_PALETTE && !habits.coloursAreForShow)
  {
    TakePalette(file);
  }
  if (m_Model == PHOTOMETRIC_YCBCR && (m_Coding.bits != 8 || m_Samples != 3))
  {
    throw Error("YCbCr is supported with three samples of 8 bits");
  }
  Raster segment = Describe();
  segment.RequireSlice();
  segment.size = { m_SegmentWidth, m_SegmentHeight, 1 };
  segment.RequireSlice();
}

void
TiffPage::TakePalette(const TiffFile & file)
{
  const std::uint16_t * red = nullptr;
  const std::uint16_t * green = nullptr;
  const std::uint16_t * blue = nullptr;
  if (m_Samples != 1 || m_Coding.bits > 16 || m_Coding.kind != SampleCoding::Kind::Unsigned ||
      TIFFGetField(file.Get(), TIFFTAG_COLORMAP, &red, &green, &blue) == 0)
  {
    throw Error("a palette is supported for one index of up to 16 bits");
  }
  for (std::size_t i = 0; i < std::size_t{ 1 } << m_Coding.bits; ++i)
  {
    m_Palette.insert(m_Palette.end(), { red[i], green[i], blue[i] });
  }
  // Programs put colours of 8 bits into its 16 in three ways.
  for (const int factor : { 257, 256, 1 })
  {
    if (std::all_of(m_Palette.begin(), m_Palette.end(), [=](int v) { return v % factor == 0 && v / factor < 256; }))
    {
      std::transform(m_Palette.begin(), m_Palette.end(), m_Palette.begin(), [=](int v) { return v / factor; });
      return;
    }
  }
  m_HasWidePalette = true;
}

Raster
TiffPage::Describe() const
{
  Raster page;
  page.size = { IsTransposed() ? m_Height : m_Width, IsTransposed() ? m_Width : m_Height, 1 };
  page.channels = m_Samples;
  page.hasAlpha = m_HasAlpha;
  m_Coding.Describe(page);
  if (!m_Palette.empty())
  {
    page.channels = 3;
    SampleCoding::Of(m_HasWidePalette ? PixelType::UInt16 : PixelType::UInt8).Describe(page);
  }
  if (m_Model == PHOTOMETRIC_CFA)
  {
    page.warning = MosaicWarning;
  }
  return page;
}

std::size_t
TiffPage::SegmentCount() const
{
  return ProductOf({ (m_Width + m_SegmentWidth - 1) / m_SegmentWidth,
                     (m_Height + m_SegmentHeight - 1) / m_SegmentHeight,
                     m_IsPlanar ? m_Samples : 1 });
}

std::size_t
TiffPage::SegmentBytes(std::size_t segment) const
{
  const std::size_t top = segment % ((m_Height + m_SegmentHeight - 1) / m_SegmentHeight) * m_SegmentHeight;
  const std::size_t rows = m_IsTiled ? m_SegmentHeight : std::min(m_SegmentHeight, m_Height - top);
  return rows * m_Coding.BytesOf(m_SegmentWidth * (m_IsPlanar ? 1 : m_Samples));
}

bool
TiffPage::IsLeftOut(const TiffFile & file, std::size_t segment) const
{
  return m_Model == PHOTOMETRIC_MASK && TIFFGetStrileByteCount(file.Get(), segment) == 0;
}

std::uint64_t
TiffPage::CheckSegments(const TiffFile & file, std::uint64_t fileBytes) const
{
  const bool          isSubsampled = m_Model == PHOTOMETRIC_YCBCR;
  const bool          isUncompressed = m_Compression == COMPRESSION_NONE && !isSubsampled;
  bool                isPlain = isUncompressed && !m_IsTiled && !m_IsPlanar &&
                                file.Tag<std::uint16_t>(TIFFTAG_FILLORDER, FILLORDER_MSB2LSB) == FILLORDER_MSB2LSB;
  const std::size_t   ratio = GreatestRatio(m_Compression) * (isSubsampled ? 3 : 1);
  const std::uint64_t start = TIFFGetStrileOffset(file.Get(), 0);
  std::uint64_t       next = start;
  // Old-style JPEG keeps its data where other tags say.
  for (std::size_t segment = 0, count = m_Compression == COMPRESSION_OJPEG ? 0 : SegmentCount(); segment < count;
       ++segment)
  {
    const std::uint64_t offset = TIFFGetStrileOffset(file.Get(), segment);
    const std::uint64_t stated = TIFFGetStrileByteCount(file.Get(), segment);
    const std::uint64_t decoded = SegmentBytes(segment);
    const std::uint64_t used = isUncompressed ? decoded : stated;
    if (offset > fileBytes || used > fileBytes - offset)
    {
      throw Error("it is truncated: pixels lie beyond its end");
    }
    if (!IsLeftOut(file, segment) && (offset == 0 || stated == 0 || (ratio > 0 && (decoded - 1) / ratio >= stated)))
    {
      throw Error(Text("it is truncated or damaged: ",
                       m_IsTiled ? "a tile" : "a strip",
                       " of ",
                       decoded,
                       " bytes has ",
                       offset == 0 ? 0 : stated,
                       " in the file"));
    }
    isPlain = isPlain && offset == next;
    next = offset + decoded;
  }
  return isPlain ? start : 0;
}

PlainSamples
TiffPage::PlainAt(std::shared_ptr<ByteSource> source, std::uint64_t offset) const
{
  return { std::move(source), m_Coding, offset, 0, true };
}

bool
TiffPage::IsCodedLike(const TiffPage & other) const
{
  const auto traits = [](const TiffPage & page) {
    return std::tie(page.m_Coding.kind, page.m_Coding.bits, page.m_Orientation, page.m_IsInverted, page.m_Palette);
  };
  return traits(*this) == traits(other);
}

void
TiffPage::Read(const PlainSamples & plain, std::uint8_t * to) const
{
  Develop([&](std::uint8_t * stored) { plain.ReadSlice(m_Width * m_Samples, m_Height, stored); }, to);
}

std::size_t
TiffPage::UsefulThreads() const
{
  constexpr std::size_t leastBytes = 1 << 17;
  constexpr std::size_t most = 16;
  const std::size_t     threads = std::min({ SegmentCount(),
                                             PlainBytes() / leastBytes,
                                             most,
                                             std::size_t{ MultiThreaderBase::GetGlobalDefaultNumberOfThreads() } });
  return m_Compression == COMPRESSION_NONE || m_Model == PHOTOMETRIC_YCBCR ? 1 : std::max<std::size_t>(threads, 1);
}

void
TiffPage::ReadSegment(TiffFile &              file,
                      std::size_t             segment,
                      std::uint8_t *          stored,
                      std::shared_ptr<void> & scratch) const
{
  const std::size_t across = (m_Width + m_SegmentWidth - 1) / m_SegmentWidth;
  const std::size_t down = (m_Height + m_SegmentHeight - 1) / m_SegmentHeight;
  const std::size_t left = segment % across * m_SegmentWidth;
  const std::size_t top = segment / across % down * m_SegmentHeight;
  const std::size_t columns = std::min(m_SegmentWidth, m_Width - left);
  const std::size_t together = m_IsPlanar ? 1 : m_Samples;
  const std::size_t sampleBytes = SizeOf(m_Coding.Type());
  const std::size_t pixelBytes = m_Samples * sampleBytes;
  const std::size_t rowBytes = m_Coding.BytesOf(m_SegmentWidth * together);
  std::uint8_t *    corner = stored + (top * m_Width + left) * pixelBytes + segment / (across * down) * sampleBytes;

  const bool        isInPlace = !m_IsTiled && !m_IsPlanar && m_Coding.KeepsSize();
  const std::size_t rowRoom = (m_SegmentWidth * sampleBytes + 15) / 16 * 16;
  if (!isInPlace && !scratch)
  {
    scratch = LeaseScratch(rowRoom + SegmentBytes(0));
  }
  auto *         row = static_cast<std::uint8_t *>(scratch.get());
  std::uint8_t * coded = isInPlace ? corner : row + rowRoom;
  const auto     bytes = static_cast<tmsize_t>(SegmentBytes(segment));
  if (IsLeftOut(file, segment))
  {
    std::fill_n(coded, bytes, 0);
  }
  else
  {
    file.Require((m_IsTiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(file.Get(), segment, coded, bytes) == bytes);
  }

  SampleCoding coding = m_Coding;
  coding.isBigEndian = HostIsBigEndian; // libtiff has seen to that
  for (std::size_t y = 0; y < std::min(m_SegmentHeight, m_Height - top); ++y)
  {
    std::uint8_t * to = corner + y * m_Width * pixelBytes;
    coding.Decode(coded + y * rowBytes, columns * together, m_IsPlanar ? row : to);
    if (m_IsPlanar)
    {
      const auto step = static_cast<std::ptrdiff_t>(sampleBytes);
      CopySpaced(row, step, to, step * m_Samples, sampleBytes, columns);
    }
  }
}

void
TiffPage::Read(const std::vector<TiffFile *> & files, std::uint8_t * to) const
{
  const auto convert = [&](std::uint8_t * stored) {
    const auto memory = LeaseScratch(4 * m_Width * m_Height);
    auto *     pixels = static_cast<std::uint32_t *>(memory.get());
    // Asked for the page's own orientation, libtiff turns nothing.
    files[0]->Require(TIFFReadRGBAImageOriented(files[0]->Get(), m_Width, m_Height, pixels, m_Orientation, 1) != 0);
    for (std::size_t i = 0; i < 3 * m_Width * m_Height; ++i)
    {
      stored[i] = pixels[i / 3] >> 8 * (i % 3);
    }
  };
  const auto decode = [&](std::uint8_t * stored) {
    std::atomic<std::size_t> next = 0;
    RunSideBySide(files.size(), [&, count = SegmentCount()](std::size_t thread) {
      std::shared_ptr<void> scratch;
      for (std::size_t segment = next++; segment < count; segment = next++)
      {
        ReadSegment(*files[thread], segment, stored, scratch);
      }
    });
  };
  m_Model == PHOTOMETRIC_YCBCR ? Develop(convert, to) : Develop(decode, to);
}

void
TiffPage::Develop(const std::function<void(std::uint8_t *)> & read, std::uint8_t * to) const
{
  const Raster      page = Describe();
  const std::size_t pixels = m_Width * m_Height;
  const auto        turned = m_Orientation == ORIENTATION_TOPLEFT ? nullptr : LeaseScratch(page.SliceBytes());
  auto *            image = turned ? static_cast<std::uint8_t *>(turned.get()) : to;
  if (m_Palette.empty())
  {
    read(image);
  }
  else
  {
    constexpr std::array lookUps{ LookUp<std::uint8_t, std::uint8_t>,
                                  LookUp<std::uint8_t, std::uint16_t>,
                                  LookUp<std::uint16_t, std::uint8_t>,
                                  LookUp<std::uint16_t, std::uint16_t> };
    const auto           indices = LeaseScratch(pixels * SizeOf(m_Coding.Type()));
    read(static_cast<std::uint8_t *>(indices.get()));
    lookUps.at((m_Coding.bits > 8 ? 2 : 0) +
               (m_HasWidePalette ? 1 : 0))(indices.get(), pixels, m_Palette.data(), image);
  }
  if (m_IsInverted)
  {
    constexpr std::array inverters{ InvertGrey<std::uint8_t>, InvertGrey<std::uint16_t>, InvertGrey<std::uint32_t> };
    inverters.at(SizeOf(page.type) / 2)(image, page);
  }
  if (turned)
  {
    TurnUpright(image, page, m_Orientation, to);
  }
}
} // namespace itk::optics::io
