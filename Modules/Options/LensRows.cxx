// SPDX-License-Identifier: Apache-2.0
#include "Options/LensRows.h"

#include "Camera/detail/LensPupil.h"
#include "itkLensWorkflowBase.h"
#include "itkOpticsLensFile.h"

namespace itk::optics::cli
{
namespace
{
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
  static_cast<LensWorkflowBase &>(workflow).SetPSF(provided ? provided : given.files.Keep("psf", read).GetPointer());
}

Parameter
ZernikeParameter(const std::string & name, const std::string & help, int first)
{
  return Parameter(name, Kind::Length, help)
    .In("um")
    .Within(-1e3, 1e3)
    .Values(1, ZernikeWavefront::MostTerms, "um,...|J=um,...")
    .OrTermsFrom(first);
}
} // namespace

Condition
ForModels(std::string otherwise, const std::vector<std::string> & models)
{
  return { std::move(otherwise), [=](const Mode & mode) {
            return std::count(models.begin(), models.end(), mode.findings.GetText("model")) > 0;
          } };
}

Condition
ForThinLens()
{
  return ForModels("does not count for a ray-trace lens, which has its own data", { "diffraction", "psf", "none" });
}

Parameters
BlurParameters()
{
  return {
    Parameter(
      "model",
      Kind::Choice,
      "With psf the next three blur without diffraction. Default: that of --lens or --psf, or else diffraction.")
      .OneOf(NamesOf(WorkflowEnums::LensModel::NoBlur))
      .Sets(ITK_OPTICS_SETTING(LensWorkflowBase, Model)),
    Parameter("psf", Kind::InputFile, "A PSF or an OTF: ISET's .mat, a Zemax or Code V listing, or an image.")
      .NotAnImage()
      .Sets("PSF", SetPsf),
    Parameter("gaussian", Kind::Length, "A Gaussian blur of this standard deviation, or those along x and y.")
      .In("um")
      .Within(0, 1e5)
      .Values(1, 2, "um[,um]")
      .Sets(ITK_OPTICS_SETTING(LensWorkflowBase, Gaussian)),
    Parameter("pillbox", Kind::Length, "A blur by an even disc of this diameter.")
      .In("um")
      .Within(0, 1e5)
      .Sets(ITK_OPTICS_SETTING(LensWorkflowBase, Pillbox)),
    Parameter("lens", Kind::InputFile, "A ray-trace lens, as 'itk-optics lens' reads it.")
      .NotAnImage()
      .Sets("Lens",
            [](OpticsSeriesFilter & workflow, const Given & given) {
              static_cast<LensWorkflowBase &>(workflow).SetLens(
                ReadLens(given.Texts()[0], given.arguments, given.files));
            }),
    Parameter("psf-pitch", Kind::Length, "The spacing of the samples of --psf.")
      .In("um")
      .Within(1e-4, 1e4)
      .Values(1, 2, "um[,um]")
      .Sets(ITK_OPTICS_SETTING(LensWorkflowBase, PSFPitch))
      .UsedIf(ForThinLens())
      .UsedIf(With("psf")),
    Parameter("nearest-wavelength",
              Kind::Switch,
              "Gives bands outside the tables of the lens, the PSF or the sensor their nearest wavelength.")
      .Sets(ITK_OPTICS_SETTING(LensWorkflowBase, UseNearestWavelength))
      .UsedIf({ "applies only with --lens, --psf or --sensor",
                [](const Mode & mode) {
                  return mode.arguments.Has("lens") || mode.arguments.Has("psf") || mode.arguments.Has("sensor");
                } }),
  };
}

Parameters
PupilParameters()
{
  return {
    Parameter("defocus", Kind::Length, "How far the sensor stands behind the focus.")
      .In("um")
      .Within(-1e6, 1e6)
      .Sets(ITK_OPTICS_SETTING(LensWorkflowBase, Defocus)),
    ZernikeParameter(
      "zernike-osa", "The rms path of each Zernike term from OSA's number 0 on, or of those numbered.", 0)
      .Sets(ITK_OPTICS_SETTING(LensWorkflowBase, ZernikeOSA)),
    ZernikeParameter("zernike-noll", "The same from Noll's number 1 on.", 1)
      .Sets(ITK_OPTICS_SETTING(LensWorkflowBase, ZernikeNoll)),
    Parameter("longitudinal-colour",
              Kind::Length,
              "How far the focus of 656 nm lies behind that of 486 nm; or each band's behind the nominal one.")
      .In("um")
      .Within(-1e6, 1e6)
      .Values(1, 100000, "um[,...]")
      .Sets(ITK_OPTICS_SETTING(LensWorkflowBase, LongitudinalColour)),
    Parameter("obstruction", Kind::Number, "The diameter of a central obstruction, over the pupil's.")
      .Within(0, 0.95)
      .Sets(ITK_OPTICS_SETTING(LensWorkflowBase, Obstruction)),
    Parameter("blades", Kind::Integer, "Of an iris whose corners lie on the round pupil; 0 leaves it round.")
      .Within(0, LensPupil::MostBlades)
      .Sets(ITK_OPTICS_SETTING(LensWorkflowBase, Blades)),
    Parameter("blade-angle", Kind::Degrees, "Turns the iris clockwise. At 0 a corner points down.")
      .In("deg")
      .Within(-360, 360)
      .Sets(ITK_OPTICS_SETTING(LensWorkflowBase, BladeAngle))
      .UsedIf(With("blades")),
  };
}

Parameter
FNumberParameter()
{
  return Parameter("fnumber", Kind::Number, "Default: 4, as ISET's camera.")
    .Within(0.1, 1e4)
    .Sets(ITK_OPTICS_SETTING(LensWorkflowBase, FNumber))
    .UsedIf(ForThinLens());
}

Parameter
FocalLengthParameter(const std::string & help)
{
  return Parameter("focal-length", Kind::Length, help)
    .In("mm")
    .Within(0.1, 1e6)
    .Sets(ITK_OPTICS_SETTING(LensWorkflowBase, FocalLength))
    .UsedIf(ForThinLens());
}

Parameter
FocusDistanceParameter(const std::string & help)
{
  Parameter parameter = SceneDistanceParameter(help).Sets(ITK_OPTICS_SETTING(LensWorkflowBase, FocusDistance));
  parameter.name = "focus-distance";
  return parameter;
}

Parameter
SweepParameter()
{
  return Parameter(
           "sweep",
           Kind::Sweep,
           "Runs each value of a numeric option, as in fnumber=2,4,8 or defocus=0:10:50um. Several make a grid.")
    .Values(1, 100, "NAME=VALUES")
    .Sets("", [](OpticsSeriesFilter & workflow, const Given & given) {
      for (const Parameter & swept : given.arguments.Swept())
      {
        static_cast<LensWorkflowBase &>(workflow).AddSweep(swept.setting,
                                                           Given{ swept, given.arguments, given.files }.Numbers());
      }
    });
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
} // namespace itk::optics::cli
