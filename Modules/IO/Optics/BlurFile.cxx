// SPDX-License-Identifier: Apache-2.0
#include "IO/Optics/BlurFile.h"

#include "Core/detail/ItkErrors.h"
#include "IO/Formats/Decoders.h"
#include "IO/Optics/PsfText.h"
#include "IO/Support/NumberText.h"
#include "IO/Support/TextFile.h"
#include "itkOpticsImageFile.h"
#include "itkOpticsSpectrum.h"

namespace itk::optics::io
{
namespace
{
LoadedBlur
ReadTextBlur(const std::string & path)
{
  ListedPsf    listed = ParsePsfText(ReadText(path));
  SampledPsf & psf = listed.psf;
  LoadedBlur   blur;
  blur.wavelengths = listed.wavelengths;
  blur.hasSpacing = psf.spacing[0] != 0;
  psf.spacing = blur.hasSpacing ? psf.spacing : std::array{ 1.0, 1.0 };
  psf.centre[1] = listed.CountsFromBottom() ? listed.centreFromBottom.value_or(0) : psf.centre[1];
  blur.psf = MakeSlices<RealImage>(psf, 1);
  std::copy(psf.samples.begin(), psf.samples.end(), blur.psf->GetBufferPointer());
  return blur;
}

/** False for the formats of images, some of which start with text too. */
bool
IsPsfText(const std::string & start)
{
  if (start.rfind("\xff\xfe", 0) == 0 || start.rfind("\xfe\xff", 0) == 0 ||
      start.compare(0, 4, std::string("L\0i\0", 4)) == 0)
  {
    return true;
  }
  const bool isImage = start.rfind("NRRD", 0) == 0 || start.rfind("SIMPLE  =", 0) == 0 ||
                       start.find("NDims") != std::string::npos || IsEnviHeader(start);
  return !isImage && start.find('\0') == std::string::npos;
}
} // namespace

LoadedBlur
ReadBlur(const std::string & path)
{
  const std::string start = NamingTheFile(path, [&] { return ReadStart(SplitExtension(path).first, 1024); });
  LoadedBlur        blur;
  if (IsMatFile(start) || IsPsfText(start))
  {
    blur = NamingTheFile(path, [&] { return IsMatFile(start) ? ReadIsetBlur(path) : ReadTextBlur(path); });
  }
  else
  {
    const auto file = OpticsImageFile::New();
    file->SetFileName(path);
    file->SetChannel(OpticsImageFile::ChannelThatVariesMost);
    const SeriesInput image(*file, path);
    blur.psf = IsComplex(image.header.type) ? nullptr : image.ReadAll<RealImage>();
    blur.otf = IsComplex(image.header.type) ? image.ReadAll<ComplexImage>() : nullptr;
    blur.hasSpacing = image.header.HasPitch();
    blur.warnings = image.Warnings();
  }
  ImageBase<3> & grid = blur.psf ? static_cast<ImageBase<3> &>(*blur.psf) : *blur.otf;
  grid.SetObjectName(path);
  if (const auto stated = OpticsSpectrum::GetWavelengths(grid.GetMetaDataDictionary()); stated.size() == 1)
  {
    blur.wavelengths = { stated[0], stated[0] };
  }
  return blur;
}
} // namespace itk::optics::io
