// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsImageFilterCommon_h
#define itkOpticsImageFilterCommon_h

#include "Core/detail/DataManager.h"
#include "Core/detail/Error.h"
#include "itkImageRegion.h"
#include "itkProcessObject.h"

#include <complex>
#include <limits>

/** The parts of OpticsImageFilter that do not depend on its image types. */
namespace itk::optics
{
template <typename TPixel>
constexpr PixelType
PixelTypeOf()
{
  if constexpr (std::is_integral_v<TPixel> && sizeof(TPixel) <= 4)
  {
    constexpr bool isSigned = std::is_signed_v<TPixel>;
    switch (sizeof(TPixel))
    {
      case 1:
        return isSigned ? PixelType::Int8 : PixelType::UInt8;
      case 2:
        return isSigned ? PixelType::Int16 : PixelType::UInt16;
      default:
        return isSigned ? PixelType::Int32 : PixelType::UInt32;
    }
  }
  else if constexpr (std::is_same_v<TPixel, float> || std::is_same_v<TPixel, double>)
  {
    return sizeof(TPixel) == 4 ? PixelType::Float32 : PixelType::Float64;
  }
  else
  {
    static_assert(std::is_same_v<TPixel, std::complex<float>> || std::is_same_v<TPixel, std::complex<double>>,
                  "Pixels must be integers of up to 32 bits, float, double, or std::complex of those two.");
    return sizeof(TPixel) == 8 ? PixelType::Complex64 : PixelType::Complex128;
  }
}

/** All rows of all slices, as one plane. */
template <typename TPixel, unsigned int VDimension>
Plane
PlaneOf(const ImageRegion<VDimension> & region, const TPixel * pixels)
{
  const SizeValueType width = region.GetSize(0);
  const SizeValueType height = region.GetNumberOfPixels() / width;
  if (std::max(width, height) > static_cast<SizeValueType>(std::numeric_limits<int>::max()))
  {
    throw Error("the image has more than 2^31 rows or columns");
  }
  return Plane::Dense(
    const_cast<TPixel *>(pixels), PixelTypeOf<TPixel>(), static_cast<int>(width), static_cast<int>(height));
}

/** "640 x 480", without a third side of 1. */
std::string
DescribeSize(const std::vector<SizeValueType> & sides);

template <unsigned int VDimension>
void
RequireSinglePlane(const ImageRegion<VDimension> & region)
{
  if (region.GetNumberOfPixels() != region.GetSize(0) * region.GetSize(1))
  {
    throw Error(Text("the input must be a single plane, but its size is ", region.GetSize()));
  }
}

/** Lends the filter's threads, progress and abort flag, and ITK's FFTW lock, to its algorithm. */
void
ConnectToFilter(DataManager & data, ProcessObject & filter);

/** Call in a catch block: throws the current exception again, as an itk::ExceptionObject if it is one of ours. */
[[noreturn]] void
RethrowForItk(const Object & thrower);
} // namespace itk::optics

#endif
