// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsDescriptions_h
#define itkOpticsDescriptions_h

#include <optional>
#include <string_view>
#include <vector>

/** What the texts have in common by which image files describe themselves. */
namespace itk::optics::io
{
/** Digits, and nothing else. */
std::optional<std::size_t>
ToCount(std::string_view text);

/** It stops at the greatest number rather than overflow. */
std::size_t
ProductOf(const std::vector<std::size_t> & counts);

/** All from the value of a key at the top level of a JSON object or a Python dictionary on, or nothing. */
std::string_view
ValueOfKey(std::string_view text, std::string_view key);

/** What is between the quotes that `text` starts with, or nothing. */
std::string_view
QuotedStart(std::string_view text);

/** The counts in the list or the tuple that `text` starts with. */
std::optional<std::vector<std::size_t>>
CountsIn(std::string_view text);

/** The length of a metric unit, by its name or its symbol. */
std::optional<double>
MillimetresIn(std::string_view unit);

std::optional<double>
SecondsIn(std::string_view unit);
} // namespace itk::optics::io

#endif
