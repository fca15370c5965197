// SPDX-License-Identifier: Apache-2.0
// SER, the video format of planetary and solar capture programs.
#include "Core/detail/Error.h"
#include "IO/Decoders/Decoders.h"
#include "IO/PlainSamples.h"

#include <algorithm>

namespace itk::optics::io
{
namespace
{
constexpr std::size_t HeaderBytes = 178;

/** The header's 32-bit numbers, by where they lie. */
enum Field : std::uint8_t
{
  Colour = 18,
  ByteOrder = 22,
  Width = 26,
  Height = 30,
  Bits = 34,
  Frames = 38
};

constexpr std::size_t Rgb = 100;
constexpr std::size_t Bgr = 101;

/** The format says that a flag of 1 means the low byte first, but most programs write 0 for that. So the samples
 * decide: in the right order, neighbours differ less. */
bool
HasHighByteFirst(const PlainSamples & plain, const Raster & raster, std::size_t flag)
{
  const std::size_t         frames = std::min<std::size_t>(raster.size[2], 8);
  const std::size_t         apart = std::size_t{ 2 } * raster.channels; // to the same colour of a Bayer mosaic
  const std::size_t         samples = raster.SliceBytes() / 2;
  const std::size_t         stride = (samples >> 17) | 1;
  std::vector<std::uint8_t> bytes(raster.SliceBytes());
  std::array<double, 2>     roughness{};
  bool                      firstIsZero = true;
  for (std::size_t k = 0; k < frames; ++k)
  {
    const std::size_t frame = (2 * k + 1) * raster.size[2] / (2 * frames);
    plain.source->Read(plain.offset + frame * bytes.size(), bytes.size(), bytes.data());
    for (std::size_t i = 0; i + apart < samples; i += stride)
    {
      const int first = bytes[2 * i] - bytes[2 * (i + apart)];
      const int second = bytes[2 * i + 1] - bytes[2 * (i + apart) + 1];
      roughness[0] += std::abs(first + 256 * second);
      roughness[1] += std::abs(256 * first + second);
      firstIsZero = firstIsZero && bytes[2 * i] == 0;
    }
  }
  // With every first byte zero the two orders differ by a factor alone, and the custom decides.
  return firstIsZero ? flag != 0 : roughness[1] < roughness[0];
}
} // namespace

Raster
OpenSer(const std::string & path)
{
  const std::string header = ReadStart(path, HeaderBytes);
  if (header.size() < HeaderBytes)
  {
    throw Error("it is truncated within its header");
  }
  const auto        number = [&](Field field) -> std::size_t { return NumberIn(&header[field], 4, false); };
  const std::size_t colour = number(Colour);
  if (number(Bits) < 1 || number(Bits) > 16 || number(Width) == 0 || number(Height) == 0 || colour > Bgr)
  {
    throw Error(Text("its header is damaged: it claims ",
                     number(Width),
                     " x ",
                     number(Height),
                     " pixels of ",
                     number(Bits),
                     " bits and colour ",
                     colour));
  }
  Raster raster;
  raster.size = { number(Width), number(Height), 1 };
  raster.channels = colour >= Rgb ? 3 : 1;
  raster.type = number(Bits) > 8 ? PixelType::UInt16 : PixelType::UInt8;
  raster.placement.dimension = 3;
  PlainSamples plain{ OpenBytes(path), SampleCoding::Of(raster.type), HeaderBytes };
  const auto   held =
    static_cast<std::size_t>(static_cast<double>(plain.source->Bytes() - HeaderBytes) / raster.ClaimedBytes());
  raster.size[2] = number(Frames) > 0 ? number(Frames) : held;
  if (held < raster.size[2])
  {
    throw Error(Text("it is truncated: it holds ", held, " of its ", raster.size[2], " frames"));
  }
  if (number(Frames) == 0)
  {
    raster.warning = Text("its recording was not finished; using the ", held, " frames that it holds");
  }
  else if (colour > 0 && colour < Rgb)
  {
    raster.warning = MosaicWarning;
  }

  raster.RequireSlice();
  plain.coding.isBigEndian = raster.type == PixelType::UInt16 && HasHighByteFirst(plain, raster, number(ByteOrder));
  plain.Serve(raster);
  if (colour == Bgr)
  {
    raster.ReadSliceBySlice([stored = raster](std::size_t slice, unsigned int, std::uint8_t * to) {
      stored.CopySlices(slice, 1, to);
      const std::size_t sample = SizeOf(stored.type);
      for (std::size_t at = 0; at < stored.SliceBytes(); at += 3 * sample)
      {
        std::swap_ranges(to + at, to + at + sample, to + at + 2 * sample);
      }
    });
  }
  return raster;
}
} // namespace itk::optics::io
