// SPDX-License-Identifier: Apache-2.0
#include "Matlab/Arrays.h"

#include "Matlab/Call.h"

namespace itk::optics::matlab
{
namespace
{
/** Calls visit with a pointer of the array's type to its real parts. */
template <typename TVisit>
void
VisitValues(const mxArray * array, const std::string & name, const TVisit & visit)
{
  const void * values = mxGetData(array);
  switch (mxIsSparse(array) ? mxUNKNOWN_CLASS : mxGetClassID(array))
  {
    case mxDOUBLE_CLASS:
      return visit(static_cast<const double *>(values));
    case mxSINGLE_CLASS:
      return visit(static_cast<const float *>(values));
    case mxLOGICAL_CLASS:
    case mxUINT8_CLASS:
      return visit(static_cast<const std::uint8_t *>(values));
    case mxINT8_CLASS:
      return visit(static_cast<const std::int8_t *>(values));
    case mxUINT16_CLASS:
      return visit(static_cast<const std::uint16_t *>(values));
    case mxINT16_CLASS:
      return visit(static_cast<const std::int16_t *>(values));
    case mxUINT32_CLASS:
      return visit(static_cast<const std::uint32_t *>(values));
    case mxINT32_CLASS:
      return visit(static_cast<const std::int32_t *>(values));
    case mxUINT64_CLASS:
      return visit(static_cast<const std::uint64_t *>(values));
    case mxINT64_CLASS:
      return visit(static_cast<const std::int64_t *>(values));
    default:
      throw UsageError(name + " must be a full numeric array");
  }
}

/** Calls copy(place in the image, place in the array) for each pixel, in blocks that both caches hold. */
template <typename TCopy>
void
Transpose(const Size<3> & size, const TCopy & copy)
{
  constexpr std::size_t block = 32;
  for (std::size_t page = 0; page < size[0] * size[1] * size[2]; page += size[0] * size[1])
  {
    for (std::size_t left = 0; left < size[0]; left += block)
    {
      for (std::size_t y = 0; y < size[1]; ++y)
      {
        for (std::size_t x = left; x < std::min(left + block, size[0]); ++x)
        {
          copy(page + y * size[0] + x, page + x * size[1] + y);
        }
      }
    }
  }
}
} // namespace

template <typename TImage>
typename TImage::Pointer
ToImage(const mxArray * array, const std::string & name)
{
  constexpr bool isComplex = std::is_same_v<TImage, ComplexImage>;
  const mwSize   axes = mxGetNumberOfDimensions(array);
  const mwSize * sides = mxGetDimensions(array);
  if (axes > 3 || mxIsEmpty(array) || (mxIsComplex(array) && !isComplex))
  {
    throw UsageError(name + " must have up to three axes, and be " + (isComplex ? "" : "real and ") + "not empty");
  }
  auto image = TImage::New();
  image->SetRegions(MakeSize(sides[1], sides[0], axes > 2 ? sides[2] : 1));
  image->Allocate();
  auto * pixels = image->GetBufferPointer();
  VisitValues(array, name, [&](const auto * real) {
    [[maybe_unused]] const auto * imaginary = static_cast<decltype(real)>(mxGetImagData(array));
    Transpose(image->GetBufferedRegion().GetSize(), [&](std::size_t pixel, std::size_t element) {
      if constexpr (isComplex)
      {
        pixels[pixel] = { static_cast<float>(real[element]), imaginary ? static_cast<float>(imaginary[element]) : 0 };
      }
      else if constexpr (std::is_same_v<TImage, MaskImage>)
      {
        pixels[pixel] = real[element] != 0 ? 1 : 0;
      }
      else
      {
        pixels[pixel] = static_cast<float>(real[element]);
      }
    });
  });
  return image;
}

template <typename TImage>
mxArray *
ToArray(const TImage & image)
{
  constexpr bool   isComplex = std::is_same_v<TImage, ComplexImage>;
  const auto &     size = image.GetBufferedRegion().GetSize();
  const std::array sides{ static_cast<mwSize>(size[1]), static_cast<mwSize>(size[0]), static_cast<mwSize>(size[2]) };
  mxArray *        array = mxCreateNumericArray(3, sides.data(), mxSINGLE_CLASS, isComplex ? mxCOMPLEX : mxREAL);
  auto *           real = static_cast<float *>(mxGetData(array));
  auto *           imaginary = isComplex ? static_cast<float *>(mxGetImagData(array)) : nullptr;
  const auto *     pixels = image.GetBufferPointer();
  Transpose(size, [&](std::size_t pixel, std::size_t element) {
    real[element] = std::real(pixels[pixel]);
    if (imaginary)
    {
      imaginary[element] = std::imag(pixels[pixel]);
    }
  });
  return array;
}

template RealImage::Pointer
ToImage<RealImage>(const mxArray *, const std::string &);
template ComplexImage::Pointer
ToImage<ComplexImage>(const mxArray *, const std::string &);
template MaskImage::Pointer
ToImage<MaskImage>(const mxArray *, const std::string &);
template mxArray *
ToArray(const RealImage &);
template mxArray *
ToArray(const ComplexImage &);

std::vector<double>
ToNumbers(const mxArray * array, const std::string & name)
{
  if (mxIsComplex(array))
  {
    throw UsageError(name + " must be real");
  }
  std::vector<double> numbers;
  VisitValues(array, name, [&](const auto * values) { numbers.assign(values, values + mxGetNumberOfElements(array)); });
  return numbers;
}

std::string
ToText(const mxArray * array, const std::string & name)
{
  auto * text = const_cast<mxArray *>(array);
  if (mxIsClass(array, "string"))
  {
    mxArray * argument = text;
    mexCallMATLAB(1, &text, 1, &argument, "char");
  }
  if (!mxIsChar(text) || mxGetM(text) > 1)
  {
    throw UsageError(name + " must be text");
  }
  const std::unique_ptr<char, void (*)(void *)> letters(mxArrayToString(text), mxFree);
  return letters.get();
}
} // namespace itk::optics::matlab
