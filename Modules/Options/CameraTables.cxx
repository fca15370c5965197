// SPDX-License-Identifier: Apache-2.0
#include "Options/SharedRows.h"
#include "itkCameraWorkflow.h"
#include "itkConvertWorkflow.h"
#include "itkOpticsLensFile.h"

namespace itk::optics::cli
{
namespace
{
using Camera = CameraWorkflow;

Condition
ForModels(std::string otherwise, const std::vector<std::string> & models)
{
  return { std::move(otherwise), [=](const Mode & mode) {
            return std::count(models.begin(), models.end(), mode.findings.GetText("model")) > 0;
          } };
}

void
NoteWarnings(const OpticsLensFile & file, OpticsFindings & findings)
{
  const std::vector<std::string> warnings = file.GetWarnings();
  std::for_each(warnings.begin(), warnings.end(), [&](const std::string & warning) { findings.Warn(warning); });
}

void
SetPsf(OpticsSeriesFilter & workflow, const Given & given)
{
  const auto read = [&](OpticsFindings & findings) {
    const auto file = OpticsLensFile::New();
    file->SetFileName(given.Texts()[0]);
    DataObject::Pointer psf = file->ReadPSF();
    NoteWarnings(*file, findings);
    return psf;
  };
  const DataObject * provided = given.files.Provided(given.Texts()[0]);
  static_cast<Camera &>(workflow).SetPSF(provided ? provided : given.files.Keep("psf", read).GetPointer());
}

/** --output, and sRGB for a picture. */
void
SetCameraOutput(OpticsSeriesFilter & workflow, const Given & given)
{
  if (WritesPicture(given.arguments))
  {
    static_cast<Camera &>(workflow).SetQuantity(Quantity::SRGB);
  }
}

Parameter
ColourOutputParameter(const std::string & help)
{
  return Parameter("output", Kind::Choice, help)
    .Needs({ "xyz cannot go into a picture; write it to .nrrd or .tif", [](const Mode & mode) {
              return !mode.arguments.Is("output", { "xyz" }) || !WritesPicture(mode.arguments);
            } });
}

const std::vector<std::pair<std::string, Quantity>> &
SpectralQuantities()
{
  static const std::vector<std::pair<std::string, Quantity>> words{ { "spectral", Quantity::Spectral },
                                                                    { "xyz", Quantity::XYZ },
                                                                    { "srgb", Quantity::SRGB } };
  return words;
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
    .Within(-40, 40)
    .UsedIf({ "applies only to spectra that are rendered in sRGB",
              [](const Mode & mode) { return mode.findings.Has("white_luminance"); } });
}

Parameter
FieldOfViewParameter(const std::string & help)
{
  return Parameter("fov", Kind::Degrees, help).In("deg").Within(1e-6, 179);
}

Parameter
SceneDistanceParameter(const std::string & help)
{
  return Parameter("distance", Kind::Length, help).In("mm").Within(1e-6, 1e30).BareWithin(100, 1e30).OrInfinity();
}

Parameter
MeanLuminanceParameter(const std::string & help)
{
  return Parameter("mean-luminance", Kind::Number, help).Within(1e-12, 1e12);
}

Parameters
LensReadingParameters()
{
  const Condition hasLens{ "counts only for a ray-trace lens",
                           [](const Mode & mode) { return mode.findings.Has("psf_orientation"); } };
  return {
    Parameter("psf-orientation",
              Kind::Choice,
              "The way from the axis to the field point in the lens's PSFs, with the first row on top. Default: right "
              "for a .json or a .mat, up for an export.")
      .OneOf(NamesOf(CameraEnums::FieldDirection::Up))
      .Sets("PSFOrientation")
      .UsedIf(hasLens)
      .UsedIf({ "is not used with --no-psfs", [](const Mode & mode) { return !mode.arguments.Has("no-psfs"); } }),
    Parameter("no-psfs", Kind::Switch, "Leaves the lens's PSFs out, for distortion and illumination alone.")
      .UsedIf(hasLens),
  };
}

RayTraceLens::Pointer
ReadLens(const std::string & path, const Arguments & arguments, InputFiles & files)
{
  return files.Keep("lens", [&](OpticsFindings & findings) {
    const auto file = OpticsLensFile::New();
    file->SetFileName(path);
    file->SetReadPSFs(!arguments.Has("no-psfs"));
    if (arguments.Has("psf-orientation"))
    {
      file->SetPSFOrientation(
        Given{ LensReadingParameters().front(), arguments, files }.As<CameraEnums::FieldDirection>());
    }
    RayTraceLens::Pointer lens = file->ReadLens();
    NoteWarnings(*file, findings);
    findings.Set("psf_orientation", Text(file->GetPSFOrientationUsed()));
    return lens;
  });
}

Table
CameraTable()
{
  const Condition isThin =
    ForModels("does not count for a ray-trace lens, which has its own data", { "diffraction", "psf", "none" });
  const Condition  blurs = ForModels("does not count without a blur", { "diffraction", "psf", "raytrace" });
  const Parameters parameters{
    Parameter(
      "SCENE", Kind::InputFile, "Radiance as an ISET .mat, an ENVI cube or a stack of bands; or an sRGB picture.")
      .Sets("Input",
            [](OpticsSeriesFilter & workflow, const Given & given) {
              workflow.SetInput(given.Series(true));
              static_cast<Camera &>(workflow).SetMeasureLuminance(given.arguments.Has("report"));
            }),
    OutputParameter("A .png gets a picture; .mat, .nrrd, .mha, .nii, .fits and .tif get photons/(s nm m^2).")
      .Sets("", SetCameraOutput),
    Parameter(
      "model", Kind::Choice, "With none there is no blur. Default: what the next four imply, or else diffraction.")
      .OneOf(NamesOf(WorkflowEnums::LensModel::NoBlur))
      .Sets(ITK_OPTICS_SETTING(Camera, Model)),
    Parameter("psf", Kind::InputFile, "A PSF or an OTF: ISET's .mat, a Zemax or Code V listing, or an image.")
      .NotAnImage()
      .Sets("PSF", SetPsf),
    Parameter("gaussian", Kind::Length, "A Gaussian PSF of this standard deviation, or those along x and y.")
      .In("um")
      .Within(1e-3, 1e5)
      .Values(1, 2, "um[,um]")
      .Sets(ITK_OPTICS_SETTING(Camera, Gaussian)),
    Parameter("pillbox", Kind::Length, "An even disc of this diameter.")
      .In("um")
      .Within(1e-3, 1e5)
      .Sets(ITK_OPTICS_SETTING(Camera, Pillbox)),
    Parameter("lens", Kind::InputFile, "A ray-trace lens, as 'itk-optics lens' reads it.")
      .NotAnImage()
      .Sets("Lens",
            [](OpticsSeriesFilter & workflow, const Given & given) {
              static_cast<Camera &>(workflow).SetLens(ReadLens(given.Texts()[0], given.arguments, given.files));
            }),
    Parameter("fnumber", Kind::Number, "Default: 4, as ISET's camera.")
      .Within(0.1, 1e4)
      .Sets(ITK_OPTICS_SETTING(Camera, FNumber))
      .UsedIf(isThin)
      .UsedIf({ "counts only for diffraction and for the irradiance",
                [](const Mode & mode) {
                  return mode.findings.GetText("model") == "diffraction" ||
                         !mode.arguments.Is("irradiance", { "none" });
                } }),
    Parameter("focal-length", Kind::Length, "Default: 3.862755mm, as ISET's camera.")
      .In("mm")
      .Within(0.1, 1e6)
      .Sets(ITK_OPTICS_SETTING(Camera, FocalLength))
      .UsedIf(isThin),
    FieldOfViewParameter("The scene's full horizontal angle. Default: its file's, or else 10.")
      .Sets(ITK_OPTICS_SETTING(Camera, FieldOfView)),
    PitchParameter("The pixel pitch on the sensor, in place of --fov."),
    SceneDistanceParameter("Of the scene; may be inf. Default: its file's, or else 1.2m.")
      .Sets(ITK_OPTICS_SETTING(Camera, SceneDistance))
      .UsedIf(isThin),
    MeanLuminanceParameter("Scales the scene to so many cd/m^2.").Sets(ITK_OPTICS_SETTING(Camera, MeanLuminance)),
    WavelengthsParameter("Those of a stack that has none; or those to resample a scene to, or to give a picture.")
      .Sets(ITK_OPTICS_SETTING(Camera, Wavelengths)),
    Parameter("units",
              Kind::Choice,
              "Whether the scene is in photons/s or in watts, per sr nm m^2. Default: photons, if plausible.")
      .OneOf({ "photons", "energy" })
      .Sets(ITK_OPTICS_SETTING(Camera, SceneInWatts)),
    Parameter(
      "irradiance", Kind::Choice, "The formula; classic is ISET's until 2021, and none takes the scene for irradiance.")
      .OneOf(NamesOf(CameraEnums::Irradiance::None))
      .Default("exact")
      .Sets(ITK_OPTICS_SETTING(Camera, IrradianceFormula)),
    Parameter("transmittance", Kind::Number, "One value, or one for each band. It multiplies that of a lens's file.")
      .Within(0, 1)
      .Values(1, 100000, "N[,...]")
      .Default("1")
      .Sets(ITK_OPTICS_SETTING(Camera, Transmittance)),
    Parameter("no-fall-off", Kind::Switch, "Leaves out the darkening off the axis.")
      .Negated()
      .Sets(ITK_OPTICS_SETTING(Camera, FallOff))
      .UsedIf(isThin),
    Parameter(
      "padding", Kind::Number, "On each side, over the scene's size; ISET's is 0.125. Default: what the blur needs.")
      .Within(0, 100)
      .Values(1, 1, "FRACTION")
      .Sets(ITK_OPTICS_SETTING(Camera, Padding))
      .UsedIf(blurs),
    Parameter("pad-with", Kind::Choice, "What lies outside the scene.")
      .OneOf(NamesOf(CameraEnums::PadWith::Edge))
      .Default("zero")
      .Sets(ITK_OPTICS_SETTING(Camera, PadWith))
      .UsedIf(blurs),
    Parameter("keep-padding", Kind::Switch, "Does not crop the result to the scene.")
      .Negated()
      .Sets(ITK_OPTICS_SETTING(Camera, CropToScene))
      .UsedIf(blurs),
    Parameter("clip", Kind::Switch, "Raises ringing below zero to zero.")
      .Sets(ITK_OPTICS_SETTING(Camera, ClipNegatives))
      .UsedIf(isThin)
      .UsedIf(blurs),
    Parameter("psf-pitch", Kind::Length, "The spacing of the samples of --psf.")
      .In("um")
      .Within(1e-4, 1e4)
      .Values(1, 2, "um[,um]")
      .Sets(ITK_OPTICS_SETTING(Camera, PSFPitch))
      .UsedIf(isThin)
      .UsedIf(With("psf")),
    Parameter("nearest-wavelength",
              Kind::Switch,
              "Gives bands outside the tables of the lens or the PSF their nearest wavelength.")
      .Sets(ITK_OPTICS_SETTING(Camera, UseNearestWavelength))
      .UsedIf({ "applies only with --lens or --psf",
                [](const Mode & mode) { return mode.arguments.Has("lens") || mode.arguments.Has("psf"); } }),
    Parameter("rotation", Kind::Choice, "How a lens's PSFs are rotated. Default: bilinear.")
      .OneOf(NamesOf(CameraEnums::Rotation::Nearest))
      .Sets(ITK_OPTICS_SETTING(Camera, Rotation))
      .UsedIf(ForModels("counts only for a ray-trace lens", { "raytrace" })),
    ColourOutputParameter("What a float format gets: the bands, or three planes.")
      .OneOf(SpectralQuantities())
      .Default("spectral")
      .Sets(ITK_OPTICS_SETTING(Camera, Quantity)),
    ExposureParameter().Sets(ITK_OPTICS_SETTING(Camera, Exposure)),
    Parameter("memory-limit", Kind::Bytes, "Caps the work memory. Default: 1GB.")
      .In("MB")
      .Within(1, 1e6)
      .Sets(ITK_OPTICS_SETTING(Camera, MemoryLimit)),
  };
  return { "camera",
           "Images a spectral scene through a lens, as irradiance on the sensor.",
           parameters + LensReadingParameters(),
           Camera::New,
           "SCENE" };
}

Table
ConvertTable()
{
  const Parameters parameters{
    InputParameter("An image or a series, real or complex.")
      .Sets("Input",
            [](OpticsSeriesFilter & workflow, const Given & given) {
              workflow.SetInput(given.Series(given.arguments.Has("wavelengths") ||
                                             given.arguments.Is("output", { "spectral", "xyz", "srgb" })));
            }),
    OutputParameter("A .png gets a picture; .nrrd, .mha, .nii, .fits, .mat, .npy and .tif get the numbers.")
      .Sets("RenderSpectra",
            [](OpticsSeriesFilter & workflow, const Given & given) {
              static_cast<ConvertWorkflow &>(workflow).SetRenderSpectra(WritesPicture(given.arguments));
            }),
    PitchParameter("The pixel pitch to store, or its x and y.").UsedIf(StoresPitch()),
    ColourOutputParameter(
      "What to write of a complex field, or of a spectral image or an sRGB picture. Default: what it is.")
      .OneOf<Quantity>({ { "amplitude", Quantity::Amplitude },
                         { "intensity", Quantity::Intensity },
                         { "phase", Quantity::WrappedPhase },
                         { "field", Quantity::Field } })
      .OneOf(SpectralQuantities())
      .Sets(ITK_OPTICS_SETTING(ConvertWorkflow, Quantity)),
    WavelengthsParameter("Those of a stack that has none; or those to resample a scene to, or to give a picture.")
      .Sets(ITK_OPTICS_SETTING(ConvertWorkflow, Wavelengths)),
    ExposureParameter().Sets(ITK_OPTICS_SETTING(ConvertWorkflow, Exposure)),
  };
  return {
    "convert", "Writes an image in another format, as float32 or as a picture.", parameters, ConvertWorkflow::New, "IN"
  };
}
} // namespace itk::optics::cli
