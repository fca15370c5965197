// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsRoughness_h
#define itkOpticsRoughness_h

#include <cstdint>
#include <cstdlib>
#include <vector>

namespace itk::optics::io
{
/** Tells the byte order of 16-bit samples: in the right one, neighbours differ less. */
struct Roughness
{
  double lowByteFirst{};
  double highByteFirst{};

  /** If either byte is always zero, the two differ by a factor alone. */
  bool usesFirstByte{};
  bool usesSecondByte{};

  void
  Add(const std::vector<std::uint8_t> & bytes, unsigned int channels)
  {
    const std::size_t apart = std::size_t{ 4 } * channels; // to the same colour of a Bayer mosaic
    const std::size_t stride = 2 * ((bytes.size() >> 18) | 1);
    for (std::size_t at = 0; at + apart + 1 < bytes.size(); at += stride)
    {
      const int first = bytes[at] - bytes[at + apart];
      const int second = bytes[at + 1] - bytes[at + apart + 1];
      lowByteFirst += std::abs(first + 256 * second);
      highByteFirst += std::abs(256 * first + second);
      usesFirstByte = usesFirstByte || bytes[at] != 0;
      usesSecondByte = usesSecondByte || bytes[at + 1] != 0;
    }
  }
};
} // namespace itk::optics::io

#endif
