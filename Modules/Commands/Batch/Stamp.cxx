// SPDX-License-Identifier: Apache-2.0
#include "Commands/Batch/Stamp.h"

#include "IO/Support/ReadLog.h"
#include "itk_zlib.h"

#include <array>
#include <fstream>

namespace itk::optics::cli
{
Stamp
StampWithChecksum(const std::filesystem::path & path)
{
  constexpr std::int64_t pages = 16;
  std::array<char, 4096> page{};
  const auto             state = io::FileStamp::Of(path);
  const std::int64_t     lastStart = std::max<std::int64_t>(state.bytes - std::int64_t{ page.size() }, 0);
  uLong                  sum = 0;
  if (std::error_code ignored; std::filesystem::is_regular_file(path, ignored)) // a pipe would block
  {
    std::ifstream file(path, std::ios::binary);
    for (std::int64_t i = 0; i < pages && file; ++i)
    {
      file.seekg(lastStart * i / (pages - 1)).read(page.data(), page.size());
      sum = crc32(sum, reinterpret_cast<const Bytef *>(page.data()), static_cast<uInt>(file.gcount()));
    }
  }
  return { state.bytes, state.modifiedNanoseconds, sum };
}

bool
HasChecksum(const Stamp & stamp)
{
  return stamp.is_array() && stamp.size() > 2;
}

bool
IsUnchanged(const std::filesystem::path & path, const Stamp & stamp)
{
  const auto state = io::FileStamp::Of(path);
  return stamp.is_array() && stamp.size() > 1 && stamp[0] == state.bytes && stamp[1] == state.modifiedNanoseconds;
}

bool
IsUnchangedOrCopied(const std::filesystem::path & path, const Stamp & stamp)
{
  return IsUnchanged(path, stamp) ||
         (HasChecksum(stamp) && stamp[0] == io::FileStamp::Of(path).bytes && stamp[2] == StampWithChecksum(path)[2]);
}
} // namespace itk::optics::cli
