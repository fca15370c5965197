// SPDX-License-Identifier: Apache-2.0
#include "Commands/Spectral.h"

#include "Commands/Frames.h"
#include "IO/Image/SceneNotes.h"
#include "IO/Support/ItkErrors.h"
#include "IO/Support/NumberText.h"
#include "itkRGBToSpectralImageFilter.h"
#include "itkSpectralToSRGBImageFilter.h"

#include <numeric>

namespace itk::optics::cli
{
namespace
{
using Kind = Parameter::Kind;
using Values = std::vector<double>;

/** Uninitialised, with the grid and the metadata of `image`. */
io::RealImage::Pointer
WithSlices(const io::RealImage & image, SizeValueType slices)
{
  auto result = io::RealImage::New();
  auto size = image.GetBufferedRegion().GetSize();
  size[2] = slices;
  result->CopyInformation(&image);
  result->SetRegions(size);
  result->SetMetaDataDictionary(image.GetMetaDataDictionary());
  io::AllocatePixels(*result);
  return result;
}

std::size_t
AreaOf(const ImageBase<3> & image)
{
  return image.GetBufferedRegion().GetNumberOfPixels() / SlicesOf(image);
}

/** Each new band is a mean of the old ones under a triangle that reaches its neighbours, so that no line between two
 * is lost. If the old bands are no finer, it is interpolated. */
io::RealImage::Pointer
Resampled(const io::RealImage & scene, const Values & own, const Values & wanted, const std::string & path)
{
  // The bands of a camera with two detectors may overlap, or run backward.
  const std::vector<std::size_t> order = RisingOrder(own);
  Values                         sorted = own;
  std::sort(sorted.begin(), sorted.end());
  const std::vector<Blend> blends = LocateBands(sorted, wanted, false, "the scene " + path);
  const Values             ownWidths = BandWidths(sorted);
  const Values             widths = BandWidths(wanted);
  const std::size_t        area = AreaOf(scene);
  auto                     result = WithSlices(scene, wanted.size());
  result->FillBuffer(0);
  for (std::size_t band = 0; band < wanted.size(); ++band)
  {
    Values weights(own.size());
    for (std::size_t i = 0; widths[band] > 1.01 * ownWidths[blends[band].first] && i < own.size(); ++i)
    {
      weights[i] = ownWidths[i] * std::max(1 - std::abs(sorted[i] - wanted[band]) / Nanometre / widths[band], 0.0);
    }
    if (*std::max_element(weights.begin(), weights.end()) == 0)
    {
      weights[blends[band].first] = 1 - blends[band].share;
      weights[blends[band].Second()] += blends[band].share;
    }
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    float *      to = result->GetBufferPointer() + band * area;
    for (std::size_t i = 0; i < own.size(); ++i)
    {
      const float * from = scene.GetBufferPointer() + order[i] * area;
      std::transform(
        from,
        from + (weights[i] > 0 ? area : 0),
        to,
        to,
        [weight = static_cast<float>(weights[i] / total)](float value, float sum) { return sum + weight * value; });
    }
  }
  OpticsSpectrum::SetWavelengths(result->GetMetaDataDictionary(), wanted);
  return result;
}

io::RealImage::Pointer
SpectraOfPicture(Invocation & invocation, const io::LoadedImage & picture, const Values & wavelengths)
{
  io::RealImage::Pointer planes = picture.real;
  if (!picture.isColour)
  {
    planes = WithSlices(*picture.real, 3);
    for (std::size_t plane = 0; plane < 3; ++plane)
    {
      std::copy_n(
        picture.real->GetBufferPointer(), AreaOf(*planes), planes->GetBufferPointer() + plane * AreaOf(*planes));
    }
  }
  const auto filter = invocation.Filter<RGBToSpectralImageFilter<io::RealImage>>();
  filter->SetInput(planes);
  filter->SetWavelengths(wavelengths.empty() ? io::Scaled(io::Stepping(400, 10, 700), OpticsUnits::nm) : wavelengths);
  filter->SetFullScale(picture.fullScale);
  filter->SetLinear(picture.fullScale == 1);
  invocation.Update(*filter);
  const io::RealImage::Pointer scene = filter->GetOutput();
  scene->DisconnectPipeline();
  return scene;
}
} // namespace

Parameter
WavelengthsParameter(const std::string & help)
{
  return Parameter("wavelengths", Kind::Length, help)
    .In("nm")
    .Within(10, 1e6)
    .Values(1, 100000, "nm:nm:nm|nm,...")
    .OrRange();
}

Parameter
ExposureParameter()
{
  return Parameter("exposure", Kind::Number, "Brightens a picture by so many stops; at 0 nothing is too bright.")
    .Within(-40, 40);
}

Parameter
FieldOfViewParameter(const std::string & help)
{
  return Parameter("fov", Kind::Degrees, help).In("deg").Within(1e-6, 179);
}

Parameter
SceneDistanceParameter(const std::string & help)
{
  return Parameter("distance", Kind::Length, help).In("mm").Within(1e-6, 1e30).OrInfinity();
}

Parameter
MeanLuminanceParameter(const std::string & help)
{
  return Parameter("mean-luminance", Kind::Number, help).Within(1e-12, 1e12);
}

Values
WavelengthsOf(const ImageBase<3> & image, const std::string & path)
{
  return io::NamingTheFile(path, [&] {
    const Values wavelengths = OpticsSpectrum::GetWavelengths(image.GetMetaDataDictionary());
    if (!wavelengths.empty())
    {
      RequireWavelengths(wavelengths);
      if (wavelengths.size() != SlicesOf(image))
      {
        throw Error(Text("it has ", SlicesOf(image), " bands, but lists ", wavelengths.size(), " wavelengths"));
      }
    }
    return wavelengths;
  });
}

io::RealImage::Pointer
ReadScene(Invocation & invocation, const std::string & path)
{
  const Arguments &     arguments = invocation.GetArguments();
  const io::LoadedImage image = invocation.ReadPlanes(path);
  const Values          wanted = arguments.Has("wavelengths") ? arguments.Numbers("wavelengths") : Values{};
  const SizeValueType   slices = SlicesOf(image.Grid());
  io::RequireFinite(image, path, 1e28f);
  if (const Values own = WavelengthsOf(image.Grid(), path); !own.empty())
  {
    return wanted.empty() ? image.real : Resampled(*image.real, own, wanted, path);
  }
  if (wanted.size() == slices && !(image.isColour && image.isInteger))
  {
    OpticsSpectrum::SetWavelengths(image.real->GetMetaDataDictionary(), wanted);
    return image.real;
  }
  if (image.isColour || (slices == 1 && image.fullScale > 1))
  {
    return SpectraOfPicture(invocation, image, wanted);
  }
  throw UsageError(Text(path,
                        " has ",
                        slices,
                        slices == 1 ? " band" : " bands",
                        wanted.empty() ? " and no wavelengths; give --wavelengths"
                                       : Text(", but --wavelengths lists ", wanted.size())));
}

void
ScaleBands(io::RealImage & scene, const std::function<double(double)> & factor)
{
  float * pixels = scene.GetBufferPointer();
  for (const double wavelength : OpticsSpectrum::GetWavelengths(scene.GetMetaDataDictionary()))
  {
    pixels = std::transform(pixels, pixels + AreaOf(scene), pixels, [scale = factor(wavelength)](float value) {
      return static_cast<float>(scale * value);
    });
  }
  scene.Modified();
}

void
SetMeanLuminance(const Arguments & arguments, io::RealImage & scene, const std::string & name)
{
  const double luminance = OpticsSpectrum::GetMeanLuminance(&scene);
  if (luminance <= 0)
  {
    throw Error(name + " has no visible light, so it cannot be scaled to a mean luminance");
  }
  ScaleBands(scene, [&](double) { return arguments.Number("mean-luminance") / luminance; });
}

void
NoteGeometry(const Arguments & arguments, io::RealImage & scene)
{
  for (const auto & [name, key] : { std::pair{ "fov", io::FieldOfViewKey }, { "distance", io::DistanceKey } })
  {
    if (arguments.Has(name))
    {
      io::AddNotes({ { key, io::NoteOf(arguments.Number(name)) } }, scene.GetMetaDataDictionary());
    }
  }
}

io::RealImage::Pointer
ToSrgb(Invocation & invocation, const io::RealImage & image, double & white)
{
  const double stops = white > 0 ? 0 : invocation.GetArguments().NumberOr("exposure", 0.0);
  const auto   filter = invocation.Filter<SpectralToSRGBImageFilter<io::RealImage>>();
  filter->SetInput(&image);
  filter->SetWhiteLuminance(white);
  invocation.Update(*filter);
  if (stops != 0)
  {
    filter->SetWhiteLuminance(filter->GetWhiteLuminanceUsed() / std::exp2(stops));
    invocation.Update(*filter);
  }
  white = filter->GetWhiteLuminanceUsed();
  invocation.GetReport().Set("white_luminance", white);
  if (white == 0)
  {
    invocation.Warn("the picture is black, for the image has no visible light");
  }
  return filter->GetOutput();
}

void
WriteSpectral(Invocation & invocation, const std::string & name, const io::RealImage & image, const std::string & form)
{
  const bool isPicture = io::ImageWriter::IsPicture(invocation.GetArguments().Word(name));
  double     white = 0;
  if (form == "xyz")
  {
    if (isPicture)
    {
      throw UsageError("a picture cannot hold XYZ; write it to .nrrd or .tif");
    }
    const auto filter = invocation.Filter<SpectralToXYZImageFilter<io::RealImage>>();
    filter->SetInput(&image);
    invocation.Update(*filter);
    invocation.Write(name, *filter->GetOutput(), 3);
  }
  else if (isPicture)
  {
    invocation.WriteColours(name, *ToSrgb(invocation, image, white));
  }
  else
  {
    invocation.Write(name, form == "srgb" ? *ToSrgb(invocation, image, white) : image, 3);
  }
}
} // namespace itk::optics::cli
