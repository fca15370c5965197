// SPDX-License-Identifier: Apache-2.0
#include "IO/Formats/SampleCoding.h"

#include "Core/detail/Error.h"
#include "Core/detail/Host.h"
#include "IO/Support/ByteSource.h"

#include <cmath>
#include <cstring>

namespace itk::optics::io
{
namespace
{
template <typename T>
void
StoreAt(std::uint8_t * to, std::size_t index, T value)
{
  std::memcpy(to + index * sizeof(T), &value, sizeof(T));
}

template <typename TWord, typename TSwap>
void
SwapEach(std::uint8_t * words, std::size_t count, const TSwap & swap)
{
  for (std::size_t i = 0; i < count; ++i)
  {
    TWord word = 0;
    std::memcpy(&word, words + i * sizeof(word), sizeof(word));
    StoreAt<TWord>(words, i, swap(word));
  }
}

ITK_OPTICS_VECTORIZED void
SwapBytes(std::uint8_t * words, std::size_t count, unsigned int bits)
{
  if (bits == 16)
  {
    SwapEach<std::uint16_t>(words, count, [](std::uint16_t word) { return __builtin_bswap16(word); });
  }
  else if (bits == 32)
  {
    SwapEach<std::uint32_t>(words, count, [](std::uint32_t word) { return __builtin_bswap32(word); });
  }
  else if (bits == 64)
  {
    SwapEach<std::uint64_t>(words, count, [](std::uint64_t word) { return __builtin_bswap64(word); });
  }
}

/** A float of 16 bits, or TIFF's of 24. */
template <int VExponentBits, int VFractionBits>
float
WidenFloat(std::uint32_t word)
{
  constexpr std::uint32_t top = (1U << VExponentBits) - 1;
  constexpr std::uint32_t bias = top / 2;
  constexpr float         leastStep =
    1.f / static_cast<float>(std::uint64_t{ 1 } << (bias - 1)) / static_cast<float>(1 << VFractionBits);
  const std::uint32_t exponent = word >> VFractionBits & top;
  const std::uint32_t fraction = word & ((1U << VFractionBits) - 1);
  const std::uint32_t wide = (exponent == top ? 255 : exponent + 127 - bias) << 23 | fraction << (23 - VFractionBits);
  float               normal = 0;
  std::memcpy(&normal, &wide, sizeof(normal));
  const float magnitude = exponent == 0 ? static_cast<float>(fraction) * leastStep : normal;
  return (word >> (VExponentBits + VFractionBits)) != 0 ? -magnitude : magnitude;
}

/** Calls use(index, bits of the number) for each pair of 12-bit numbers, and returns how many numbers that was. */
template <typename TUse>
std::size_t
UnpackPairs(SampleCoding::Packing packing, const std::uint8_t * from, std::size_t count, const TUse & use)
{
  const auto loop = [&](const auto & split) {
    for (std::size_t i = 0; i + 1 < count; i += 2, from += 3)
    {
      const auto [first, second] = split(from[0], from[1], from[2]);
      use(i, first);
      use(i + 1, second);
    }
  };
  using Pair = std::pair<unsigned int, unsigned int>;
  switch (packing)
  {
    case SampleCoding::Packing::HighBitFirst:
      loop([](unsigned int a, unsigned int b, unsigned int c) { return Pair(a << 4 | b >> 4, (b & 15) << 8 | c); });
      break;
    case SampleCoding::Packing::LowBitFirst:
      loop([](unsigned int a, unsigned int b, unsigned int c) { return Pair(a | (b & 15) << 8, b >> 4 | c << 4); });
      break;
    default:
      loop([](unsigned int a, unsigned int b, unsigned int c) { return Pair(a << 4 | (b & 15), c << 4 | b >> 4); });
      if (count % 2 == 1)
      {
        use(count - 1, from[0] << 4 | (from[1] & 15));
      }
      return count;
  }
  return count - count % 2;
}

/** Calls use(index, bits of the number) for each. */
template <typename TUse>
void
Unpack(const SampleCoding & coding, const std::uint8_t * from, std::size_t count, const TUse & use)
{
  const unsigned int bits = coding.bits;
  if (bits % 8 == 0)
  {
    const auto loop = [&, isBig = coding.isBigEndian](auto bytes) {
      for (std::size_t i = 0; i < count; ++i)
      {
        use(i, NumberIn(from + i * bytes, bytes, isBig));
      }
    };
    bits == 16 ? loop(std::integral_constant<std::size_t, 2>()) : loop(std::size_t{ bits / 8 });
    return;
  }
  std::size_t i = bits == 12 ? UnpackPairs(coding.packing, from, count, use) : 0;
  from += i * bits / 8;
  const bool          isHighFirst = coding.packing == SampleCoding::Packing::HighBitFirst;
  const std::uint64_t mask = (std::uint64_t{ 1 } << bits) - 1;
  std::uint64_t       held = 0;
  for (unsigned int heldBits = 0; i < count; ++i)
  {
    for (; heldBits < bits; heldBits += 8, ++from)
    {
      held = isHighFirst ? held << 8 | *from : held | std::uint64_t{ *from } << heldBits;
    }
    heldBits -= bits;
    use(i, (isHighFirst ? held >> heldBits : held) & mask);
    held >>= isHighFirst ? 0 : bits;
  }
}

template <typename TNumber>
void
DecodeIntegers(const SampleCoding & coding, const std::uint8_t * from, std::size_t count, std::uint8_t * to)
{
  if (coding.kind == SampleCoding::Kind::Unsigned)
  {
    Unpack(coding, from, count, [=](std::size_t i, std::uint64_t word) { StoreAt(to, i, static_cast<TNumber>(word)); });
    return;
  }
  Unpack(coding, from, count, [to, sign = std::uint64_t{ 1 } << (coding.bits - 1)](std::size_t i, std::uint64_t word) {
    const auto value = static_cast<std::int64_t>((word ^ sign) - sign);
    StoreAt(to, i, static_cast<TNumber>(value));
  });
}
} // namespace

SampleCoding
SampleCoding::Of(PixelType type)
{
  SampleCoding coding;
  coding.isComplex = IsComplex(type);
  coding.bits = SizeOf(type) * (coding.isComplex ? 4 : 8);
  if (!IsInteger(type))
  {
    coding.kind = Kind::Float;
  }
  else if (type == PixelType::Int8 || type == PixelType::Int16 || type == PixelType::Int32)
  {
    coding.kind = Kind::Signed;
  }
  return coding;
}

PixelType
SampleCoding::Type() const
{
  const bool isFloat = kind == Kind::Float;
  if (bits != 64 && (bits < (isFloat ? 16 : 1) || bits > 32 || (isFloat && bits % 8 != 0)))
  {
    throw Error(Text("samples of ", bits, " bits", isFloat ? " in floating point" : "", " are not supported"));
  }
  if (isComplex)
  {
    return bits > (isFloat ? 32 : 24) ? PixelType::Complex128 : PixelType::Complex64;
  }
  if (isFloat || bits == 64)
  {
    return bits == 64 ? PixelType::Float64 : PixelType::Float32;
  }
  constexpr std::array<std::array<PixelType, 2>, 4> byBytes{ { { PixelType::UInt8, PixelType::Int8 },
                                                               { PixelType::UInt16, PixelType::Int16 },
                                                               { PixelType::UInt32, PixelType::Int32 },
                                                               { PixelType::UInt32, PixelType::Int32 } } };
  return byBytes.at((bits - 1) / 8)[kind == Kind::Signed ? 1 : 0];
}

void
SampleCoding::Describe(Raster & raster) const
{
  raster.type = Type();
  raster.wasIntegers = kind != Kind::Float && !isComplex;
  raster.fullScale = IsInteger(raster.type) ? std::ldexp(1, static_cast<int>(bits) - (kind == Kind::Signed)) - 1 : 0;
}

void
SampleCoding::Decode(const std::uint8_t * from, std::size_t samples, std::uint8_t * to) const
{
  const SampleCoding decoded = Of(Type());
  const std::size_t  count = samples * (isComplex ? 2 : 1);
  if (decoded.kind == kind && decoded.bits == bits)
  {
    if (from != to)
    {
      std::memcpy(to, from, BytesOf(samples));
    }
    if (isBigEndian != HostIsBigEndian)
    {
      SwapBytes(to, count, bits);
    }
  }
  else if (kind == Kind::Float && bits == 16)
  {
    Unpack(*this, from, count, [=](std::size_t i, std::uint32_t word) { StoreAt(to, i, WidenFloat<5, 10>(word)); });
  }
  else if (kind == Kind::Float)
  {
    Unpack(*this, from, count, [=](std::size_t i, std::uint32_t word) { StoreAt(to, i, WidenFloat<7, 16>(word)); });
  }
  else if (decoded.kind == Kind::Float)
  {
    (decoded.bits == 32 ? DecodeIntegers<float> : DecodeIntegers<double>)(*this, from, count, to);
  }
  else if (decoded.bits == 8)
  {
    DecodeIntegers<std::uint8_t>(*this, from, count, to);
  }
  else
  {
    (decoded.bits == 16 ? DecodeIntegers<std::uint16_t> : DecodeIntegers<std::uint32_t>)(*this, from, count, to);
  }
}
} // namespace itk::optics::io
