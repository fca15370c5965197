// SPDX-License-Identifier: Apache-2.0
#include "Commands/Quantities.h"

#include "Commands/Frames.h"

namespace itk::optics::cli
{
void
RequireComplexFormat(const Arguments & arguments, const std::string & name)
{
  if (!io::ImageWriter::HoldsComplex(arguments.Word(name)))
  {
    throw UsageError(arguments.Word(name) + " cannot hold a complex field: use .nrrd, .mha, .nii or .npy" +
                     (name == "OUT" ? ", or another --output" : ""));
  }
}

void
WriteReal(Invocation &           invocation,
          const std::string &    name,
          const io::RealImage &  image,
          unsigned int           dimension,
          float                  black,
          float                  white,
          const io::FileLayout & layout)
{
  if (!io::ImageWriter::IsPicture(invocation.GetArguments().Word(name)))
  {
    invocation.Write(name, image, dimension, layout);
    return;
  }
  float least = std::numeric_limits<float>::max();
  float most = -least;
  std::for_each_n(image.GetBufferPointer(), image.GetBufferedRegion().GetNumberOfPixels(), [&](float value) {
    if (std::isfinite(value))
    {
      least = std::min(least, value);
      most = std::max(most, value);
    }
  });
  const double lower = std::isnan(black) ? least : black;
  const double upper = std::isnan(white) ? most : white;
  const double scale = upper > lower ? 255 / (upper - lower) : 0;
  const auto   toGrey = [&](float value) {
    return static_cast<unsigned char>(std::fmin(std::fmax((value - lower) * scale + 0.5, 0.0), 255.0));
  };
  invocation.Write(name, *MapPixels(image, toGrey), dimension);
}

void
TakeQuantity(const std::string & quantity, const std::complex<float> * field, SizeValueType count, float * result)
{
  using Value = std::complex<float>;
  if (quantity == "phase")
  {
    std::transform(field, field + count, result, [](Value value) { return std::arg(value); });
    return;
  }
  // In double, the squares neither overflow nor need the care that makes std::abs slow.
  const auto square = [](std::complex<double> value) {
    return value.real() * value.real() + value.imag() * value.imag();
  };
  if (quantity == "intensity")
  {
    std::transform(field, field + count, result, [&](Value value) { return static_cast<float>(square(value)); });
    return;
  }
  std::transform(
    field, field + count, result, [&](Value value) { return static_cast<float>(std::sqrt(square(value))); });
}

void
WriteQuantity(Invocation &             invocation,
              const std::string &      name,
              const io::ComplexImage & field,
              unsigned int             dimension,
              const std::string &      quantity)
{
  if (quantity == "field")
  {
    invocation.Write(name, field, dimension);
    return;
  }
  constexpr auto pi = static_cast<float>(Pi);
  const auto     values = ImageLike<io::RealImage>(field);
  TakeQuantity(
    quantity, field.GetBufferPointer(), field.GetBufferedRegion().GetNumberOfPixels(), values->GetBufferPointer());
  WriteReal(invocation, name, *values, dimension, quantity == "phase" ? -pi : 0, quantity == "phase" ? pi : NAN);
}
} // namespace itk::optics::cli
