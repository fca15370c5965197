// SPDX-License-Identifier: Apache-2.0
// Restores a burst in a FITS cube, and writes the image with the cube's header.
#include "itkBispectrumSpeckleMaskingFilter.h"
#include "itkImageFileReader.h"
#include "itkImageFileWriter.h"

int
main(int argc, char * argv[])
try
{
  if (argc != 3)
  {
    std::cerr << "usage: example-speckle-burst BURST.fits IMAGE.fits\n";
    return 2;
  }
  using Burst = itk::Image<unsigned short, 3>;
  const auto masking = itk::BispectrumSpeckleMaskingFilter<Burst>::New();
  masking->SetInput(itk::ReadImage<Burst>(argv[1]));
  masking->SetDiameter(0.98 * itk::OpticsUnits::m);
  masking->SetWavelength(705.8 * itk::OpticsUnits::nm);
  masking->SetPixelScale(0.052 * itk::OpticsUnits::arcsec);
  itk::WriteImage(masking->GetOutput(), argv[2]);
  for (const double r0 : masking->GetTileFriedParameters())
  {
    std::cout << "r0 = " << r0 << " mm\n";
  }
  return 0;
}
catch (const std::exception & error)
{
  std::cerr << error.what() << '\n';
  return 1;
}
