// SPDX-License-Identifier: Apache-2.0
#include "IO/Optics/LensFile.h"
#include "Matlab/Call.h"
#include "itkDiffractionLimitedOpticsImageFilter.h"
#include "itkRayTraceOpticsImageFilter.h"
#include "itkShiftInvariantOpticsImageFilter.h"

namespace itk::optics::matlab
{
namespace
{
constexpr std::size_t MostBands = 100000;

/** Sets what all models share, and runs the filter. */
template <typename TFilter>
void
Render(Call & call, TFilter & filter)
{
  filter.SetInput(call.TakeImage<RealImage>("scene"));
  filter.SetWavelengths(call.TakeNumbers("wavelengths", 1, MostBands));
  if (call.Has("Pitch"))
  {
    const double pitch = call.TakeNumber("Pitch");
    if (!std::isfinite(pitch) || pitch <= 0)
    {
      throw UsageError("Pitch must be positive");
    }
    const_cast<RealImage *>(filter.GetInput())->SetSpacing(MakeVector(pitch, pitch, 1.0));
  }
  else
  {
    filter.SetFieldOfView(call.TakeNumber("FieldOfView"));
  }
  if (call.Has("Transmittance"))
  {
    filter.SetTransmittance(call.TakeNumbers("Transmittance", 1, MostBands));
  }
  filter.SetIrradianceFormula(
    static_cast<CameraEnums::Irradiance>(call.TakeChoice("Irradiance", { "exact", "classic", "none" })));
  filter.SetPadWith(
    static_cast<CameraEnums::PadWith>(call.TakeChoice("PadWith", { "zero", "mean", "corner", "edge" })));
  call.Set("Padding", filter, &TFilter::SetPadding);
  call.Set("Crop", filter, &TFilter::SetCropToScene);
  call.Run(filter);
  call.Note("pitch", filter.GetOutput()->GetSpacing()[0]);
}

void
Convolve(Call & call, FourierOpticsImageFilterBase<RealImage, RealImage> & filter)
{
  using Filter = FourierOpticsImageFilterBase<RealImage, RealImage>;
  call.Set("FNumber", filter, &Filter::SetFNumber);
  call.Set("FocalLength", filter, &Filter::SetFocalLength);
  call.Set("SceneDistance", filter, &Filter::SetSceneDistance);
  call.Set("FallOff", filter, &Filter::SetFallOff);
  call.Set("ClipNegatives", filter, &Filter::SetClipNegatives);
  Render(call, filter);
}

void
Blur(Call & call)
{
  const auto filter = ShiftInvariantOpticsImageFilter<RealImage>::New();
  if (call.Has("PSF"))
  {
    const auto                psf = call.TakeImage<RealImage>("PSF");
    const std::vector<double> pitch = call.TakeNumbers("PSFPitch", 1, 2);
    if (!(pitch.front() > 0) || !(pitch.back() > 0))
    {
      throw UsageError("PSFPitch must be positive");
    }
    psf->SetSpacing(MakeVector(pitch.front(), pitch.back(), 1.0));
    filter->SetPSF(psf);
  }
  else if (call.Has("Gaussian"))
  {
    const std::vector<double> sigma = call.TakeNumbers("Gaussian", 1, 2);
    filter->SetGaussian(sigma.front(), sigma.back());
  }
  else
  {
    filter->SetPillbox(call.TakeNumber("Pillbox"));
  }
  Convolve(call, *filter);
}

void
Trace(Call & call)
{
  using Filter = RayTraceOpticsImageFilter<RealImage>;
  const auto           filter = Filter::New();
  const io::LoadedLens loaded = io::ReadLens(ToText(call.Take("Lens"), "Lens"));
  call.warnings = loaded.warnings;
  filter->SetLens(loaded.lens);
  filter->SetRotation(static_cast<CameraEnums::Rotation>(call.TakeChoice("Rotation", { "bilinear", "nearest" })));
  call.Set("NearestWavelength", *filter, &Filter::SetUseNearestWavelength);
  Render(call, *filter);
}
} // namespace

void
Camera(Call & call)
{
  if (call.Has("Lens"))
  {
    Trace(call);
  }
  else if (call.Has("PSF") || call.Has("Gaussian") || call.Has("Pillbox"))
  {
    Blur(call);
  }
  else
  {
    Convolve(call, *DiffractionLimitedOpticsImageFilter<RealImage>::New());
  }
}
} // namespace itk::optics::matlab
