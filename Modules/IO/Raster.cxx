// SPDX-License-Identifier: Apache-2.0
#include "IO/Raster.h"

#include "Core/detail/Error.h"
#include "Core/detail/HostDevice.h"
#include "IO/PixelMemory.h"
#include "IO/ReadLog.h"

#include <cerrno>
#include <fstream>
#include <iomanip>

namespace itk::optics::io
{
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
Raster::RequireMemory(std::size_t moreBytes) const
{
  const double needed = ClaimedBytes() * (1 + static_cast<double>(moreBytes) / static_cast<double>(PixelBytes()));
  const auto   memory = static_cast<double>(HostMemoryBytes());
  if (needed > memory)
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
                     memory / 1e9,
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
  samples = LeaseForInput(Pixels() * PixelBytes());
  return static_cast<std::uint8_t *>(samples.get());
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
} // namespace itk::optics::io
