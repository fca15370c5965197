// SPDX-License-Identifier: Apache-2.0
#include "Matlab/Arrays.h"

#include "itkOpticsImageFilterCommon.h"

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

/** Calls copy(place in the image, place in the array) for each pixel of a page, in blocks that both caches hold. */
template <typename TCopy>
void
Transpose(const SeriesHeader & header, const TCopy & copy)
{
  constexpr std::size_t block = 32;
  const auto [width, height, pages] = header.size;
  for (std::size_t left = 0; left < width; left += block)
  {
    for (std::size_t y = 0; y < height; ++y)
    {
      for (std::size_t x = left; x < std::min(left + block, width); ++x)
      {
        copy(y * width + x, x * height + y);
      }
    }
  }
}

class ArraySeries final : public OpticsSeries
{
public:
  using Self = ArraySeries;
  using Pointer = SmartPointer<Self>;
  itkFactorylessNewMacro(Self);

  std::vector<std::string>
  GetWarnings() const override
  {
    return {};
  }

  void
  RequireMemory(SizeValueType, SizeValueType) const override
  {}

  SeriesHeader
  GetHeader() const override
  {
    return header;
  }

  void
  ReadStored(const SeriesHeader &, SizeValueType first, SizeValueType count, void * pixels) const override
  {
    for (std::size_t slice = 0; slice < count; ++slice)
    {
      read(first + slice, static_cast<char *>(pixels) + slice * header.Area() * SizeOf(header.type));
    }
  }

  ConstPointer
  WithChannelsAsSlices() const override
  {
    return this;
  }

  SeriesHeader                             header;
  std::function<void(std::size_t, void *)> read; ///< a slice; other threads may not call MATLAB
};
} // namespace

OpticsSeries::Pointer
ToSeries(const mxArray * array, const std::string & name, std::optional<std::size_t> page)
{
  std::vector<std::size_t> sides(mxGetDimensions(array), mxGetDimensions(array) + mxGetNumberOfDimensions(array));
  if (sides.size() > 4)
  {
    throw UsageError(name + " must have up to four axes");
  }
  sides.resize(4, 1);
  const auto     series = ArraySeries::New();
  SeriesHeader & header = series->header;
  header.name = page ? Text("page ", *page + 1, " of ", name) : name;
  header.size = { sides[1], sides[0], (page ? 1 : sides[2]) * sides[3] };
  header.placement.dimension = header.size[2] > 1 ? 3 : 2;
  header.time = { sides[3] > 1, sides[3] };
  VisitValues(array, name, [&](const auto * real) {
    using Stored = std::decay_t<decltype(*real)>;
    using Pixel = std::conditional_t<sizeof(Stored) == 8, double, Stored>;
    const auto * imaginary = mxIsComplex(array) ? static_cast<const Stored *>(mxGetImagData(array)) : nullptr;
    header.type = imaginary ? PixelType::Complex64 : PixelTypeOf<Pixel>();
    header.wasIntegers = !imaginary && std::is_integral_v<Stored>;
    series->read = [=, &header](std::size_t slice, void * pixels) {
      const std::size_t start = (page ? slice * sides[2] + *page : slice) * header.Area();
      Transpose(header, [&](std::size_t pixel, std::size_t element) {
        if (imaginary)
        {
          static_cast<std::complex<float> *>(pixels)[pixel] = { static_cast<float>(real[start + element]),
                                                                static_cast<float>(imaginary[start + element]) };
        }
        else
        {
          static_cast<Pixel *>(pixels)[pixel] = static_cast<Pixel>(real[start + element]);
        }
      });
    };
  });
  return series.GetPointer();
}

std::function<void(const Plane &)>
StartArray(const SeriesHeader & header, mxArray *& array)
{
  const std::vector<SizeValueType> given = header.Sides();
  std::vector<mwSize>              sides(given.begin(), given.end());
  std::swap(sides[0], sides[1]);
  const bool isComplex = IsComplex(header.type);
  array = mxCreateNumericArray(
    static_cast<mwSize>(sides.size()), sides.data(), mxSINGLE_CLASS, isComplex ? mxCOMPLEX : mxREAL);
  auto * real = static_cast<float *>(mxGetData(array));
  auto * imaginary = isComplex ? static_cast<float *>(mxGetImagData(array)) : nullptr;
  return [=, start = std::size_t{}](const Plane & slices) mutable {
    for (int row = 0; row < slices.height; row += static_cast<int>(header.size[1]), start += header.Area())
    {
      Transpose(header, [&, values = slices.Row<float>(row)](std::size_t pixel, std::size_t element) {
        real[start + element] = values[isComplex ? 2 * pixel : pixel];
        if (isComplex)
        {
          imaginary[start + element] = values[2 * pixel + 1];
        }
      });
    }
  };
}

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

bool
IsText(const mxArray * array)
{
  return mxIsChar(array) || mxIsClass(array, "string");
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
