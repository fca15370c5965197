// SPDX-License-Identifier: Apache-2.0
#include "IO/Optics/TransformFile.h"
#include "Options/SharedRows.h"
#include "Phase/detail/BackgroundSteps.h"
#include "itkQuadratureWorkflow.h"
#include "itkUnwrapWorkflow.h"

namespace itk::optics::cli
{
namespace
{
using PerCameraSetter = void (QuadratureWorkflow::*)(unsigned int, const DataObject *);

/** Those that `hologram` has in other words. */
Parameters
MeasurementParameters()
{
  Parameter wavelength = WavelengthParameter(" Required for opd and thickness.");
  wavelength.most = 1e10; // radar too
  return {
    wavelength.Sets(ITK_OPTICS_SETTING(PhaseWorkflowBase, Wavelength)).UsedIf(With("output", { "opd", "thickness" })),
    IndexParameter(" Required for thickness.")
      .Sets(ITK_OPTICS_SETTING(PhaseWorkflowBase, RefractiveIndex))
      .UsedIf(With("output", { "thickness" })),
    PitchParameter("The pixel pitch to store, or its x and y. Default: the input's.").UsedIf(StoresPitch()),
  };
}

void
SetCameras(OpticsSeriesFilter & workflow, const Given & given, PerCameraSetter setter)
{
  for (unsigned int camera = 0; camera < CameraCount; ++camera)
  {
    const DataObject * frames = given.files.Open(Text(given.parameter.name, camera), { given.Texts()[camera] });
    std::invoke(setter, static_cast<QuadratureWorkflow &>(workflow), camera, frames);
  }
}

Parameter
CamerasParameter(const char * name, const char * setting, PerCameraSetter setter, const char * help)
{
  return Parameter(name, Kind::InputFile, help)
    .Values(CameraCount, CameraCount, "F0 F1 F2 F3")
    .Sets(setting, [=](OpticsSeriesFilter & workflow, const Given & given) { SetCameras(workflow, given, setter); });
}

void
SetQuadratureBackground(OpticsSeriesFilter & workflow, const Given & given)
{
  if (given.Texts().size() != 1 && given.Texts().size() != CameraCount)
  {
    throw UsageError("--background takes four mixed frames, or one file with their field or phase");
  }
  given.Texts().size() == 1 ? static_cast<QuadratureWorkflow &>(workflow).SetBackground(given.Series())
                            : SetCameras(workflow, given, &QuadratureWorkflow::SetBackgroundImage);
}

void
SetTransforms(OpticsSeriesFilter & workflow, const Given & given)
{
  const auto all = given.files.Keep("transforms", [&](OpticsFindings &) {
    std::vector<CameraAlignment> read;
    for (const std::string & path : given.Texts())
    {
      const auto inFile = io::ReadTransforms(path);
      read.insert(read.end(), inFile.begin(), inFile.end());
    }
    return read;
  });
  if (all.size() != CameraCount)
  {
    throw UsageError(Text("--transforms needs four transforms, one for each camera, but its files hold ",
                          all.size(),
                          " (a composite is one)"));
  }
  for (unsigned int camera = 0; camera < CameraCount; ++camera)
  {
    static_cast<QuadratureWorkflow &>(workflow).SetAlignment(camera, all[camera]);
  }
}

Parameters
AlignmentParameters()
{
  Parameters parameters;
  for (unsigned int camera = 0; camera < CameraCount; ++camera)
  {
    const std::string help = camera > 0
                               ? Text("As --matrix0, for camera ", camera, '.')
                               : "Output pixel (x, y) is read from camera 0 at (A x + B y + TX, C x + D y + TY).";
    const auto        apply = [camera](OpticsSeriesFilter & workflow, const Given & given) {
      if (given.arguments.Has("transforms"))
      {
        throw UsageError("give either " + given.parameter.Label() + " or --transforms");
      }
      static_cast<QuadratureWorkflow &>(workflow).SetMatrix(camera,
                                                            CameraAlignment::MatrixType(given.Numbers().data()));
    };
    parameters.push_back(Parameter(Text("matrix", camera), Kind::Number, help)
                           .Values(6, 6, "A,B,TX,C,D,TY")
                           .Sets(Text("Matrix", camera), apply));
  }
  return parameters + Parameters{
    Parameter("transforms",
              Kind::InputFile,
              "ITK transform files in place of matrices: one for each camera, or one with all four.")
      .Values(1, CameraCount, "FILE...")
      .NotAnImage()
      .Sets("Transform", SetTransforms),
    CamerasParameter(
      "calibration",
      "TargetImage",
      &QuadratureWorkflow::SetTargetImage,
      "Each camera's picture of a target, from which the matrices are estimated; given ones are the first guess.")
      .Values(CameraCount, CameraCount, "C0 C1 C2 C3"),
    Parameter("save-transforms", Kind::OutputFile, "Writes the four matrices to a .tfm file, for --transforms.")
      .NotAnImage(),
  };
}
} // namespace

Parameters
UnwrappingParameters(const Condition & unwraps)
{
  using Base = PhaseWorkflowBase;
  const Condition isLp{ "applies only to --method lp",
                        [](const Mode & mode) { return !mode.arguments.Is("method", { "least-squares" }); } };
  const auto      setUnit = [](OpticsSeriesFilter & workflow, const Given & given) {
    const std::map<std::string, double> units{ { "nm", OpticsUnits::nm },
                                               { "um", OpticsUnits::um },
                                               { "mm", OpticsUnits::mm } };
    static_cast<Base &>(workflow).SetLengthUnit(units.at(given.Texts()[0]));
  };
  return {
    Parameter("mask", Kind::InputFile, "Zero where a pixel is to be left out.")
      .Sets(ITK_OPTICS_INPUT(Base, Mask))
      .Needs(unwraps),
    Parameter("weights", Kind::InputFile, "How far each pixel is trusted, on any scale: amplitude or coherence, say.")
      .Sets(ITK_OPTICS_INPUT(Base, Weights))
      .Needs(unwraps),
    Parameter(
      "quality-weights", Kind::Switch, "Trusts rough phase less from the start, and not just where that shows cliffs.")
      .Sets(ITK_OPTICS_SETTING(Base, UseQualityWeights))
      .Needs(unwraps),
    Parameter("method", Kind::Choice, "lp is congruent with the input; least-squares is smooth, and is not.")
      .OneOf(NamesOf(WorkflowEnums::Unwrapping::LeastSquares))
      .Default("lp")
      .Sets(ITK_OPTICS_SETTING(Base, Unwrapping))
      .UsedIf(unwraps),
    Parameter("p", Kind::Number, "The norm: 0 counts the jumps, 2 is least squares made congruent. Default: 0.")
      .Within(0, 2)
      .Sets(ITK_OPTICS_SETTING(Base, P))
      .Needs(unwraps)
      .Needs(isLp),
    Parameter("epsilon", Kind::Number, "The squared misfit below which an edge keeps its weight. Default: 0.1.")
      .Within(1e-6, 1e6)
      .Sets(ITK_OPTICS_SETTING(Base, Epsilon))
      .Needs(unwraps)
      .Needs(isLp),
    Parameter("iterations", Kind::Integer, "The most reweightings. Default: 30.")
      .Within(1, 1e6)
      .Sets(ITK_OPTICS_SETTING(Base, MaximumNumberOfOuterIterations))
      .Needs(unwraps)
      .Needs(isLp),
    Parameter("solver-iterations", Kind::Integer, "The most in one solve. Default: 20, or 500 for least-squares.")
      .Within(1, 1e6)
      .Sets(ITK_OPTICS_SETTING(Base, MaximumNumberOfSolverIterations))
      .Needs(unwraps),
    Parameter("tolerance", Kind::Number, "The residual that ends a solve. Default: 1e-3, or 1e-6 for least-squares.")
      .Within(0, 0.5)
      .Sets(ITK_OPTICS_SETTING(Base, Tolerance))
      .Needs(unwraps),
    Parameter("residues", Kind::OutputFile, "Also writes the map of the residues.")
      .Writes("Residues")
      .Sets("MapResidues",
            [](OpticsSeriesFilter & workflow, const Given &) { static_cast<Base &>(workflow).MapResiduesOn(); })
      .Needs(unwraps),
    Parameter("fit-background", Kind::Integer, "Subtracts a polynomial of this order, fitted to the background.")
      .Within(0, Polynomial::MostOrder)
      .Values(1, 1, "ORDER")
      .Sets(ITK_OPTICS_SETTING(Base, BackgroundOrder))
      .Needs(unwraps),
    Parameter("background-mask", Kind::InputFile, "Not zero where the background is. Default: the fit finds it.")
      .Sets(ITK_OPTICS_INPUT(Base, BackgroundMask))
      .Needs(With("fit-background")),
    Parameter("sample-index", Kind::Number, "The refractive index of the sample. Required for thickness.")
      .Within(0.5, 5)
      .Sets(ITK_OPTICS_SETTING(Base, SampleIndex))
      .Needs(With("output", { "thickness" })),
    Parameter("unit", Kind::Choice, "Of opd and thickness. Default: mm, like the spacing.")
      .OneOf({ "nm", "um", "mm" })
      .Sets("LengthUnit", setUnit)
      .Needs(With("output", { "opd", "thickness" })),
    Parameter("fill", Kind::Number, "What masked pixels get.")
      .OrNan()
      .Default("nan")
      .Sets(ITK_OPTICS_SETTING(Base, FillValue)),
  };
}

Table
UnwrapTable()
{
  const Parameters own{
    InputParameter("Wrapped phase or a complex field: an image, a volume, or a series of either."),
    OutputParameter("Radians by default, with the median of each island between -pi and pi."),
    Parameter(
      "range",
      Kind::Number,
      "One period of an input that is not radians. MIN is -pi; the period of integers is MAX - MIN + 1, or 360.")
      .Values(2, 2, "MIN,MAX")
      .Sets(ITK_OPTICS_SETTING(UnwrapWorkflow, InputRange)),
    Parameter("frames", Kind::Switch, "Unwraps the slices of a stack one by one, not as a volume.")
      .Sets(ITK_OPTICS_SETTING(UnwrapWorkflow, SlicesAreFrames))
      .UsedIf({ "is not used: the input is a single image",
                [](const Mode & mode) { return mode.findings.Has("frames/residues"); } }),
    Parameter("background", Kind::InputFile, "The same recording without the sample; it is taken off first.")
      .Sets(ITK_OPTICS_INPUT(UnwrapWorkflow, Background)),
    Parameter("output", Kind::Choice, "Phase, optical path difference, or the sample's thickness.")
      .OneOf<Quantity>({ { "phase", Quantity::UnwrappedPhase },
                         { "opd", Quantity::OpticalPath },
                         { "thickness", Quantity::Thickness } })
      .Default("phase")
      .Sets(ITK_OPTICS_SETTING(UnwrapWorkflow, Quantity)),
  };
  return { "unwrap",
           "Unwraps phase by the minimum Lp norm method.",
           own + UnwrappingParameters({ "", [](const Mode &) { return true; } }) + MeasurementParameters(),
           UnwrapWorkflow::New,
           "IN" };
}

Table
QuadratureTable()
{
  using Workflow = QuadratureWorkflow;
  const Condition aligns{ "applies only to cameras that are aligned", [](const Mode & mode) {
                           const std::array names{ "matrix0", "matrix1",    "matrix2",
                                                   "matrix3", "transforms", "calibration" };
                           return std::any_of(
                             names.begin(), names.end(), [&](const char * name) { return mode.arguments.Has(name); });
                         } };
  const Parameters own{
    OutputParameter("Unwrapped radians by default, with the median of each island between -pi and pi."),
    CamerasParameter(
      "mixed", "MixedImage", &Workflow::SetMixedImage, "Both beams, on cameras 0 to 3. Stacks are a time series.")
      .Required(),
    CamerasParameter("signal",
                     "SignalImage",
                     &Workflow::SetSignalImage,
                     "The signal beam alone. Stacks of this and the next two are averaged."),
    CamerasParameter("reference", "ReferenceImage", &Workflow::SetReferenceImage, "The reference beam alone."),
    CamerasParameter("dark", "DarkImage", &Workflow::SetDarkImage, "No light."),
    Parameter("background", Kind::InputFile, "The four mixed frames without the sample, or their field or phase.")
      .Values(1, CameraCount, "FILE...")
      .Sets("Background", SetQuadratureBackground),
    Parameter("saturation",
              Kind::Number,
              "Masks calibration pixels from this value on. Default: the brightest value of the calibration and the "
              "first mixed frames, if it is the top of 8, 10, 12, 14 or 16 bits.")
      .Within(1e-30, 1e30)
      .Sets(ITK_OPTICS_SETTING(Workflow, SaturationLevel)),
    Parameter("interpolation", Kind::Choice, "Between a camera's pixels.")
      .OneOf<bool>({ { "cubic", true }, { "linear", false } })
      .Default("cubic")
      .Sets(ITK_OPTICS_SETTING(Workflow, CubicInterpolation))
      .UsedIf(aligns),
    Parameter("output",
              Kind::Choice,
              "Unwrapped phase, optical path difference or thickness; or, without unwrapping, the others.")
      .OneOf<Quantity>({ { "phase", Quantity::UnwrappedPhase },
                         { "opd", Quantity::OpticalPath },
                         { "thickness", Quantity::Thickness },
                         { "wrapped", Quantity::WrappedPhase },
                         { "amplitude", Quantity::Amplitude },
                         { "field", Quantity::Field } })
      .Default("phase")
      .Sets(ITK_OPTICS_SETTING(Workflow, Quantity)),
  };
  const Condition unwraps{ "applies only to an --output that is unwrapped",
                           With("output", { "phase", "opd", "thickness" }).holds };
  return { "quadrature",
           "Makes phase from the frames of a quadrature microscope's four cameras.",
           own + AlignmentParameters() + UnwrappingParameters(unwraps) + MeasurementParameters(),
           Workflow::New,
           "mixed" };
}
} // namespace itk::optics::cli
