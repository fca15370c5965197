// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsQuantities_h
#define itkOpticsQuantities_h

#include "Commands/Invocation.h"
#include "IO/Image/PixelMemory.h"

/** What the commands write of a complex field, as numbers or as a picture. */
namespace itk::optics::cli
{
using Picture = Image<unsigned char, 3>;

/** An image on the same grid, with function(pixel) in each pixel. */
template <typename TImage, typename TFunction>
auto
MapPixels(const TImage & image, const TFunction & function)
{
  auto result = Image<decltype(function(*image.GetBufferPointer())), 3>::New();
  result->CopyInformation(&image);
  result->SetRegions(image.GetBufferedRegion());
  io::AllocatePixels(*result);
  std::transform(image.GetBufferPointer(),
                 image.GetBufferPointer() + image.GetBufferedRegion().GetNumberOfPixels(),
                 result->GetBufferPointer(),
                 function);
  return result;
}

/** Throws a UsageError if the file that the parameter `name` gives cannot hold a complex field. */
void
RequireComplexFormat(const Arguments & arguments, const std::string & name);

/** Writes the numbers or, to a picture, maps `black`..`white` to 0..255. A NaN bound is the image's own extreme. */
void
WriteReal(Invocation &           invocation,
          const std::string &    name,
          const io::RealImage &  image,
          unsigned int           dimension,
          float                  black,
          float                  white,
          const io::FileLayout & layout = {});

/** Takes the "amplitude", "intensity" or "phase" of `count` values. */
void
TakeQuantity(const std::string & quantity, const std::complex<float> * field, SizeValueType count, float * result);

/** Writes the "amplitude", "intensity", "phase" or "field". A picture goes from zero to the greatest value, or from
 * -pi to pi. */
void
WriteQuantity(Invocation &             invocation,
              const std::string &      name,
              const io::ComplexImage & field,
              unsigned int             dimension,
              const std::string &      quantity);
} // namespace itk::optics::cli

#endif
