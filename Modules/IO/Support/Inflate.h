// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsInflate_h
#define itkOpticsInflate_h

#include <istream>

namespace itk::optics::io
{
/** The size of the rest of `file` once inflated, or zero if it is cut short or fails its checksum. */
std::size_t
InflatedBytes(std::istream & file, std::size_t & packedBytes);
} // namespace itk::optics::io

#endif
