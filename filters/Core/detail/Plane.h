// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsPlane_h
#define itkOpticsPlane_h

#include "Core/detail/Complex.h"

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace itk::optics
{
enum class PixelType : std::uint8_t
{
  UInt8,
  Int8,
  UInt16,
  Int16,
  UInt32,
  Int32,
  Float32,
  Float64,
  Complex64,
  Complex128
};

/** The layout of std::complex<double>. Such pixels are narrowed as they are read. */
struct WideComplex
{
  double re;
  double im;
};

/** Calls `visitor` with a value of the C++ type that `type` stands for. */
#ifdef __NVCC__
#  pragma nv_exec_check_disable // the visitor may be for the host alone
#endif
template <typename TVisitor>
ITK_OPTICS_POINTWISE auto
VisitPixelType(PixelType type, const TVisitor & visitor)
{
  switch (type)
  {
    case PixelType::UInt8:
      return visitor(std::uint8_t{});
    case PixelType::Int8:
      return visitor(std::int8_t{});
    case PixelType::UInt16:
      return visitor(std::uint16_t{});
    case PixelType::Int16:
      return visitor(std::int16_t{});
    case PixelType::UInt32:
      return visitor(std::uint32_t{});
    case PixelType::Int32:
      return visitor(std::int32_t{});
    case PixelType::Float32:
      return visitor(float{});
    case PixelType::Float64:
      return visitor(double{});
    case PixelType::Complex128:
      return visitor(WideComplex{});
    default:
      return visitor(Complex{});
  }
}

ITK_OPTICS_POINTWISE std::size_t
SizeOf(PixelType type)
{
  return VisitPixelType(type, [](auto pixel) { return sizeof(pixel); });
}

ITK_OPTICS_POINTWISE bool
IsInteger(PixelType type)
{
  return VisitPixelType(type, [](auto pixel) { return std::is_integral_v<decltype(pixel)>; });
}

ITK_OPTICS_POINTWISE bool
IsComplex(PixelType type)
{
  return type == PixelType::Complex64 || type == PixelType::Complex128;
}

template <typename TPixel>
ITK_OPTICS_POINTWISE Complex
ToComplex(const TPixel & pixel)
{
  if constexpr (std::is_arithmetic_v<TPixel>)
  {
    return { static_cast<float>(pixel), 0.f };
  }
  else
  {
    return { static_cast<float>(pixel.re), static_cast<float>(pixel.im) };
  }
}

/** A rectangle of pixels in someone else's memory, on the host or on a device. Without `data` it is just a shape. */
struct Plane
{
  void *         data{};
  PixelType      type{ PixelType::Complex64 };
  int            width{};
  int            height{};
  std::ptrdiff_t stride{}; ///< pixels from one row to the next

  static Plane
  Dense(void * data, PixelType type, int width, int height)
  {
    return { data, type, width, height, width };
  }

  /** This shape, dense, in other memory. */
  Plane
  At(void * other) const
  {
    return Dense(other, type, width, height);
  }

  std::size_t
  DenseBytes() const
  {
    return SizeOf(type) * width * height;
  }

  Plane
  Crop(int x, int y, int cropWidth, int cropHeight) const
  {
    void * corner = data ? static_cast<char *>(data) + (y * stride + x) * SizeOf(type) : nullptr;
    return { corner, type, cropWidth, cropHeight, stride };
  }

  template <typename TPixel>
  ITK_OPTICS_POINTWISE TPixel *
  Row(int y) const
  {
    return static_cast<TPixel *>(data) + y * stride;
  }

  /** One pixel of any type. A loop should visit the type once instead. */
  ITK_OPTICS_POINTWISE Complex
  Read(int x, int y) const
  {
    return VisitPixelType(type, [&](auto pixel) { return ToComplex(Row<decltype(pixel)>(y)[x]); });
  }
};

/** Rounds a size up so that what follows it in one allocation is aligned for every kernel. */
constexpr std::size_t
AlignUp(std::size_t bytes)
{
  constexpr std::size_t alignment = 256;
  return (bytes + alignment - 1) / alignment * alignment;
}
} // namespace itk::optics

#endif
