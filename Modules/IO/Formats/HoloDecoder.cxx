// SPDX-License-Identifier: Apache-2.0
// Holovibes's recordings: a header of 64 bytes, the frames, and its settings as JSON.
#include "Core/detail/Error.h"
#include "IO/Formats/Decoders.h"
#include "IO/Formats/PlainSamples.h"
#include "itkOpticsUnits.h"

#include <nlohmann/json.hpp>

namespace itk::optics::io
{
namespace
{
/** The first positive number at one of these places, whose names have changed between versions. Or zero. */
double
FirstSetting(const nlohmann::json & footer, std::initializer_list<std::string> places)
{
  for (const std::string & place : places)
  {
    if (const nlohmann::json::json_pointer at(place); footer.contains(at) && footer[at].is_number() && footer[at] > 0)
    {
      return footer[at].get<double>();
    }
  }
  return 0;
}

void
TakeHoloFooter(const nlohmann::json & footer, Raster & raster)
{
  const auto pitchAlong = [&](const std::string & axis) {
    return OpticsUnits::um * FirstSetting(footer,
                                          { "/info/pixel_pitch/" + axis,
                                            "/info/pixel size/" + axis,
                                            "/file info/pixel size/" + axis,
                                            "/pixel_size" });
  };
  if (pitchAlong("x") > 0 && pitchAlong("y") > 0)
  {
    raster.placement.spacing = { pitchAlong("x"), pitchAlong("y"), 1 };
  }
  const double contiguous = FirstSetting(footer, { "/info/contiguous" });
  const double rate =
    FirstSetting(footer, { "/info/camera_fps", "/info/input_fps", "/info/input fps", "/file info/input fps" });
  if (contiguous > 0 && contiguous < static_cast<double>(raster.size[2]))
  {
    raster.warning =
      Text("Holovibes has lost frames after its first ", std::llround(contiguous), ", so their times are not known");
  }
  else if (rate > 0)
  {
    raster.notes[FrameIntervalKey] = NoteOf(1 / rate);
  }
}
} // namespace

Raster
OpenHolo(const std::string & path)
{
  constexpr std::size_t headerBytes = 64;
  const std::string     header = ReadStart(path, headerBytes);
  if (header.size() < headerBytes)
  {
    throw Error("it is truncated within its header");
  }
  const auto number = [&](std::size_t at, std::size_t bytes) { return NumberIn(&header[at], bytes, false); };
  const std::map<std::uint64_t, PixelType> types{
    { 8, PixelType::UInt8 }, { 16, PixelType::UInt16 }, { 32, PixelType::Float32 }, { 64, PixelType::Complex64 }
  };
  const auto type = types.find(number(6, 2));
  Raster     raster;
  raster.size = { number(8, 4), number(12, 4), number(16, 4) };
  raster.type = type == types.end() ? PixelType::UInt8 : type->second;
  if (type == types.end() || raster.ClaimedBytes() != static_cast<double>(number(20, 8)))
  {
    throw Error(Text("its header is damaged: ",
                     raster.size[2],
                     " frames of ",
                     raster.size[0],
                     " x ",
                     raster.size[1],
                     " pixels of ",
                     number(6, 2),
                     " bits do not make its ",
                     number(20, 8),
                     " bytes"));
  }
  raster.placement.dimension = 3;
  raster.time.volumes = std::max<std::size_t>(raster.size[2], 1);
  PlainSamples plain{ OpenBytes(path), SampleCoding::Of(raster.type), headerBytes };
  plain.coding.isBigEndian = header[28] != 0;
  const std::uint64_t end = plain.Serve(raster);
  std::string         footer(std::min<std::uint64_t>(plain.source->Bytes() - end, 1 << 20), ' ');
  plain.source->Read(end, footer.size(), footer.data());
  TakeHoloFooter(nlohmann::json::parse(footer, nullptr, false), raster);
  return raster;
}
} // namespace itk::optics::io
