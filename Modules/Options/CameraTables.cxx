// SPDX-License-Identifier: Apache-2.0
#include "Options/LensRows.h"
#include "itkCameraWorkflow.h"
#include "itkConvertWorkflow.h"

namespace itk::optics::cli
{
namespace
{
using Camera = CameraWorkflow;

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
    .UsedIf({ "applies only to spectra that are rendered in sRGB", [](const Mode & mode) {
               return mode.findings.Has("white_luminance") || mode.findings.GetNumber("developed") == 1;
             } });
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

Table
CameraTable()
{
  const Condition  isThin = ForThinLens();
  const Condition  blurs = ForModels("does not count without a blur", { "diffraction", "psf", "raytrace" });
  const Parameters files{
    Parameter(
      "SCENE", Kind::InputFile, "Radiance as an ISET .mat, an ENVI cube or a stack of bands; or an sRGB picture.")
      .Sets("Input",
            [](OpticsSeriesFilter & workflow, const Given & given) {
              workflow.SetInput(given.Series(true));
              static_cast<Camera &>(workflow).SetMeasureLuminance(given.arguments.Has("report"));
            }),
    OutputParameter(
      "A .png gets a picture; .mat, .nrrd, .mha, .nii, .fits and .tif get photons/(s nm m^2), or a sensor's counts.")
      .Sets("", SetCameraOutput),
  };
  const Parameters ofScene{
    FNumberParameter().UsedIf({ "counts only for diffraction and for the irradiance",
                                [](const Mode & mode) {
                                  return mode.findings.GetText("model") == "diffraction" ||
                                         !mode.arguments.Is("irradiance", { "none" });
                                } }),
    FocalLengthParameter("Default: 3.862755mm, as ISET's camera."),
    FieldOfViewParameter("The scene's full horizontal angle. Default: its file's, or else 10.")
      .Sets(ITK_OPTICS_SETTING(Camera, FieldOfView)),
    PitchParameter("The pixel pitch on the sensor, in place of --fov."),
    SceneDistanceParameter("Of the scene; may be inf. Default: its file's, or else 1.2m.")
      .Sets(ITK_OPTICS_SETTING(Camera, SceneDistance))
      .UsedIf(isThin),
    FocusDistanceParameter(
      "What the lens is focused on; may be inf. It gives depth of field, by the scene's depth map if it has one."),
    Parameter("depth-map", Kind::InputFile, "An image of each pixel's distance, in place of the scene's own.")
      .Sets(ITK_OPTICS_INPUT(Camera, DepthMap))
      .Needs(With("focus-distance")),
    Parameter("depth-unit", Kind::Choice, "Of its values. Default: its file's.")
      .OneOf({ "m", "cm", "mm" })
      .Sets("DepthUnit",
            [](OpticsSeriesFilter & workflow, const Given & given) {
              const std::map<std::string, double> units{ { "m", OpticsUnits::m }, { "cm", 10 }, { "mm", 1 } };
              static_cast<Camera &>(workflow).SetDepthUnit(units.at(given.Texts()[0]));
            })
      .Needs(With("depth-map")),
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
    Parameter("rotation", Kind::Choice, "How a lens's PSFs are rotated. Default: bilinear.")
      .OneOf(NamesOf(CameraEnums::Rotation::Nearest))
      .Sets(ITK_OPTICS_SETTING(Camera, Rotation))
      .UsedIf(ForModels("counts only for a ray-trace lens", { "raytrace" })),
  };
  Parameters ofSensor = PixelParameters("Of a sensor's pixels. Default: the image's.") + ReadOutParameters();
  std::vector<std::string> sensorOptions;
  for (Parameter & parameter : ofSensor)
  {
    sensorOptions.push_back(parameter.name);
    parameter.UsedIf({ "counts only for a sensor's electrons, counts or picture",
                       [](const Mode & mode) { return mode.findings.Has("sensor_size"); } });
  }
  const Parameters ofResult{
    ColourOutputParameter("What a float format gets; with a sensor the default is raw.")
      .Default("spectral", sensorOptions)
      .OneOf(SpectralQuantities())
      .OneOf<Quantity>(
        { { "electrons", Quantity::Electrons }, { "raw", Quantity::Raw }, { "developed", Quantity::Developed } })
      .Needs({ "electrons and raw cannot go into a picture; write them to .nrrd or .tif",
               [](const Mode & mode) {
                 return !mode.arguments.Is("output", { "electrons", "raw" }) || !WritesPicture(mode.arguments);
               } })
      .Sets("Quantity",
            [](OpticsSeriesFilter & workflow, const Given & given) {
              // The bands of a picture are its colours.
              const bool     isPicture = WritesPicture(given.arguments) && given.As<Quantity>() == Quantity::Spectral;
              const Quantity wanted = given.arguments.IsSet("output") ? given.As<Quantity>() : Quantity::Unchanged;
              static_cast<Camera &>(workflow).SetQuantity(isPicture ? Quantity::SRGB : wanted);
            }),
    ExposureParameter().Sets(ITK_OPTICS_SETTING(Camera, Exposure)),
    Parameter("memory-limit", Kind::Bytes, "Caps the work memory. Default: 1GB.")
      .In("MB")
      .Within(1, 1e6)
      .Sets(ITK_OPTICS_SETTING(Camera, MemoryLimit)),
  };
  return { "camera",
           "Images a spectral scene through a lens, as irradiance or through a sensor.",
           files + BlurParameters() + ofScene + PupilParameters() + ofSensor + ofResult + LensReadingParameters(),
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
