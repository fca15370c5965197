// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsSampleCoding_h
#define itkOpticsSampleCoding_h

#include "IO/Image/Raster.h"

namespace itk::optics::io
{
constexpr bool HostIsBigEndian = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__;

/** How a file stores its numbers. */
struct SampleCoding
{
  enum class Kind : std::uint8_t
  {
    Unsigned,
    Signed,
    Float
  };

  /** For bits that are no multiple of eight. */
  enum class Packing : std::uint8_t
  {
    HighBitFirst,
    LowBitFirst,
    SharedLowNibbles ///< GigE Vision's Mono12Packed: the middle one of three bytes has the low bits of both samples
  };

  Kind         kind{ Kind::Unsigned };
  unsigned int bits{ 8 }; ///< of a number, of which a complex sample has two
  bool         isBigEndian{ HostIsBigEndian };
  bool         isComplex{};
  Packing      packing{ Packing::HighBitFirst };

  /** Of samples that are stored as this machine holds them. */
  static SampleCoding
  Of(PixelType type);

  /** What the samples become: the smallest type that holds them, or double for 64-bit integers. Throws an Error if
   * they are of no known kind. */
  PixelType
  Type() const;

  /** Sets the raster's type, and what it notes of the stored one. */
  void
  Describe(Raster & raster) const;

  std::size_t
  BytesOf(std::size_t samples) const
  {
    return (samples * bits * (isComplex ? 2 : 1) + 7) / 8;
  }

  /** Whether a sample has as many bytes as its Type(). Then it may be decoded in place. */
  bool
  KeepsSize() const
  {
    return BytesOf(8) == 8 * SizeOf(Type());
  }

  void
  Decode(const std::uint8_t * from, std::size_t samples, std::uint8_t * to) const;
};
} // namespace itk::optics::io

#endif
