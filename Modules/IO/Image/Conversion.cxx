// SPDX-License-Identifier: Apache-2.0
#include "IO/Image/Conversion.h"

#include "Core/detail/Error.h"
#include "IO/Image/Raster.h"

#include <algorithm>
#include <cmath>
#include <iomanip>

namespace itk::optics::io
{
namespace
{
template <typename TTo, typename TFrom>
bool
Fits(TFrom sample)
{
  using Limits = std::numeric_limits<TTo>;
  if constexpr (std::is_floating_point_v<TTo>)
  {
    return sizeof(TTo) >= sizeof(TFrom) || !std::isfinite(sample) || std::abs(1.0 * sample) <= Limits::max();
  }
  else if constexpr (std::is_integral_v<TFrom>)
  {
    return sample >= std::int64_t{ Limits::min() } && sample <= std::int64_t{ Limits::max() };
  }
  else
  {
    return sample >= 1.0 * Limits::min() && sample <= 1.0 * Limits::max() && sample == std::floor(sample);
  }
}

template <typename TFrom, typename TTo>
void
ConvertNumbers(const TFrom * from, std::size_t count, TTo * to, PixelType toType)
{
  if (const TFrom * misfit = std::find_if_not(from, from + count, [](TFrom sample) { return Fits<TTo>(sample); });
      misfit != from + count)
  {
    throw Error(
      Text(std::setprecision(10), "it holds ", +*misfit, ", which pixels of type ", NameOf(toType), " cannot"));
  }
  std::transform(from, from + count, to, [](TFrom sample) { return static_cast<TTo>(sample); });
}

PixelType
PartOf(PixelType type)
{
  if (type == PixelType::Complex64)
  {
    return PixelType::Float32;
  }
  return type == PixelType::Complex128 ? PixelType::Float64 : type;
}
} // namespace

PixelType
CommonType(PixelType a, PixelType b)
{
  const auto needsDouble = [](PixelType type) { return SizeOf(PartOf(type)) > (IsInteger(type) ? 2 : 4); };
  const bool isWide = needsDouble(a) || needsDouble(b);
  if (IsComplex(a) || IsComplex(b))
  {
    return isWide ? PixelType::Complex128 : PixelType::Complex64;
  }
  if (a == b)
  {
    return a;
  }
  return isWide ? PixelType::Float64 : PixelType::Float32;
}

void
ConvertSamples(const void * from, PixelType fromType, std::size_t count, void * to, PixelType toType)
{
  if (IsComplex(fromType) && !IsComplex(toType))
  {
    throw Error(Text("it is complex, which pixels of type ", NameOf(toType), " are not"));
  }
  VisitPixelType(PartOf(fromType), [&](auto fromSample) {
    VisitPixelType(PartOf(toType), [&](auto toSample) {
      using From = decltype(fromSample);
      using To = decltype(toSample);
      if constexpr (std::is_arithmetic_v<From> && std::is_arithmetic_v<To>)
      {
        auto * numbers = static_cast<To *>(to);
        ConvertNumbers(static_cast<const From *>(from), count * (IsComplex(fromType) ? 2 : 1), numbers, toType);
        for (std::size_t i = IsComplex(toType) && !IsComplex(fromType) ? count : 0; i-- > 0;)
        {
          numbers[2 * i] = numbers[i];
          numbers[2 * i + 1] = 0;
        }
      }
    });
  });
}
} // namespace itk::optics::io
