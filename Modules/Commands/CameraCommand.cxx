// SPDX-License-Identifier: Apache-2.0
#include "Commands/Commands.h"
#include "Commands/LensParameters.h"
#include "Commands/Spectral.h"
#include "IO/Image/SceneNotes.h"
#include "IO/Optics/BlurFile.h"
#include "IO/Support/ItkErrors.h"
#include "itkDiffractionLimitedOpticsImageFilter.h"
#include "itkRadianceToIrradianceImageFilter.h"
#include "itkRayTraceOpticsImageFilter.h"
#include "itkShiftInvariantOpticsImageFilter.h"

#include <iomanip>

namespace itk::optics::cli
{
namespace
{
using Kind = Parameter::Kind;
using Scene = io::RealImage;

/** ISET's default camera. */
constexpr double DefaultFNumber = 4;
constexpr double DefaultFocalLength = 3.862755;
constexpr double DefaultDistance = 1200;
constexpr double DefaultFieldOfView = 10;

/** Checks that the options belong to one model, and names it. */
std::string
ChooseModel(Invocation & invocation)
{
  const Arguments & arguments = invocation.GetArguments();
  const int         blurs =
    (arguments.Has("psf") ? 1 : 0) + (arguments.Has("gaussian") ? 1 : 0) + (arguments.Has("pillbox") ? 1 : 0);
  std::string implied = blurs > 0 ? "psf" : "diffraction";
  implied = arguments.Has("lens") ? "raytrace" : implied;
  if (blurs + (arguments.Has("lens") ? 1 : 0) > 1)
  {
    throw UsageError("give only one of --lens, --psf, --gaussian and --pillbox");
  }
  const std::string model = arguments.Has("model") ? arguments.Word("model") : implied;
  if (model != implied && (model != "none" || implied != "diffraction"))
  {
    const std::map<std::string, std::string> needs{ { "psf", "needs --psf, --gaussian or --pillbox" },
                                                    { "raytrace", "needs --lens" } };
    throw UsageError("--model " + model + ' ' +
                     (needs.count(model) > 0 ? needs.at(model) : "takes no --lens, --psf, --gaussian or --pillbox"));
  }
  using Names = std::vector<const char *>;
  for (const char * name : model == "raytrace"
                             ? Names{ "fnumber", "focal-length", "distance", "no-fall-off", "clip", "psf-pitch" }
                             : Names{ "rotation", "psf-orientation", "no-psfs" })
  {
    if (arguments.Has(name))
    {
      invocation.Warn(Text("--",
                           name,
                           model == "raytrace" ? " does not count for a ray-trace lens, which has its own data"
                                               : " counts only for a ray-trace lens"));
    }
  }
  return model;
}

Scene::Pointer
PrepareScene(Invocation & invocation)
{
  const Arguments &    arguments = invocation.GetArguments();
  const std::string &  path = arguments.Word("SCENE");
  const Scene::Pointer scene = ReadScene(invocation, path);
  if (scene->GetMetaDataDictionary().HasKey(io::IrradianceKey) && arguments.Word("irradiance") != "none")
  {
    invocation.Warn(path +
                    " is an optical image, and is taken for a scene; --irradiance none --no-fall-off only blurs it");
  }
  if (arguments.Word("units") == "energy")
  {
    ScaleBands(*scene, [](double wavelength) { return 1 / OpticsSpectrum::GetPhotonEnergy(wavelength); });
  }
  if (arguments.Has("mean-luminance"))
  {
    SetMeanLuminance(arguments, *scene, path);
  }
  if (arguments.Has("report"))
  {
    invocation.GetReport().Set("mean_luminance", OpticsSpectrum::GetMeanLuminance(scene));
  }
  NoteGeometry(arguments, *scene);
  return scene;
}

/** What the command line says, or else the scene's file, or else ISET. */
double
SceneValue(const Arguments & arguments, const Scene & scene, const char * key, double usual, double most)
{
  return io::NamingTheFile(arguments.Word("SCENE"), [&] {
    const double value = io::NotedNumber(scene.GetMetaDataDictionary(), key).value_or(usual);
    if (value <= 0 || value > most)
    {
      throw Error(Text("its ", key, " is ", value, "; give --", key == io::DistanceKey ? "distance" : "fov"));
    }
    return value;
  });
}

template <typename TFilter>
void
SetPadding(const Arguments & arguments, TFilter & filter)
{
  filter.SetPadding(arguments.NumberOr("padding", -1.0));
  filter.SetPadWith(Chosen(arguments, "pad-with", CameraEnums::PadWith::Edge));
  filter.SetCropToScene(!arguments.Has("keep-padding"));
}

/** Returns how the lens is described. */
std::string
SetThinLens(Invocation & invocation, ThinLensImageFilterBase<Scene, Scene> & filter, const io::LoadedBlur & blur = {})
{
  const Arguments & arguments = invocation.GetArguments();
  filter.SetFNumber(arguments.NumberOr("fnumber", blur.fNumber.value_or(DefaultFNumber)));
  filter.SetFocalLength(arguments.NumberOr("focal-length", blur.focalLength.value_or(DefaultFocalLength)));
  filter.SetSceneDistance(SceneValue(arguments, *filter.GetInput(), io::DistanceKey, DefaultDistance, HUGE_VAL));
  filter.SetFallOff(!arguments.Has("no-fall-off"));

  if (filter.GetSceneDistance() <= filter.GetFocalLength())
  {
    const bool isGiven = arguments.Has("distance");
    throw UsageError(Text("cannot image ",
                          arguments.Word("SCENE"),
                          isGiven ? ": --distance, " : ": its distance, ",
                          filter.GetSceneDistance(),
                          " mm, is at or inside the focal length, ",
                          filter.GetFocalLength(),
                          " mm; ",
                          isGiven ? "a bare number is in millimetres, so write metres as in 1.2m" : "give --distance"));
  }
  Report & report = invocation.GetReport();
  report.Set("fnumber", filter.GetFNumber());
  report.Set("focal_length_mm", filter.GetFocalLength());
  report.Set("distance_mm", filter.GetSceneDistance());
  return Text(
    filter.GetFocalLength(), " mm at f/", filter.GetFNumber(), ", scene at ", filter.GetSceneDistance(), " mm");
}

/** Runs any model, and says what it took. `lens` is how its lens is described. */
Scene::Pointer
Render(Invocation & invocation, CameraImageFilterBase<Scene, Scene> & filter, const std::string & lens)
{
  const Arguments & arguments = invocation.GetArguments();
  const Scene &     scene = *filter.GetInput();
  const double      degrees = SceneValue(arguments, scene, io::FieldOfViewKey, DefaultFieldOfView, 179);
  filter.SetFieldOfView(degrees * Pi / 180);
  filter.SetIrradianceFormula(Chosen(arguments, "irradiance", CameraEnums::Irradiance::None));
  filter.SetTransmittance(arguments.Numbers("transmittance"));
  filter.SetWorkMemoryLimit(arguments.NumberOr("memory-limit", SizeValueType{}));
  filter.SetPeers(invocation.GetPeers());
  try
  {
    invocation.Update(filter);
  }
  catch (const UsageError & error)
  {
    const bool isOutsideTable = std::string_view(error.what()).rfind("the wavelength ", 0) == 0;
    throw UsageError(Text("cannot image ",
                          arguments.Word("SCENE"),
                          ": ",
                          error.what(),
                          isOutsideTable ? "; see --wavelengths and --nearest-wavelength" : ""));
  }

  const Scene::Pointer image = filter.GetOutput();
  image->DisconnectPipeline();
  const auto   size = image->GetBufferedRegion().GetSize();
  const double widening = static_cast<double>(size[0]) / static_cast<double>(scene.GetBufferedRegion().GetSize(0));
  const double outputDegrees = 360 / Pi * std::atan(widening * std::tan(degrees * Pi / 360));
  io::AddNotes({ { io::FieldOfViewKey, io::NoteOf(outputDegrees) } }, image->GetMetaDataDictionary());
  Report & report = invocation.GetReport();
  report.Set("fov_deg", degrees);
  report.Set("output_fov_deg", outputDegrees);
  report.Set("output_size", std::vector<std::size_t>(size.begin(), size.end()));
  report.Set("pitch_mm", image->GetSpacing()[0]);
  invocation.Say(Text(lens,
                      ", ",
                      degrees,
                      " degrees across: pixels of ",
                      std::setprecision(4),
                      image->GetSpacing()[0] / OpticsUnits::um,
                      " um"));
  return image;
}

Scene::Pointer
Convolve(Invocation & invocation, FourierOpticsImageFilterBase<Scene, Scene> & filter, const io::LoadedBlur & blur = {})
{
  SetPadding(invocation.GetArguments(), filter);
  filter.SetClipNegatives(invocation.GetArguments().Has("clip"));
  const Scene::Pointer image = Render(invocation, filter, SetThinLens(invocation, filter, blur));
  const Size<2>        padded = filter.GetPaddedSize();
  invocation.GetReport().Set("padded_size", std::vector<std::size_t>{ padded[0], padded[1] });
  return image;
}

Scene::Pointer
Diffract(Invocation & invocation)
{
  const auto filter = invocation.Filter<DiffractionLimitedOpticsImageFilter<Scene>>();
  filter->SetInput(PrepareScene(invocation));
  return Convolve(invocation, *filter);
}

Scene::Pointer
Irradiate(Invocation & invocation)
{
  const auto filter = invocation.Filter<RadianceToIrradianceImageFilter<Scene>>();
  filter->SetInput(PrepareScene(invocation));
  return Render(invocation, *filter, SetThinLens(invocation, *filter));
}

io::LoadedBlur
ReadBlur(Invocation & invocation)
{
  const Arguments & arguments = invocation.GetArguments();
  io::LoadedBlur    blur;
  invocation.WithFiles("read", [&] { blur = io::ReadBlur(arguments.Word("psf")); });
  for (const std::string & warning : blur.warnings)
  {
    invocation.Warn(warning);
  }
  if (blur.psf && arguments.Has("psf-pitch"))
  {
    const auto & pitch = arguments.Numbers("psf-pitch");
    const auto   centre = CentreOf(*blur.psf);
    blur.psf->SetDirection(Scene::DirectionType::GetIdentity());
    blur.psf->SetSpacing(MakeVector(pitch.front(), pitch.back(), 1.0));
    blur.psf->SetOrigin(MakePoint(-centre[0] * pitch.front(), -centre[1] * pitch.back(), 0.0));
  }
  else if (!blur.hasSpacing)
  {
    throw UsageError(arguments.Word("psf") +
                     (blur.psf ? " does not state the spacing of its samples; give --psf-pitch"
                               : " is complex, and so an OTF, but does not state its spacing in cycles/mm"));
  }
  return blur;
}

Scene::Pointer
Blur(Invocation & invocation)
{
  const Arguments &    arguments = invocation.GetArguments();
  const io::LoadedBlur blur =
    arguments.Has("psf") ? invocation.Once("psf", "", [&] { return ReadBlur(invocation); }) : io::LoadedBlur{};
  const auto filter = invocation.Filter<ShiftInvariantOpticsImageFilter<Scene>>();
  filter->SetInput(PrepareScene(invocation));
  filter->SetUseNearestWavelength(arguments.Has("nearest-wavelength"));
  if (arguments.Has("gaussian"))
  {
    filter->SetGaussian(arguments.Numbers("gaussian").front(), arguments.Numbers("gaussian").back());
  }
  else if (arguments.Has("pillbox"))
  {
    filter->SetPillbox(arguments.Number("pillbox"));
  }
  else
  {
    blur.psf ? filter->SetPSF(blur.psf) : filter->SetOTF(blur.otf);
  }
  if (blur.wavelengths && !arguments.Has("nearest-wavelength"))
  {
    const auto [least, most] = *blur.wavelengths;
    const auto bands = OpticsSpectrum::GetWavelengths(filter->GetInput()->GetMetaDataDictionary());
    const auto [shortest, longest] = std::minmax_element(bands.begin(), bands.end());
    if (*shortest < least - OpticsUnits::nm || *longest > most + OpticsUnits::nm)
    {
      invocation.Warn(Text(arguments.Word("psf"),
                           " is one PSF, for ",
                           least / OpticsUnits::nm,
                           most > least ? Text(" to ", most / OpticsUnits::nm) : "",
                           " nm, and serves for all bands"));
    }
  }
  return Convolve(invocation, *filter, blur);
}

Scene::Pointer
Trace(Invocation & invocation)
{
  const Arguments & arguments = invocation.GetArguments();
  const auto        filter = invocation.Filter<RayTraceOpticsImageFilter<Scene>>();
  filter->SetLens(ReadLens(invocation, "lens"));
  filter->SetInput(PrepareScene(invocation));
  filter->SetUseNearestWavelength(arguments.Has("nearest-wavelength"));
  SetPadding(arguments, *filter);
  if (arguments.Has("rotation"))
  {
    filter->SetRotation(Chosen(arguments, "rotation", CameraEnums::Rotation::Nearest));
  }
  const LensData &     lens = filter->GetLens()->GetData();
  const Scene::Pointer image = Render(invocation, *filter, Text(lens.focalLength, " mm at f/", lens.workingFNumber));
  Report &             report = invocation.GetReport();
  report.Set("kernel_size", static_cast<std::size_t>(filter->GetKernelSize()));
  report.Set("angles", static_cast<std::size_t>(filter->GetNumberOfAngles()));
  report.Set("angle_error", filter->GetAngleError());
  if (filter->GetAngleError() > 3e-3)
  {
    invocation.Warn(Text(std::setprecision(2),
                         "the PSFs have more fine detail than ",
                         filter->GetNumberOfAngles(),
                         " angles follow, and a kernel may be off by ",
                         100 * filter->GetAngleError(),
                         " %",
                         filter->GetNumberOfAngles() < 2048 ? "; raise --memory-limit" : ""));
  }
  return image;
}

void
RunCamera(Invocation & invocation)
{
  const std::map<std::string, Scene::Pointer (*)(Invocation &)> models{
    { "diffraction", Diffract }, { "psf", Blur }, { "raytrace", Trace }, { "none", Irradiate }
  };
  const std::string model = ChooseModel(invocation);
  Report &          report = invocation.GetReport();
  report.Set("model", model);
  const Scene::Pointer image = models.at(model)(invocation);
  if (!invocation.Leads())
  {
    return;
  }
  if (invocation.GetArguments().Has("report"))
  {
    report.Set("mean_illuminance_lux", OpticsSpectrum::GetMeanLuminance(image));
  }
  WriteSpectral(invocation, "OUT", *image, invocation.GetArguments().Word("output"));
}
} // namespace

Command
CameraCommand()
{
  return {
    "camera",
    "Images a spectral scene through a lens, as irradiance on the sensor.",
    WithLensReading({
      Parameter(
        "SCENE", Kind::InputFile, "Radiance as an ISET .mat, an ENVI cube or a stack of bands; or an sRGB picture."),
      Parameter("OUT",
                Kind::OutputFile,
                "A .png gets a picture; .mat, .nrrd, .mha, .nii, .fits and .tif get photons/(s nm m^2)."),
      Parameter(
        "model", Kind::Choice, "With none there is no blur. Default: what the next four imply, or else diffraction.")
        .OneOf({ "diffraction", "psf", "raytrace", "none" }),
      Parameter("psf", Kind::InputFile, "A PSF or an OTF: ISET's .mat, a Zemax or Code V listing, or an image.")
        .NotAnImage(),
      Parameter("gaussian", Kind::Length, "A Gaussian PSF of this standard deviation, or those along x and y.")
        .In("um")
        .Within(1e-3, 1e5)
        .Values(1, 2, "um[,um]"),
      Parameter("pillbox", Kind::Length, "An even disc of this diameter.").In("um").Within(1e-3, 1e5),
      Parameter("lens", Kind::InputFile, "A ray-trace lens, as 'itk-optics lens' reads it.").NotAnImage(),
      Parameter("fnumber", Kind::Number, "Default: 4, as ISET's camera.").Within(0.1, 1e4),
      Parameter("focal-length", Kind::Length, "Default: 3.862755mm, as ISET's camera.").In("mm").Within(0.1, 1e6),
      FieldOfViewParameter("The scene's full horizontal angle. Default: its file's, or else 10."),
      SceneDistanceParameter("Of the scene; may be inf. Default: its file's, or else 1.2m."),
      MeanLuminanceParameter("Scales the scene to so many cd/m^2."),
      WavelengthsParameter("Those of a stack that has none; or those to resample a scene to, or to give a picture."),
      Parameter("units", Kind::Choice, "Whether the scene is in photons/s or in watts, per sr nm m^2.")
        .OneOf({ "photons", "energy" })
        .Default("photons"),
      Parameter("irradiance",
                Kind::Choice,
                "The formula; classic is ISET's until 2021, and none takes the scene for irradiance.")
        .OneOf(NamesOf(CameraEnums::Irradiance::None))
        .Default("exact"),
      Parameter("transmittance", Kind::Number, "One value, or one for each band. It multiplies that of a lens's file.")
        .Within(0, 1)
        .Values(1, 100000, "N[,...]")
        .Default("1"),
      Parameter("no-fall-off", Kind::Switch, "Leaves out the darkening off the axis."),
      Parameter(
        "padding", Kind::Number, "On each side, over the scene's size; ISET's is 0.125. Default: what the blur needs.")
        .Within(0, 100)
        .Values(1, 1, "FRACTION"),
      Parameter("pad-with", Kind::Choice, "What lies outside the scene.")
        .OneOf(NamesOf(CameraEnums::PadWith::Edge))
        .Default("zero"),
      Parameter("keep-padding", Kind::Switch, "Does not crop the result to the scene."),
      Parameter("clip", Kind::Switch, "Raises ringing below zero to zero."),
      Parameter("psf-pitch", Kind::Length, "The spacing of the samples of --psf.")
        .In("um")
        .Within(1e-4, 1e4)
        .Values(1, 2, "um[,um]"),
      Parameter("nearest-wavelength",
                Kind::Switch,
                "Gives bands outside the tables of the lens or the PSF their nearest wavelength."),
      Parameter("rotation", Kind::Choice, "How a lens's PSFs are rotated. Default: bilinear.")
        .OneOf(NamesOf(CameraEnums::Rotation::Nearest)),
      Parameter("output", Kind::Choice, "What a float format gets: the bands, or three planes.")
        .OneOf({ "spectral", "xyz", "srgb" })
        .Default("spectral"),
      ExposureParameter(),
      Parameter("memory-limit", Kind::Bytes, "Caps the work memory. Default: 1GB.").In("MB").Within(1, 1e6),
    }),
    RunCamera,
    "SCENE",
    true
  };
}
} // namespace itk::optics::cli
