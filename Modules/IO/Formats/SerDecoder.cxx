// SPDX-License-Identifier: Apache-2.0
// SER, the video format of planetary and solar capture programs.
#include "Core/detail/Error.h"
#include "Core/detail/System.h"
#include "IO/Formats/Decoders.h"
#include "IO/Formats/PlainSamples.h"
#include "IO/Formats/Roughness.h"

#include <algorithm>
#include <ctime>
#include <iomanip>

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
 * decide, where they can. */
bool
HasHighByteFirst(const PlainSamples & plain, const Raster & raster, std::size_t flag)
{
  const std::size_t         frames = std::min<std::size_t>(raster.size[2], 8);
  std::vector<std::uint8_t> bytes(raster.SliceBytes());
  Roughness                 roughness;
  for (std::size_t k = 0; k < frames; ++k)
  {
    const std::size_t frame = (2 * k + 1) * raster.size[2] / (2 * frames);
    plain.source->Read(plain.offset + frame * bytes.size(), bytes.size(), bytes.data());
    roughness.Add(bytes, raster.channels);
  }
  return roughness.usesFirstByte ? roughness.highByteFirst < roughness.lowByteFirst : flag != 0;
}

/** A FITS card of a time in ticks of 100 ns since the year 1, in UTC. Nothing if it is no date of a recording. */
void
AddDate(const std::string & keyword, std::uint64_t ticks, std::vector<std::string> & cards)
{
  constexpr std::int64_t  secondsTo1970 = 62135596800;
  constexpr std::uint64_t perSecond = 10000000;
  const std::time_t       seconds = static_cast<std::int64_t>(ticks / perSecond) - secondsTo1970;
  if (const auto date = os::UtcDate(seconds); seconds > 0 && seconds < secondsTo1970 && date)
  {
    cards.push_back(TextCard(
      keyword,
      Text(std::put_time(&*date, "%Y-%m-%dT%H:%M:%S."), std::setfill('0'), std::setw(6), ticks % perSecond / 10)));
  }
}

/** The time of each frame follows the last of them, which ends there. */
void
ReadStamps(const PlainSamples & plain, std::uint64_t end, Raster & raster)
{
  std::vector<std::uint8_t> ticks(8 * raster.size[2]); // of 100 ns
  plain.source->Read(end, ticks.size(), ticks.data());
  const auto timeOf = [&](std::size_t frame) { return NumberIn(&ticks[8 * frame], 8, false); };
  if (const auto first = timeOf(0), last = timeOf(raster.size[2] - 1); first > 0 && last > first)
  {
    raster.notes[FrameIntervalKey] =
      NoteOf(1e-7 * static_cast<double>(last - first) / static_cast<double>(raster.size[2] - 1));
    for (std::size_t frame = 0; frame < raster.size[2]; ++frame)
    {
      raster.time.stamps.push_back(1e-7 * static_cast<double>(std::clamp(timeOf(frame), first, last) - first));
    }
    AddDate("DATE-OBS", first, raster.fitsCards);
    AddDate("DATE-AVG", first + (last - first) / 2, raster.fitsCards);
    AddDate("DATE-END", last, raster.fitsCards);
  }
}

/** Of a file that has room for only `held` of its frames, each perhaps with its time. Throws if it ends within one. */
std::size_t
WholeFrames(std::size_t bytes, std::size_t held, const Raster & raster, std::size_t counted)
{
  const std::size_t frame = raster.SliceBytes();
  if (held == 0 || (bytes % frame != 0 && bytes % (frame + 8) != 0))
  {
    throw Error(Text("it is truncated within frame ", held + 1, " of ", counted));
  }
  return bytes % frame == 0 ? held : bytes / (frame + 8);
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
  raster.size[2] = number(Frames) > 0 ? std::min(number(Frames), held) : held;
  if (held < number(Frames))
  {
    raster.size[2] = WholeFrames(plain.source->Bytes() - HeaderBytes, held, raster, number(Frames));
    raster.warning = SayMissing(raster.size[2], number(Frames), "frames");
  }
  if (number(Frames) == 0)
  {
    raster.warning = Text("its recording was not finished; using the ", held, " frames that it holds");
  }
  raster.RequireSlice();
  // After the frames there may be a time of eight bytes for each.
  if (const std::size_t rest = plain.source->Bytes() - HeaderBytes - raster.size[2] * raster.SliceBytes();
      held > raster.size[2] && rest > 8 * raster.size[2])
  {
    raster.warning = Text("it has room for ", held, " frames, but counts ", raster.size[2], "; using those");
  }
  AddWarning(raster.warning, colour > 0 && colour < Rgb ? MosaicWarning : "");
  plain.coding.isBigEndian = raster.type == PixelType::UInt16 && HasHighByteFirst(plain, raster, number(ByteOrder));
  raster.time.volumes = raster.size[2];
  raster.fitsCards = { TopDownCard };
  if (const std::uint64_t end = plain.Serve(raster);
      raster.size[2] > 1 && plain.source->Bytes() == end + 8 * raster.size[2])
  {
    ReadStamps(plain, end, raster);
  }
  if (constexpr std::size_t startInUtc = 170; TextOfCard(raster.fitsCards, "DATE-OBS").empty())
  {
    AddDate("DATE-OBS", NumberIn(&header[startInUtc], 8, false), raster.fitsCards);
  }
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
