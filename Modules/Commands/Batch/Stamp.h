// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsStamp_h
#define itkOpticsStamp_h

#include <nlohmann/json.hpp>

#include <filesystem>

namespace itk::optics::cli
{
/** How a Record knows a file: [bytes, time of modification in ns], and for some a checksum as the third. */
using Stamp = nlohmann::ordered_json;

/** With the checksum, a CRC-32 of 16 pages spread over the file: it tells a copy from another image of that size. */
Stamp
StampWithChecksum(const std::filesystem::path & path);

bool
HasChecksum(const Stamp & stamp);

/** By its size and its time. */
bool
IsUnchanged(const std::filesystem::path & path, const Stamp & stamp);

/** The same, or by its size and its checksum, since cp and tar change a file's time. */
bool
IsUnchangedOrCopied(const std::filesystem::path & path, const Stamp & stamp);
} // namespace itk::optics::cli

#endif
