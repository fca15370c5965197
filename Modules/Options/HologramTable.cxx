// SPDX-License-Identifier: Apache-2.0
#include "Options/SharedRows.h"
#include "itkHologramWorkflow.h"

#include <set>

namespace itk::optics::cli
{
namespace
{
using Hologram = HologramWorkflow;

Condition
Propagating()
{
  return { "applies only with a --distance, --autofocus or --stack",
           [](const Mode & mode) { return mode.findings.Has("method"); } };
}

Condition
PropagatingOr(const Condition & other)
{
  return { Propagating().otherwise + ", or" + other.otherwise.substr(std::string_view("applies only").size()),
           [=](const Mode & mode) { return Propagating().holds(mode) || other.holds(mode); } };
}

Condition
NotDirect()
{
  return { "does not apply to the direct method",
           [](const Mode & mode) { return mode.findings.GetText("method") != "direct"; } };
}

Condition
HasPhase()
{
  return { "does not change the amplitude or the intensity",
           [](const Mode & mode) { return !mode.arguments.Is("output", { "amplitude", "intensity" }); } };
}

bool
IsView(const Arguments & arguments)
{
  return WritesPicture(arguments) && arguments.Is("output", { "amplitude", "intensity" });
}

void
SetSideband(OpticsSeriesFilter & filter, const Given & given)
{
  auto & workflow = static_cast<Hologram &>(filter);
  given.Numbers().empty() ? workflow.UseOppositeSidebandOn() : workflow.SetSideband(given.As<Hologram::PairType>());
}

void
SetSteps(OpticsSeriesFilter & filter, const Given & given)
{
  auto & workflow = static_cast<Hologram &>(filter);
  workflow.PhaseShiftOn();
  workflow.SetPhaseSteps(given.Numbers());
  workflow.SetStepsFall(given.Texts()[0] == "falling");
  workflow.SetStepsRise(given.Texts()[0] == "rising");
}

void
SetStack(OpticsSeriesFilter & filter, const Given & given)
{
  if (given.Texts()[0].find(':') == std::string::npos || given.Numbers().size() < 2)
  {
    throw UsageError("--stack takes FIRST:STEP:LAST, with two slices or more, not '" + given.Texts()[0] + "'");
  }
  static_cast<Hologram &>(filter).SetStackDistances(given.Numbers());
}

Parameters
FrameParameters()
{
  return {
    PitchParameter("The sensor's pixel pitch, or its x and y. Required unless the file states it.")
      .UsedIf({ StoresPitch().otherwise,
                [](const Mode & mode) { return Propagating().holds(mode) || StoresPitch().holds(mode); } }),
    Parameter("magnification", Kind::Number, "Of the microscope; distance and output are in the object's space.")
      .Within(1e-3, 1e7)
      .Default("1")
      .Sets(ITK_OPTICS_SETTING(Hologram, Magnification))
      .UsedIf({ "is not used, since the pixel pitch is not known",
                [](const Mode & mode) { return mode.findings.Has("pitch_mm"); } }),
    SeriesParameter("background",
                    "Frames without the object. An in-line hologram is divided by their mean; off-axis and "
                    "phase-shifted ones by its field.")
      .Sets(ITK_OPTICS_INPUT(Hologram, Background)),
    SeriesParameter("dark", "Frames without light; their mean is taken off all others.")
      .Sets(ITK_OPTICS_INPUT(Hologram, Dark)),
    Parameter("offaxis", Kind::Switch, "Takes the field from a sideband. A field only loses its carrier.")
      .Sets(ITK_OPTICS_SETTING(Hologram, OffAxis)),
    Parameter("sideband",
              Kind::Number,
              "Its signed FFT bins, or the other of the two. Default: found, so that objects have a positive path.")
      .Values(2, 2, "X,Y|opposite")
      .OneOf({ "opposite" })
      .Sets("Sideband", SetSideband),
    Parameter(
      "sideband-radius", Kind::Number, "Of the disc that is kept, in cycles a pixel. Default: a third of the carrier.")
      .Within(1e-4, 0.5)
      .Sets(ITK_OPTICS_SETTING(Hologram, SidebandRadius)),
    Parameter("sampling",
              Kind::Choice,
              "The pixels of an off-axis field: the frame's, or the sideband's own, which are about a ninth as many. "
              "Masks, --aperture and sizes count those. Default: full.")
      .OneOf(NamesOf(WorkflowEnums::Sampling::Native))
      .Sets(ITK_OPTICS_SETTING(Hologram, Sampling))
      .UsedIf({ "applies only to a field that is cut out of a sideband; a complex one needs --sideband-radius",
                [](const Mode & mode) {
                  return mode.findings.Has("sideband_radius") && mode.findings.GetNumber("sideband_radius") > 0;
                } }),
    Parameter("phase-shift", Kind::Switch, "Takes the field from three or more phase-shifted frames.")
      .Sets(ITK_OPTICS_SETTING(Hologram, PhaseShift)),
    Parameter(
      "steps",
      Kind::Degrees,
      "The frames' phase steps, or which way the estimated ones go. Default: so that objects have a positive path.")
      .In("deg")
      .Within(-1e5, 1e5)
      .Values(3, 256, "deg,deg,deg...|rising|falling")
      .OneOf({ "rising", "falling" })
      .Sets("PhaseSteps", SetSteps),
    Parameter(
      "set-size",
      Kind::Integer,
      "The phase-shifted frames to each hologram of a series. Default: as many as --steps, or a volume, or all.")
      .Within(3, 256)
      .Sets(ITK_OPTICS_SETTING(Hologram, FramesPerSet)),
  };
}

Parameters
OpticsParameters()
{
  using Method = HolographyEnums::Method;
  using Object = HolographyEnums::ObjectType;
  const Condition knowsObject{ "applies only with --autofocus or --all-in-focus, or where it decides the method",
                               [](const Mode & mode) {
                                 return mode.findings.Has("object") ||
                                        (mode.arguments.Is("object", { "speckle" }) && mode.findings.Has("sideband"));
                               } };
  return {
    WavelengthParameter(" Required to propagate.")
      .Sets(ITK_OPTICS_SETTING(Hologram, Wavelength))
      .UsedIf(PropagatingOr(With("output", { "opd", "thickness" }))),
    DistanceParameter(
      "How far in front of the sensor the object stood. A complex or demodulated field is carried forward by it.")
      .Sets(ITK_OPTICS_SETTING(Hologram, ObjectDistance))
      .UsedIf({ "is not used, since --autofocus finds it",
                [](const Mode & mode) { return !mode.arguments.Has("autofocus"); } }),
    IndexParameter()
      .Default("1")
      .Sets(ITK_OPTICS_SETTING(Hologram, RefractiveIndex))
      .UsedIf(PropagatingOr(With("output", { "thickness" }))),
    Parameter(
      "source-distance", Kind::Length, "From a point source to the sensor. The output has the object's own scale.")
      .In("mm")
      .Within(1e-6, 1e9)
      .Sets(ITK_OPTICS_SETTING(Hologram, SourceDistance)),
    Parameter("method", Kind::Choice, "auto is direct for a macroscopic scene, and angular otherwise.")
      .OneOf({ "auto" })
      .OneOf<Method>({ { "direct", Method::Direct },
                       { "convolution", Method::Convolution },
                       { "angular", Method::AngularSpectrum } })
      .Default("auto")
      .Sets(ITK_OPTICS_SETTING(Hologram, Method))
      .UsedIf(Propagating()),
    Parameter("autofocus", Kind::Length, "Finds the distance within this range.")
      .In("mm")
      .Within(-1e6, 1e6)
      .Values(2, 2, "mm,mm")
      .Sets(ITK_OPTICS_SETTING(Hologram, AutofocusRange)),
    Parameter("roi", Kind::Integer, "The part to focus on: corner and size in output pixels.")
      .Values(4, 4, "X,Y,W,H")
      .Within(-1e9, 1e9)
      .Sets(ITK_OPTICS_SETTING(Hologram, RegionOfInterest))
      .Needs(With("autofocus")),
    Parameter(
      "object",
      Kind::Choice,
      "What to focus on. auto is speckle for the direct method, phase for a field that shows it, and else amplitude.")
      .OneOf({ "auto" })
      .OneOf<Object>({ { "amplitude", Object::Amplitude }, { "phase", Object::Phase }, { "speckle", Object::Speckle } })
      .Default("auto")
      .Sets(ITK_OPTICS_SETTING(Hologram, ObjectType))
      .UsedIf(knowsObject),
    Parameter("aperture", Kind::Integer, "The part of the hologram to look through: corner and size in pixels.")
      .Values(4, 4, "X,Y,W,H")
      .Within(0, 1e9)
      .Sets(ITK_OPTICS_SETTING(Hologram, Aperture)),
    Parameter("padding", Kind::Number, "The margin on each side, as a fraction of the size.")
      .Within(0, 8)
      .Default("0")
      .Sets(ITK_OPTICS_SETTING(Hologram, Padding))
      .UsedIf(Propagating()),
    Parameter(
      "pad-with", Kind::Choice, "What lies in the margin and outside the aperture; auto is the mean for a raw frame.")
      .OneOf({ "auto" })
      .OneOf<bool>({ { "mean", true }, { "zero", false } })
      .Default("auto")
      .Sets(ITK_OPTICS_SETTING(Hologram, PadWithMean))
      .UsedIf(Propagating())
      .UsedIf(NotDirect())
      .UsedIf({ "applies only with --padding or --aperture, and without --twin-removal",
                [](const Mode & mode) {
                  return (mode.arguments.IsSet("padding") || mode.arguments.Has("aperture")) &&
                         !mode.arguments.Has("twin-removal");
                } }),
    Parameter("band-limit", Kind::Switch, "Drops the waves that would wrap round the window.")
      .Sets(ITK_OPTICS_SETTING(Hologram, BandLimit))
      .UsedIf(NotDirect()),
    Parameter("keep-mean", Kind::Switch, "Keeps a raw frame's mean, which the direct method removes otherwise.")
      .Sets(ITK_OPTICS_SETTING(Hologram, KeepMean))
      .UsedIf(
        { "applies only to a raw frame and the direct method",
          [](const Mode & mode) { return !NotDirect().holds(mode) && mode.findings.GetNumber("in_line") == 1; } }),
    Parameter("flatten",
              Kind::Choice,
              "What to take off the background's phase. Default: for --offaxis without --background, a frame's "
              "curvature or a field's tilt.")
      .OneOf(NamesOf(WorkflowEnums::Flattening::Curvature))
      .Sets(ITK_OPTICS_SETTING(Hologram, Flattening))
      .UsedIf(HasPhase()),
  };
}

Parameters
PictureParameters()
{
  const Condition isView{ "applies only to a .png of the amplitude or the intensity",
                          [](const Mode & mode) { return IsView(mode.arguments); } };
  return {
    Parameter("gamma",
              Kind::Number,
              "The power of the intensity that a picture shows. Default: 0.5 for amplitude, 1 for intensity.")
      .Within(0.01, 2)
      .Sets(ITK_OPTICS_SETTING(Hologram, Gamma))
      .Needs(isView),
    Parameter("thresholds",
              Kind::Number,
              "The values of intensity^gamma that are black and white. Default: 0.1 % are clipped at each end.")
      .Values(2, 2, "MIN,MAX")
      .Sets(ITK_OPTICS_SETTING(Hologram, Thresholds))
      .Needs(isView),
  };
}

Parameters
ReconstructionParameters()
{
  using Constraint = HolographyEnums::Constraint;
  return {
    Parameter("output-pitch", Kind::Length, "Reconstructs at this pitch, or its x and y.")
      .In("um")
      .Within(1e-6, 1e6)
      .Values(1, 2, "um[,um]")
      .Sets(ITK_OPTICS_SETTING(Hologram, OutputPitch)),
    Parameter("output-size", Kind::Integer, "Reconstructs this many pixels.")
      .Within(1, 1 << 20)
      .Values(1, 2, "W[,H]")
      .Sets(ITK_OPTICS_SETTING(Hologram, OutputSize)),
    Parameter("output-centre", Kind::Length, "Centres the output this far from the optical axis.")
      .In("mm")
      .Within(-1e6, 1e6)
      .Values(2, 2, "mm,mm")
      .Sets(ITK_OPTICS_SETTING(Hologram, OutputCentre)),
    Parameter("stack", Kind::Length, "Reconstructs a volume at these distances, in place of --distance.")
      .In("mm")
      .Within(-1e6, 1e6)
      .Values(2, 100000, "FIRST:STEP:LAST")
      .OrRange()
      .Sets("StackDistances", SetStack),
    Parameter("all-in-focus", Kind::Switch, "Writes each pixel of the stack's sharpest slice there, not the stack.")
      .Sets(ITK_OPTICS_SETTING(Hologram, AllInFocus))
      .Needs(With("stack")),
    Parameter("depth-map", Kind::OutputFile, "Also writes the distance of that slice, in mm.")
      .Writes("Depth")
      .Needs(With("all-in-focus")),
    Parameter("focus-window", Kind::Number, "The radius in pixels over which it judges sharpness. Default: 8.")
      .Within(0, 1000)
      .Sets(ITK_OPTICS_SETTING(Hologram, FocusWindow))
      .Needs(With("all-in-focus")),
    Parameter("twin-removal",
              Kind::Choice,
              "Removes an in-line hologram's twin image, given that the object absorbs, has no negative phase, or lies "
              "within --support.")
      .OneOf<Constraint>({ { "absorbing", Constraint::Absorbing },
                           { "phase", Constraint::NonNegativePhase },
                           { "support", Constraint::Support } })
      .Sets(ITK_OPTICS_SETTING(Hologram, TwinRemoval)),
    Parameter("support", Kind::InputFile, "Not zero where the object may be.")
      .Sets(ITK_OPTICS_INPUT(Hologram, Support))
      .Needs(With("twin-removal")),
    Parameter("twin-iterations", Kind::Integer, "Default: 100.")
      .Within(1, 1e6)
      .Sets(ITK_OPTICS_SETTING(Hologram, TwinIterations))
      .Needs(With("twin-removal")),
    Parameter("constant-phase", Kind::Switch, "Includes the factor exp(ikd).")
      .Sets(ITK_OPTICS_SETTING(Hologram, IncludeConstantPhase))
      .UsedIf(HasPhase()),
    Parameter("memory-limit",
              Kind::Bytes,
              "The most GPU memory that a plain propagation takes, such as 500MB or 2GB; a bare number is in MB.")
      .In("MB")
      .Within(0.01, 1e9)
      .Sets(ITK_OPTICS_SETTING(Hologram, MemoryLimit))
      .UsedIf({ "applies only to a plain propagation",
                [](const Mode & mode) { return mode.findings.Has("low_memory_mode"); } }),
    Parameter("output", Kind::Choice, "What to write. phase is wrapped; it and unwrapped are in radians.")
      .OneOf<Quantity>({ { "amplitude", Quantity::Amplitude },
                         { "intensity", Quantity::Intensity },
                         { "phase", Quantity::WrappedPhase },
                         { "field", Quantity::Field },
                         { "unwrapped", Quantity::UnwrappedPhase },
                         { "opd", Quantity::OpticalPath },
                         { "thickness", Quantity::Thickness } })
      .Default("amplitude")
      .Sets(ITK_OPTICS_SETTING(Hologram, Quantity)),
  };
}
} // namespace

Parameters
HologramViewParameters()
{
  return FrameParameters() + OpticsParameters() + PictureParameters();
}

Table
HologramTable()
{
  Parameters parameters =
    Parameters{
      InputParameter(
        "A raw frame, a complex field, or a time series of either: a stack, several files, their folder or a list."),
      OutputParameter("A .png gets a picture; .nrrd, .mha, .nii, .fits, .mat, .npy and .tif get the numbers.")
        .Sets("MakePicture",
              [](OpticsSeriesFilter & workflow, const Given & given) {
                static_cast<Hologram &>(workflow).SetMakePicture(IsView(given.arguments));
              }),
    } +
    HologramViewParameters() + ReconstructionParameters();
  const Condition             unwraps{ "applies only to an --output that is unwrapped",
                                       With("output", { "unwrapped", "opd", "thickness" }).holds };
  const std::set<std::string> offered{
    "mask", "quality-weights", "iterations", "residues", "fit-background", "background-mask", "sample-index", "unit",
    "fill"
  };
  for (Parameter & parameter : UnwrappingParameters(unwraps))
  {
    parameter.help += parameter.name == "fit-background" ? " Default: as the frame needs and allows." : "";
    if (offered.count(parameter.name) > 0)
    {
      parameters.push_back(parameter.UsedIf(unwraps));
    }
  }
  return { "hologram",
           "Reconstructs in-line, off-axis and phase-shifted holograms, or refocuses a complex field.",
           parameters,
           Hologram::New,
           "IN" };
}
} // namespace itk::optics::cli
