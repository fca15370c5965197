// SPDX-License-Identifier: Apache-2.0
// From an off-axis frame of a cell that is out of focus to its optical path difference. The frame goes to the GPU once,
// if there is one, and only the result comes back.
#include "itkFresnelPropagationImageFilter.h"
#include "itkHologramAutofocusImageFilter.h"
#include "itkIndexRange.h"
#include "itkMinimumLpNormPhaseUnwrappingImageFilter.h"
#include "itkOffAxisDemodulationImageFilter.h"
#include "itkPhaseToOpticalPathImageFilter.h"
#include "itkWavefrontFlatteningImageFilter.h"

namespace
{
using Frame = itk::Image<float, 2>;
using Field = itk::Image<std::complex<float>, 2>;
using Units = itk::OpticsUnits;

constexpr double Wavelength = 632.8 * Units::nm;

/** A cell of 500 nm of optical path, 15 um out of focus, under a tilted and curved reference wave. */
Frame::Pointer
Record()
{
  const auto cell = Field::New();
  cell->SetRegions(itk::MakeSize(256, 256));
  cell->SetSpacing(itk::MakeVector(0.25 * Units::um, 0.25 * Units::um));
  cell->Allocate();
  const auto radiusSquared = [](const Field::IndexType & at) {
    return std::pow(at[0] - 128, 2) + std::pow(at[1] - 128, 2);
  };
  for (const auto & at : itk::ImageRegionIndexRange<2>(cell->GetBufferedRegion()))
  {
    const double path = 500 * Units::nm * std::exp(-radiusSquared(at) / 400);
    cell->SetPixel(at, std::polar(1.f, static_cast<float>(2 * itk::Math::pi * path / Wavelength)));
  }
  const auto defocus = itk::FresnelPropagationImageFilter<Field>::New();
  defocus->SetInput(cell);
  defocus->SetWavelength(Wavelength);
  defocus->SetDistance(15 * Units::um);
  defocus->Update();

  auto frame = Frame::New();
  frame->CopyInformation(cell);
  frame->SetRegions(cell->GetBufferedRegion());
  frame->Allocate();
  for (const auto & at : itk::ImageRegionIndexRange<2>(cell->GetBufferedRegion()))
  {
    const auto reference = static_cast<float>(1.7 * static_cast<double>(at[0] + at[1]) + 1e-4 * radiusSquared(at));
    frame->SetPixel(at, std::norm(defocus->GetOutput()->GetPixel(at) + std::polar(1.f, reference)));
  }
  return frame;
}
} // namespace

int
main()
try
{
  const auto demodulation = itk::OffAxisDemodulationImageFilter<Frame>::New();
  demodulation->SetInput(Record());

  const auto focus = itk::HologramAutofocusImageFilter<Field>::New();
  focus->SetInput(demodulation->GetDeviceOutput());
  focus->SetWavelength(Wavelength);
  focus->SetObjectType(itk::HolographyEnums::ObjectType::Phase);
  focus->SetMinimumDistance(-25 * Units::um);
  focus->SetMaximumDistance(25 * Units::um);
  focus->GetDeviceOutput()->Update();

  const auto propagation = itk::FresnelPropagationImageFilter<Field>::New();
  propagation->SetInput(demodulation->GetDeviceOutput());
  propagation->SetWavelength(Wavelength);
  propagation->SetBandwidth(demodulation->GetAppliedRadius());
  propagation->SetDistance(focus->GetDistance());

  const auto flattening = itk::WavefrontFlatteningImageFilter<Field>::New();
  flattening->SetInput(propagation->GetDeviceOutput());

  const auto unwrapping = itk::MinimumLpNormPhaseUnwrappingImageFilter<Field>::New();
  unwrapping->SetInput(flattening->GetDeviceOutput());

  const auto path = itk::PhaseToOpticalPathImageFilter<Frame>::New();
  path->SetInput(unwrapping->GetDeviceOutput());
  path->SetWavelength(Wavelength);
  path->Update();

  std::cout << "in focus at " << focus->GetDistance() / Units::um << " um; path difference "
            << path->GetOutput()->GetPixel({ 128, 128 }) / Units::nm << " nm\n";
  return 0;
}
catch (const std::exception & error)
{
  std::cerr << error.what() << '\n';
  return 1;
}
