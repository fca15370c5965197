// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsBlurFile_h
#define itkOpticsBlurFile_h

#include "Camera/detail/SampledBlur.h"
#include "Core/detail/SeriesInput.h"

namespace itk::optics::io
{
/** A PSF or an OTF as ShiftInvariantOpticsImageFilter takes it, named after its file. One of the two is set. */
struct LoadedBlur
{
  RealImage::Pointer    psf;
  ComplexImage::Pointer otf;
  bool                  hasSpacing{ true };

  /** Of a single PSF: the least and the greatest wavelength for which it was computed. */
  std::optional<std::array<double, 2>> wavelengths;

  /** Of the optics that the file describes. */
  std::optional<double> fNumber;
  std::optional<double> focalLength;

  std::vector<std::string> warnings;
};

/** Reads a PSF or an OTF of ISET, a PSF as text from Zemax or Code V, or an image: a real one is a PSF, and a complex
 * one an OTF. Throws an Error that names the file and the cause. */
LoadedBlur
ReadBlur(const std::string & path);

LoadedBlur
ReadIsetBlur(const std::string & path);

template <typename TImage>
typename TImage::Pointer
MakeSlices(const SampledPsf & grid, std::size_t slices)
{
  RequireGrid(grid.sides, grid.spacing, grid.centre, "its table");
  auto image = TImage::New();
  image->SetRegions(MakeSize(grid.sides[0], grid.sides[1], slices));
  image->SetSpacing(MakeVector(grid.spacing[0], grid.spacing[1], 1.0));
  image->SetOrigin(MakePoint(-grid.centre[0] * grid.spacing[0], -grid.centre[1] * grid.spacing[1], 0.0));
  image->Allocate();
  return image;
}
} // namespace itk::optics::io

#endif
