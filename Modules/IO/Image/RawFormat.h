// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsRawFormat_h
#define itkOpticsRawFormat_h

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace itk::optics::io
{
/** What a file of frames without a header does not say. */
struct RawFormat
{
  std::size_t   width{};
  std::size_t   height{};
  std::size_t   frames{}; ///< zero for all, which must then fill the file
  std::string   type;
  std::uint64_t offset{}; ///< bytes before the first frame
  std::uint64_t gap{};    ///< and between frames
  bool          isBigEndian{};

  static std::vector<std::string>
  Types();
};

using Raw = std::optional<RawFormat>;
} // namespace itk::optics::io

#endif
