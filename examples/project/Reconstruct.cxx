// SPDX-License-Identifier: Apache-2.0
// Finds the focus of a hologram of a scene, taken with a helium-neon laser and pixels of 6.8 um, and writes its view.
#include "itkHologramAutofocusImageFilter.h"
#include "itkHologramViewImageFilter.h"
#include "itkImageFileReader.h"
#include "itkImageFileWriter.h"

int
main(int argc, char * argv[])
try
{
  if (argc != 3)
  {
    std::cerr << "usage: reconstruct HOLOGRAM VIEW.png\n";
    return 2;
  }
  using Frame = itk::Image<float, 2>;
  using Units = itk::OpticsUnits;
  const auto frame = itk::ReadImage<Frame>(argv[1]);
  const auto configure = [&](auto & filter) {
    filter.SetInput(frame);
    filter.SetWavelength(632.8 * Units::nm);
    filter.SetPixelPitch(6.8 * Units::um);
    filter.SetMethod(itk::HolographyEnums::Method::Direct);
    filter.RemoveMeanOn();
  };

  const auto focus = itk::HologramAutofocusImageFilter<Frame>::New();
  configure(*focus);
  focus->SetObjectType(itk::HolographyEnums::ObjectType::Speckle);
  focus->SetMinimumDistance(-2 * Units::m);
  focus->SetMaximumDistance(-0.5 * Units::m);
  focus->Update();

  const auto view = itk::HologramViewImageFilter<Frame>::New();
  configure(*view);
  view->SetDistance(focus->GetDistance());
  itk::WriteImage(view->GetOutput(), argv[2]);
  std::cout << "in focus at " << std::lround(-focus->GetDistance()) << " mm, on the " << view->GetBackendUsed() << '\n';
  return 0;
}
catch (const std::exception & error)
{
  std::cerr << error.what() << '\n';
  return 1;
}
