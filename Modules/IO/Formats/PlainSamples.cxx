// SPDX-License-Identifier: Apache-2.0
#include "IO/Formats/PlainSamples.h"

#include "Core/detail/Error.h"

#include <iomanip>

namespace itk::optics::io
{
std::size_t
PlainSamples::SliceBytes(const Raster & raster) const
{
  const std::size_t rowSamples = raster.size[0] * (raster.channels / raster.parts);
  return padsRows ? coding.BytesOf(rowSamples) * raster.size[1] : coding.BytesOf(rowSamples * raster.size[1]);
}

void
PlainSamples::ReadSlice(std::size_t rowSamples, std::size_t rows, std::uint8_t * to) const
{
  const bool        goesByRows = padsRows && rowSamples * coding.bits % 8 != 0;
  const std::size_t samples = rowSamples * rows;
  const std::size_t decodedBytes = SizeOf(coding.Type());
  // Runs that stay in the cache between reading and decoding. They end on a byte.
  const std::size_t         run = goesByRows ? rowSamples : std::size_t{ 1 } << 16;
  const bool                isDirect = coding.KeepsSize();
  std::vector<std::uint8_t> coded(isDirect ? 0 : coding.BytesOf(std::min(run, samples)));
  const std::size_t         step = isDirect && coding.isBigEndian == HostIsBigEndian ? samples : run;
  std::uint64_t             at = offset;
  for (std::size_t done = 0; done < samples; done += step)
  {
    const std::size_t count = std::min(step, samples - done);
    std::uint8_t *    landing = isDirect ? to : coded.data();
    source->Read(at, coding.BytesOf(count), landing);
    coding.Decode(landing, count, to);
    at += coding.BytesOf(count);
    to += count * decodedBytes;
  }
}

std::uint64_t
PlainSamples::Serve(Raster & raster) const
{
  coding.Describe(raster);
  raster.RequireSlice();
  const std::size_t   slices = raster.size[2];
  const std::uint64_t stride = SliceBytes(raster) + gap;
  const double        needed =
    static_cast<double>(offset) - static_cast<double>(gap) +
    (static_cast<double>(SliceBytes(raster)) + static_cast<double>(gap)) * static_cast<double>(slices) * raster.parts;
  if (needed > static_cast<double>(source->Bytes()))
  {
    throw Error(Text(std::setprecision(15), "it is truncated: its pixels need a file of ", needed, " bytes"));
  }
  raster.read = [whole = *this,
                 rowSamples = raster.size[0] * (raster.channels / raster.parts),
                 rows = raster.size[1],
                 all = slices * raster.parts,
                 slices,
                 stride](std::size_t first, std::size_t count, unsigned int part, std::uint8_t * to) {
    const bool        areJoined = whole.gap == 0 && whole.coding.bits % 8 == 0;
    const std::size_t step = areJoined ? count : 1;
    PlainSamples      slice = whole;
    first += part * slices;
    for (std::size_t i = 0; i < count; i += step)
    {
      slice.offset = whole.offset + (first + i) * stride;
      slice.ReadSlice(rowSamples, rows * step, to + i * rowSamples * rows * SizeOf(whole.coding.Type()));
    }
    if (first + count == all)
    {
      whole.source->Finish();
    }
  };
  return offset + stride * slices * raster.parts - gap;
}
} // namespace itk::optics::io
