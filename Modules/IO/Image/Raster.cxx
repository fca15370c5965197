// SPDX-License-Identifier: Apache-2.0
#include "IO/Image/Raster.h"

#include "Core/detail/Error.h"
#include "Core/detail/HostDevice.h"
#include "Core/detail/HostPool.h"
#include "IO/Support/ReadLog.h"
#include "itk_zlib.h"

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iomanip>

namespace itk::optics::io
{
namespace
{
const std::map<PixelType, const char *> &
TypeNames()
{
  static const std::map<PixelType, const char *> names{
    { PixelType::UInt8, "uint8" },          { PixelType::Int8, "int8" },       { PixelType::UInt16, "uint16" },
    { PixelType::Int16, "int16" },          { PixelType::UInt32, "uint32" },   { PixelType::Int32, "int32" },
    { PixelType::Float32, "float32" },      { PixelType::Float64, "float64" }, { PixelType::Complex64, "complex64" },
    { PixelType::Complex128, "complex128" }
  };
  return names;
}
} // namespace

std::shared_ptr<void>
LeaseSamples(std::size_t bytes)
{
  return HostPool::For(HostDevice())->Lease(bytes);
}

double
Raster::ClaimedBytes() const
{
  auto bytes = static_cast<double>(PixelBytes());
  for (const std::size_t side : size)
  {
    bytes *= static_cast<double>(side);
  }
  return bytes;
}

void
Raster::RequireSlice() const
{
  if (ClaimedBytes() == 0)
  {
    throw Error("it holds no pixels");
  }
  Raster slice;
  slice.size = { size[0], size[1], ClaimedBytes() > 1e18 ? size[2] : 1 };
  slice.channels = channels;
  slice.type = type;
  slice.RequireMemory(0);
  if (constexpr std::size_t most = std::numeric_limits<int>::max(); size[0] > most || size[1] > most)
  {
    throw Error(Text("its header claims ", size[0], " x ", size[1], " pixels; the longest side is ", most));
  }
}

void
Raster::RequireMemory(std::size_t moreBytes) const
{
  const double needed = ClaimedBytes() * (1 + static_cast<double>(moreBytes) / static_cast<double>(PixelBytes()));
  if (!HostMemoryHolds(needed))
  {
    throw Error(Text(std::setprecision(3),
                     "its header claims ",
                     size[0],
                     " x ",
                     size[1],
                     size[2] > 1 ? Text(" x ", size[2]) : "",
                     " pixels, which take ",
                     needed / 1e9,
                     " GB; memory holds ",
                     static_cast<double>(HostMemoryBytes()) / 1e9,
                     " GB"));
  }
}

std::uint8_t *
Raster::Allocate()
{
  if (ClaimedBytes() == 0)
  {
    throw Error("it holds no pixels");
  }
  RequireMemory(0);
  samples = LeaseSamples(Pixels() * PixelBytes());
  read = {};
  parts = 1;
  return static_cast<std::uint8_t *>(samples.get());
}

void
Raster::ReadSliceBySlice(std::function<void(std::size_t, unsigned int, std::uint8_t *)> readSlice)
{
  // Shared, so that a copy of the raster does not copy a table of all pages.
  read = [readOne = std::make_shared<decltype(readSlice)>(std::move(readSlice)),
          bytes = SliceBytes() / parts](std::size_t first, std::size_t count, unsigned int part, std::uint8_t * to) {
    for (std::size_t i = 0; i < count; ++i)
    {
      (*readOne)(first + i, part, to + i * bytes);
    }
  };
}

void
Raster::CopySlices(std::size_t first, std::size_t count, std::uint8_t * to) const
{
  if (!read)
  {
    std::memcpy(to, static_cast<const std::uint8_t *>(samples.get()) + first * SliceBytes(), count * SliceBytes());
    return;
  }
  if (parts == 1)
  {
    read(first, count, 0, to);
    return;
  }
  const auto   step = static_cast<std::ptrdiff_t>(PixelBytes());
  const auto   run = step / parts;
  const auto   lease = LeaseSamples(SliceBytes() / parts);
  auto * const plane = static_cast<std::uint8_t *>(lease.get());
  for (std::size_t i = 0; i < count; ++i)
  {
    for (unsigned int part = 0; part < parts; ++part)
    {
      read(first + i, 1, part, plane);
      CopySpaced(plane, run, to + i * SliceBytes() + part * run, step, run, size[0] * size[1]);
    }
  }
}

std::string
SayMissing(std::size_t held, std::size_t described, const char * things)
{
  return Text(
    "it holds ", held, " of the ", described, ' ', things, " that it describes, and lacks ", described - held);
}

Raster
Loaded(const Raster & raster)
{
  Raster loaded = raster;
  if (raster.read)
  {
    raster.CopySlices(0, raster.size[2], loaded.Allocate());
  }
  return loaded;
}

Raster
SlicesOf(const Raster & raster, std::size_t first, std::size_t count)
{
  Raster some = raster;
  some.size[2] = count;
  some.time = {};
  if (raster.read)
  {
    some.read = [read = raster.read,
                 first](std::size_t from, std::size_t slices, unsigned int part, std::uint8_t * to) {
      read(first + from, slices, part, to);
    };
  }
  else
  {
    some.samples = { raster.samples, static_cast<char *>(raster.samples.get()) + first * raster.SliceBytes() };
  }
  return some;
}

void
CopySpaced(const std::uint8_t * from,
           std::ptrdiff_t       fromStep,
           std::uint8_t *       to,
           std::ptrdiff_t       toStep,
           std::size_t          runBytes,
           std::size_t          count)
{
  const auto loop = [=](auto bytes) {
    for (std::ptrdiff_t i = 0; i < static_cast<std::ptrdiff_t>(count); ++i)
    {
      std::memcpy(to + i * toStep, from + i * fromStep, bytes);
    }
  };
  switch (runBytes)
  {
    case 1:
      loop(std::integral_constant<std::size_t, 1>());
      break;
    case 2:
      loop(std::integral_constant<std::size_t, 2>());
      break;
    case 4:
      loop(std::integral_constant<std::size_t, 4>());
      break;
    default:
      loop(runBytes);
  }
}

const char *
NameOf(PixelType type)
{
  return TypeNames().at(type);
}

std::optional<PixelType>
TypeNamed(const std::string & name)
{
  for (const auto & [type, itsName] : TypeNames())
  {
    if (name == itsName)
    {
      return type;
    }
  }
  return {};
}

std::string
ReadStart(const std::string & path, std::size_t bytes)
{
  ReadLog::Note(path);
  std::ifstream file(path, std::ios::binary);
  if (!file)
  {
    throw Error(std::generic_category().message(errno));
  }
  std::string start(bytes, '\0');
  file.read(start.data(), static_cast<std::streamsize>(bytes));
  start.resize(file.gcount());
  return start;
}

std::string
ReadUnpackedStart(const std::string & path, std::size_t bytes)
{
  std::string     start(bytes, '\0');
  std::error_code ignored;
  gzFile          file = std::filesystem::is_regular_file(path, ignored) ? gzopen(path.c_str(), "rb") : nullptr;
  start.resize(file ? gzfread(start.data(), 1, start.size(), file) : 0);
  gzclose(file);
  return start;
}
} // namespace itk::optics::io
