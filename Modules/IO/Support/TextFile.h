// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsTextFile_h
#define itkOpticsTextFile_h

#include <cstdint>
#include <string>
#include <vector>

namespace itk::optics::io
{
/** Text as editors and shells save it, as UTF-8 without a byte-order mark, and with each line ended by a line feed. */
std::string
DecodeText(const std::string & bytes);

/** Without spaces and tabs at either end. */
std::string
Trimmed(std::string text);

/** What stands between the commas, up to `most` parts. A comma at the end starts no further part. */
std::vector<std::string>
SplitAtCommas(const std::string & text, std::size_t most = SIZE_MAX);

constexpr std::size_t MostTextBytes = 100'000'000;

/** DecodeText of a file. Throws an Error that names the cause but not the file. */
std::string
ReadText(const std::string & path, std::size_t mostBytes = MostTextBytes);
} // namespace itk::optics::io

#endif
