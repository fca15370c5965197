// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsFields_h
#define itkOpticsFields_h

#include "Support/Devices.h"
#include "itkFresnelPropagationImageFilter.h"
#include "itkHologramDisplayImageFilter.h"
#include "itkHologramViewImageFilter.h"

#include <gmock/gmock.h>

namespace itk::optics::test
{
using Wide = std::complex<double>;
using Field = Image<std::complex<float>, 2>;
using Frame = Image<float, 2>;
using Picture = Image<unsigned char, 2>;
using Propagation = FresnelPropagationImageFilter<Field>;
using View = HologramViewImageFilter<Field>;
using DisplayFilter = HologramDisplayImageFilter<Field>;
using Method = HolographyEnums::Method;
using ::testing::HasSubstr;

constexpr double                Wavelength = 632.8 * OpticsUnits::nm;
constexpr double                Pitch = 7.4 * OpticsUnits::um;
constexpr std::array<Method, 3> Methods{ Method::AngularSpectrum, Method::Convolution, Method::Direct };

/** A function of the physical position (x, y). */
using FieldFunction = std::function<Wide(double, double)>;

/** exp(2 pi i turns). */
Wide
Turn(double turns);

/** A field whose centre pixel lies at the physical origin. */
Field::Pointer
MakeField(Size<2> size, const FieldFunction & function, double pitchX = Pitch, double pitchY = Pitch);

/** `function` at the pixels of `grid`. */
Field::Pointer
SampleLike(const Field * grid, const FieldFunction & function);

/** White noise with a mean that is not zero. */
Field::Pointer
Noise(Size<2> size, unsigned seed = 1, double pitchX = Pitch, double pitchY = Pitch);

/** The L2 norm of the difference over that of `expected`. Infinite if the sizes differ. */
double
RelativeError(const Field * actual, const Field * expected);

/** The integral of the intensity. */
double
Energy(const Field * field);

/** The greatest difference in grey levels. */
int
GreyDifference(const Picture * a, const Picture * b);

template <typename TFilter = Propagation, typename TInput>
typename TFilter::Pointer
MakeFilter(const TInput & input, Backend backend, Method method, double distance)
{
  auto filter = TFilter::New();
  filter->SetInput(&*input);
  filter->SetBackend(backend);
  filter->SetMethod(method);
  filter->SetWavelength(Wavelength);
  filter->SetDistance(distance);
  return filter;
}

/** Updates the filter and takes its output away from it. */
template <typename TFilter>
typename TFilter::OutputImageType::Pointer
Result(const SmartPointer<TFilter> & filter)
{
  filter->Update();
  const typename TFilter::OutputImageType::Pointer output = filter->GetOutput();
  output->DisconnectPipeline();
  return output;
}
} // namespace itk::optics::test

#endif
