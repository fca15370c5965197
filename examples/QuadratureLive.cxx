// SPDX-License-Identifier: Apache-2.0
// Follows a swelling cell through a quadrature microscope. Each new set of frames is uploaded, turned into a field,
// unwrapped and flattened on the device, and only the thickness comes back.
#include "itkMinimumLpNormPhaseUnwrappingImageFilter.h"
#include "itkOpticalQuadratureImageFilter.h"
#include "itkPhaseToThicknessImageFilter.h"
#include "itkPolynomialBackgroundRemovalImageFilter.h"

namespace
{
using Frame = itk::Image<unsigned short, 2>;
using Field = itk::Image<std::complex<float>, 2>;
using Phase = itk::Image<float, 2>;

/** Stands in for the frame grabber. */
Frame::Pointer
Grab(const std::function<double(double x, double y)> & counts)
{
  auto frame = Frame::New();
  frame->SetRegions(itk::MakeSize(320, 240));
  frame->Allocate();
  for (int y = 0; y < 240; ++y)
  {
    for (int x = 0; x < 320; ++x)
    {
      frame->SetPixel({ { x, y } }, static_cast<unsigned short>(counts(x - 160, y - 120)));
    }
  }
  return frame;
}
} // namespace

int
main()
try
{
  const auto quadrature = itk::OpticalQuadratureImageFilter<Frame>::New();
  for (unsigned int camera = 0; camera < 4; ++camera)
  {
    quadrature->SetDarkImage(camera, Grab([](double, double) { return 100; }));
    quadrature->SetSignalImage(camera, Grab([](double, double) { return 1000; }));
    quadrature->SetReferenceImage(camera, Grab([](double, double) { return 1000; }));
  }
  const auto unwrapper = itk::MinimumLpNormPhaseUnwrappingImageFilter<Field>::New();
  unwrapper->SetInput(quadrature->GetDeviceOutput());
  const auto flattener = itk::PolynomialBackgroundRemovalImageFilter<Phase>::New();
  flattener->SetInput(unwrapper->GetDeviceOutput());
  const auto thickness = itk::PhaseToThicknessImageFilter<Phase>::New();
  thickness->SetInput(flattener->GetDeviceOutput());
  thickness->SetWavelength(632.8 * itk::OpticsUnits::nm);
  thickness->SetMediumIndex(1.33);
  thickness->SetSampleIndex(1.37);

  for (const double peak : { 5.0, 10.0, 15.0 })
  {
    for (unsigned int camera = 0; camera < 4; ++camera)
    {
      quadrature->SetMixedImage(camera, Grab([&](double x, double y) {
                                  const double phase = peak * std::max(1 - (x * x + y * y) / 6400, 0.0) + 0.05 * x;
                                  return 1900 + 1800 * std::cos(phase + camera * itk::Math::pi_over_2);
                                }));
    }
    thickness->Update();
    std::cout << peak << " rad: " << thickness->GetOutput()->GetPixel({ { 160, 120 } }) / itk::OpticsUnits::um
              << " um thick, on " << thickness->GetBackendUsed() << '\n';
  }
  return 0;
}
catch (const std::exception & error)
{
  std::cerr << error.what() << '\n';
  return 1;
}
