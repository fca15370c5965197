// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsSampleImageFiles_h
#define itkOpticsSampleImageFiles_h

#include "Core/detail/Error.h"
#include "itk_zlib.h"

#include <arpa/inet.h>
#include <gtest/gtest.h>
#include <tiffio.h>

#include <array>
#include <cstdio>
#include <functional>
#include <string>
#include <vector>

// It needs FILE.
#include <jpeglib.h>

/** Files of known patterns, made byte by byte or with the formats' own libraries. */
namespace itk::optics::test::samples
{
constexpr int Width = 37;
constexpr int Height = 22;

using Pattern = std::function<double(int, int)>;

inline double
Ramp(int x, int y)
{
  return 3 * x + 5 * y;
}

inline double
Deep(int x, int y)
{
  return 1000 * x + 7 * y;
}

inline int
PatternA(int x, int y, int frame)
{
  return 71 * x + 13 * y + frame;
}

inline std::string
Deflated(const std::string & bytes)
{
  uLongf      size = compressBound(bytes.size());
  std::string packed(size, '\0');
  compress(
    reinterpret_cast<Bytef *>(packed.data()), &size, reinterpret_cast<const Bytef *>(bytes.data()), bytes.size());
  return packed.substr(0, size);
}

inline std::string
Npy(const std::string & type, const std::string & shape, const std::string & samples, bool isFortran = false)
{
  const std::string header =
    "{'descr': '" + type + "', 'fortran_order': " + (isFortran ? "True" : "False") + ", 'shape': (" + shape + "), }\n";
  return std::string("\x93NUMPY\1\0", 8) + static_cast<char>(header.size()) + '\0' + header + samples;
}

template <typename T>
std::string
Bytes(T value)
{
  return { reinterpret_cast<const char *>(&value), sizeof(value) };
}

/** The samples of all pixels, top row first. */
template <typename T>
std::string
Samples(const std::vector<Pattern> & channels)
{
  std::string bytes;
  for (int i = 0; i < Width * Height; ++i)
  {
    for (const Pattern & channel : channels)
    {
      bytes += Bytes(static_cast<T>(channel(i % Width, i / Width)));
    }
  }
  return bytes;
}

/** Frames of pattern A, one after the other. */
template <typename T>
std::string
FramesOfA(int count, int first = 0)
{
  std::string bytes;
  for (int k = first; k < first + count; ++k)
  {
    bytes += Samples<T>({ [k](int x, int y) { return PatternA(x, y, k); } });
  }
  return bytes;
}

inline std::string
Bmp(int bits, std::int32_t height, std::uint32_t headerBytes, const std::string & pixels, std::uint32_t compression = 0)
{
  std::string header = Bytes(headerBytes) + Bytes(Width) + Bytes(height) + Bytes<std::uint16_t>(1) +
                       Bytes<std::uint16_t>(bits) + Bytes(compression);
  header.resize(headerBytes);
  for (std::uint32_t index = 0; bits == 8 && index < 256; ++index)
  {
    header += Bytes((255 - index) * 0x010101);
  }
  return "BM" + Bytes<std::uint64_t>(14 + header.size() + pixels.size()) + Bytes<std::uint32_t>(14 + header.size()) +
         header + pixels;
}

inline std::string
BmpRows(const std::string & samples, bool bottomFirst)
{
  const std::size_t rowBytes = samples.size() / Height;
  std::string       rows;
  for (int y = 0; y < Height; ++y)
  {
    rows += samples.substr((bottomFirst ? Height - 1 - y : y) * rowBytes, rowBytes) + std::string(-rowBytes % 4, '\0');
  }
  return rows;
}

inline std::string
RgbJpeg()
{
  jpeg_compress_struct state{};
  jpeg_error_mgr       errors{};
  state.err = jpeg_std_error(&errors);
  jpeg_create_compress(&state);
  unsigned char * buffer = nullptr;
  unsigned long   size = 0;
  jpeg_mem_dest(&state, &buffer, &size);
  state.image_width = Width;
  state.image_height = Height;
  state.input_components = 3;
  state.in_color_space = JCS_RGB;
  jpeg_set_defaults(&state);
  jpeg_set_quality(&state, 100, TRUE);
  jpeg_start_compress(&state, TRUE);
  std::string samples = Samples<std::uint8_t>({ Ramp, Ramp, Ramp });
  for (std::size_t y = 0; y < Height; ++y)
  {
    auto * row = reinterpret_cast<JSAMPROW>(&samples[y * 3 * Width]);
    jpeg_write_scanlines(&state, &row, 1);
  }
  jpeg_finish_compress(&state);
  jpeg_destroy_compress(&state);
  std::string file(buffer, buffer + size);
  std::free(buffer);
  return file;
}

struct TiffPage
{
  std::string samples;
  int         format{ SAMPLEFORMAT_UINT };
  int         channels{ 1 };
  bool        tiled{};
  bool        planar{}; ///< `samples` holds one channel after the other
  bool        thumbnail{};
};

inline std::string
WriteTiff(const std::string & path, const std::vector<TiffPage> & pages)
{
  TIFF * tiff = TIFFOpen(path.c_str(), "wb"); // big-endian
  for (TiffPage page : pages)
  {
    const int         planes = page.planar ? page.channels : 1;
    const std::size_t rowBytes = page.samples.size() / planes / Height;
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, Width);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, Height);
    TIFFSetField(
      tiff, TIFFTAG_BITSPERSAMPLE, static_cast<int>(8 * page.samples.size() / page.channels / Width / Height));
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, page.format);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, page.channels);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, page.channels == 3 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, page.planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
    TIFFSetField(tiff, TIFFTAG_SUBFILETYPE, page.thumbnail ? FILETYPE_REDUCEDIMAGE : 0);
    TIFFSetField(tiff, TIFFTAG_XRESOLUTION, 72.0);
    TIFFSetField(tiff, TIFFTAG_YRESOLUTION, 72.0);
    if (page.tiled)
    {
      TIFFSetField(tiff, TIFFTAG_TILEWIDTH, 16);
      TIFFSetField(tiff, TIFFTAG_TILELENGTH, 16);
      const std::size_t tileRow = 16 * rowBytes / Width;
      page.samples.resize(2 * page.samples.size());
      for (std::size_t index = 0; index < 6; ++index)
      {
        std::string tile;
        for (std::size_t y = 0; y < 16; ++y)
        {
          tile += page.samples.substr((index / 3 * 16 + y) * rowBytes + index % 3 * tileRow, tileRow);
        }
        TIFFWriteEncodedTile(tiff, index, tile.data(), static_cast<tmsize_t>(tile.size()));
      }
    }
    else
    {
      TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, 5);
      for (int row = 0; row < planes * Height; ++row)
      {
        TIFFWriteScanline(tiff, &page.samples[row * rowBytes], row % Height, row / Height);
      }
    }
    TIFFWriteDirectory(tiff);
  }
  TIFFClose(tiff);
  return path;
}

inline std::string
Nrrd(const std::string & fields, const std::string & samples)
{
  return "NRRD0004\nendian: little\nencoding: raw\n" + fields + "\n" + samples;
}

inline std::string
Meta(const std::string & fields, const std::string & samples)
{
  return "ObjectType = Image\nNDims = 2\nBinaryData = True\n" + fields + "ElementDataFile = LOCAL\n" + samples;
}

inline std::string
CompressedMeta()
{
  const std::string packed = Deflated(Samples<float>({ Deep }));
  return Meta(
    Text("CompressedData = True\nCompressedDataSize = ", packed.size(), "\nDimSize = 37 22\nElementType = MET_FLOAT\n"),
    packed);
}

inline std::string
PngChunk(const std::string & kindAndData)
{
  const auto check = crc32(0, reinterpret_cast<const Bytef *>(kindAndData.data()), kindAndData.size());
  return Bytes(htonl(kindAndData.size() - 4)) + kindAndData + Bytes(htonl(check));
}

/** `samples` are whole bytes. An interlaced file has them in Adam7's order. */
inline std::string
Png(char bits, char colourType, const std::string & samples, const std::string & chunks = {}, bool interlaced = false)
{
  using Passes = std::vector<std::array<int, 4>>; // the first x and y, and their steps
  const Passes      adam7{ { 0, 0, 8, 8 }, { 4, 0, 8, 8 }, { 0, 4, 4, 8 }, { 2, 0, 4, 4 },
                           { 0, 2, 2, 4 }, { 1, 0, 2, 2 }, { 0, 1, 1, 2 } };
  const std::size_t pixelBytes = samples.size() / Width / Height;
  std::string       rows;
  for (const auto & [left, top, xStep, yStep] : interlaced ? adam7 : Passes{ { 0, 0, 1, 1 } })
  {
    for (int y = top; y < Height; y += yStep)
    {
      rows += '\0';
      for (int x = left; x < Width; x += xStep)
      {
        rows += samples.substr((y * Width + x) * pixelBytes, pixelBytes);
      }
    }
  }
  const std::string header =
    Bytes(htonl(Width)) + Bytes(htonl(Height)) + std::string{ bits, colourType, 0, 0, static_cast<char>(interlaced) };
  return "\x89PNG\r\n\x1a\n" + PngChunk("IHDR" + header) + chunks + PngChunk("IDAT" + Deflated(rows)) +
         PngChunk("IEND");
}
} // namespace itk::optics::test::samples

#endif
