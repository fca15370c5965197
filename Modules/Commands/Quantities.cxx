// SPDX-License-Identifier: Apache-2.0
#include "Commands/Quantities.h"

namespace itk::optics::cli
{
void
RequireComplexFormat(const Arguments & arguments, const std::string & name)
{
  if (!io::ImageWriter::HoldsComplex(arguments.Word(name)))
  {
    throw UsageError(arguments.Word(name) + " cannot hold a complex field: use .nrrd, .mha or .nii" +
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
WriteQuantity(Invocation &             invocation,
              const std::string &      name,
              const io::ComplexImage & field,
              unsigned int             dimension,
              const std::string &      quantity)
{
  using Value = std::complex<float>;
  if (quantity == "field")
  {
    invocation.Write(name, field, dimension);
  }
  else if (quantity == "phase")
  {
    constexpr auto pi = static_cast<float>(Pi);
    WriteReal(invocation, name, *MapPixels(field, [](Value value) { return std::arg(value); }), dimension, -pi, pi);
  }
  else
  {
    const auto magnitude = [squared = quantity == "intensity"](Value value) {
      return squared ? std::norm(value) : std::abs(value);
    };
    WriteReal(invocation, name, *MapPixels(field, magnitude), dimension, 0, NAN);
  }
}
} // namespace itk::optics::cli
