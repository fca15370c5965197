// SPDX-License-Identifier: Apache-2.0
// Records a point of light, then searches for it as a live viewer would: the hologram goes to the GPU once, if there is
// one, and each new distance costs only the propagation. Exits with 0 if the point is found where it was.
#include "itkFresnelPropagationImageFilter.h"
#include "itkHologramViewImageFilter.h"

int
main()
try
{
  using Field = itk::Image<std::complex<float>, 2>;
  using Units = itk::OpticsUnits;
  constexpr double wavelength = 632.8 * Units::nm;
  constexpr double depth = 12 * Units::mm;

  const auto point = Field::New();
  point->SetRegions(itk::MakeSize(512, 512));
  point->SetSpacing(itk::MakeVector(5 * Units::um, 5 * Units::um));
  point->Allocate(true);
  point->SetPixel({ 300, 200 }, 1);

  const auto record = itk::FresnelPropagationImageFilter<Field>::New();
  record->SetInput(point);
  record->SetWavelength(wavelength);
  record->SetDistance(depth);

  const auto view = itk::HologramViewImageFilter<Field>::New();
  view->SetInput(record->GetDeviceOutput()); // stays on the device
  view->SetWavelength(wavelength);
  view->SetLowerThreshold(0);
  view->SetUpperThreshold(1);

  int    brightest = 0;
  double focus = 0;
  for (int millimetres = 8; millimetres <= 16; ++millimetres)
  {
    view->SetDistance(-millimetres * Units::mm);
    view->Update();
    if (const int grey = view->GetOutput()->GetPixel({ 300, 200 }); grey > brightest)
    {
      brightest = grey;
      focus = millimetres * Units::mm;
    }
  }
  std::cout << "In focus at " << focus << " mm, on the " << view->GetBackendUsed() << " back end\n";
  return focus == depth ? 0 : 1;
}
catch (const std::exception & error)
{
  std::cerr << error.what() << '\n';
  return 1;
}
