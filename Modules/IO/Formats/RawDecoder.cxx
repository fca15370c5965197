// SPDX-License-Identifier: Apache-2.0
// Frames without a header, as a camera's buffer is dumped.
#include "Core/detail/Error.h"
#include "IO/Formats/Decoders.h"
#include "IO/Formats/PlainSamples.h"

namespace itk::optics::io
{
namespace
{
const std::vector<std::pair<std::string, SampleCoding>> &
RawCodings()
{
  using Kind = SampleCoding::Kind;
  using Packing = SampleCoding::Packing;
  static const std::vector<std::pair<std::string, SampleCoding>> codings{
    { "uint8", { Kind::Unsigned, 8 } },
    { "int8", { Kind::Signed, 8 } },
    { "uint16", { Kind::Unsigned, 16 } },
    { "int16", { Kind::Signed, 16 } },
    { "uint32", { Kind::Unsigned, 32 } },
    { "int32", { Kind::Signed, 32 } },
    { "uint64", { Kind::Unsigned, 64 } },
    { "int64", { Kind::Signed, 64 } },
    { "float16", { Kind::Float, 16 } },
    { "float32", { Kind::Float, 32 } },
    { "float64", { Kind::Float, 64 } },
    { "complex64", { Kind::Float, 32, false, true } },
    { "complex128", { Kind::Float, 64, false, true } },
    { "mono10p", { Kind::Unsigned, 10, false, false, Packing::LowBitFirst } },
    { "mono12p", { Kind::Unsigned, 12, false, false, Packing::LowBitFirst } },
    { "mono12packed", { Kind::Unsigned, 12, false, false, Packing::SharedLowNibbles } }
  };
  return codings;
}

SampleCoding
RawCodingOf(const RawFormat & format)
{
  std::string names;
  for (auto [name, coding] : RawCodings())
  {
    if (name == format.type)
    {
      coding.isBigEndian = format.isBigEndian;
      return coding;
    }
    names += (names.empty() ? "" : ", ") + name;
  }
  throw Error(Text("the type of raw samples is one of ", names, "; not '", format.type, "'"));
}
} // namespace

std::vector<std::string>
RawFormat::Types()
{
  std::vector<std::string> names;
  for (const auto & [name, coding] : RawCodings())
  {
    names.push_back(name);
  }
  return names;
}

Raster
OpenRaw(const std::string & path, const RawFormat & format)
{
  const PlainSamples plain{ OpenBytes(path), RawCodingOf(format), format.offset, format.gap };
  Raster             raster;
  raster.isHeaderless = true;
  raster.size = { format.width, format.height, 1 };
  plain.coding.Describe(raster);
  raster.RequireSlice();

  const std::uint64_t bytes = plain.source->Bytes();
  const std::uint64_t frame = plain.SliceBytes(raster);
  const std::uint64_t gap = std::min(format.gap, bytes);
  const std::uint64_t room = bytes < format.offset ? 0 : bytes - format.offset + gap;
  const std::uint64_t held = room / (frame + gap);
  const std::uint64_t rest = room % (frame + gap);
  const bool          fits = held > 0 && (rest == 0 || rest == gap); // the last frame may have its gap too
  const std::string   counts =
    Text("its ", bytes, " bytes hold ", held, " frames of ", format.width, " x ", format.height, ' ', format.type);
  if (format.frames > held || (format.frames == 0 && !fits))
  {
    throw Error(Text(counts,
                     format.frames > held ? Text(", not ", format.frames) : " and part of another",
                     ": it is truncated, or has another size, type or offset"));
  }
  raster.size[2] = format.frames > 0 ? format.frames : held;
  raster.placement.dimension = raster.size[2] > 1 ? 3 : 2;
  if (!fits || held > raster.size[2])
  {
    raster.warning = Text(counts, fits ? "" : " and more", "; using the first ", raster.size[2]);
  }
  plain.Serve(raster);
  return raster;
}
} // namespace itk::optics::io
