// SPDX-License-Identifier: Apache-2.0
#include "Commands/Commands.h"
#include "Commands/HologramInput.h"
#include "Commands/HologramReconstruction.h"
#include "IO/Image/FileList.h"

namespace itk::optics::cli
{
namespace
{
using Kind = Parameter::Kind;

/** The axes of the result: a time series, a focus stack, or a series of stacks. */
HologramOutput::Shape
ShapeOf(const Arguments & arguments, const HologramInput & input)
{
  const io::LoadedImage & frames = input.Frames();
  const bool              keepsFrames = input.Count() == SlicesOf(frames.Grid());
  HologramOutput::Shape   shape;
  shape.slices = input.Count();
  shape.dimension = keepsFrames ? frames.dimension : 2 + static_cast<unsigned int>(shape.slices > 1);
  if (keepsFrames)
  {
    shape.layout = frames.layout;
    shape.layout.niftiHeader.clear(); // the grid may change
  }
  if (arguments.Has("stack") && !arguments.Has("all-in-focus"))
  {
    const StackDistances stack(arguments);
    shape.layout.isStated = input.Count() > 1;
    shape.layout.volumes = input.Count();
    shape = { shape.slices * stack.count, 3, shape.layout, stack.first, stack.step };
  }
  return shape;
}

/** `hologram f?.png --phase-shift` without an output would write over the last frame. */
void
RequireNotAFrame(const std::string & out, const std::vector<std::string> & frames)
{
  if (std::error_code ignored;
      frames.size() > 1 && std::filesystem::exists(out, ignored) && io::DifferInDigitsAlone(out, frames.back()))
  {
    throw UsageError("OUT would be " + out + ", which looks like one of the frames; name the output after them");
  }
}

HologramOptics::Range
SpanOf(const Arguments & arguments)
{
  const char * const name = arguments.Has("stack") ? "stack" : "distance";
  const auto &       distances = arguments.Numbers(arguments.Has("autofocus") ? "autofocus" : name);
  return { std::min(distances.front(), distances.back()), std::max(distances.front(), distances.back()) };
}

/** The field of off-axis or phase-shifted frames, in the sensor's plane. */
void
WriteWithoutPropagation(Invocation & invocation, HologramInput & input)
{
  const Arguments & arguments = invocation.GetArguments();
  for (const char * name : { "twin-removal",
                             "source-distance",
                             "aperture",
                             "constant-phase",
                             "band-limit",
                             "output-pitch",
                             "output-size",
                             "output-centre" })
  {
    if (arguments.Has(name))
    {
      throw UsageError(Text("--", name, " needs a --distance, which may be 0"));
    }
  }
  HologramOutput output(
    invocation, ShapeOf(arguments, input), FlatteningOrder(arguments, input.IsOffAxisFrame(), false));
  invocation.ForEachFrame(input.Count(), [&](std::size_t index) { output.Add(*input.Get(index).complex); });
  output.Finish();
  invocation.GetReport().Set("distance_mm", 0.0);
}

void
WriteReconstruction(Invocation & invocation, HologramInput & input)
{
  const Arguments & arguments = invocation.GetArguments();
  const auto        span = SpanOf(arguments);
  HologramOptics    optics(invocation, input.Frames().Grid(), input.IsRaw(), span);
  HologramOutput    output(
    invocation,
    ShapeOf(arguments, input),
    FlatteningOrder(arguments, input.IsOffAxisFrame(), optics.method == HologramOptics::Method::Direct));

  std::unique_ptr<HologramReconstruction> reconstruction;
  std::vector<double>                     distances;
  invocation.ForEachFrame(input.Count(), [&](std::size_t index) {
    const io::LoadedImage hologram = input.Get(index);
    optics.bandwidth = input.Bandwidth();
    if (!reconstruction)
    {
      reconstruction = HologramReconstruction::Create(invocation, optics, output, hologram, input.Count());
    }
    const auto focus =
      arguments.Has("autofocus") ? optics.FindFocus(hologram, span) : HologramOptics::Focus{ span[0], {} };
    if (!focus.warning.empty())
    {
      invocation.Warn(input.Count() > 1 ? Text("frame ", index, ": ", focus.warning) : focus.warning);
    }
    distances.push_back(focus.distance);
    reconstruction->Process(hologram, focus.distance);
  });
  input.Frames().Grid().ReleaseData(); // makes room for the quantity
  reconstruction->Finish();

  Report & report = invocation.GetReport();
  report.Set("method", HologramOptics::NameOf(optics.method));
  report.Set("distance_mm", distances.front());
  if (arguments.Word("method") == "auto")
  {
    invocation.Say("method: " + HologramOptics::NameOf(optics.method));
  }
  if (arguments.Has("autofocus"))
  {
    if (distances.size() > 1)
    {
      report.Set("frames/distance_mm", distances);
    }
    std::for_each(distances.begin(), distances.end(), [&](double distance) {
      invocation.Say(Text("distance: ", distance, " mm"));
    });
  }
}

void
RunHologram(Invocation & invocation)
{
  const Arguments & arguments = invocation.GetArguments();
  HologramOutput::CheckOptions(arguments);
  HologramReconstruction::CheckOptions(arguments);
  const bool propagates = HologramOptics::Propagates(arguments);
  if (!propagates && !HologramInput::MakesField(arguments))
  {
    throw UsageError("--distance is missing; give it, or a range for --autofocus");
  }
  if (arguments.Has("distance") && arguments.Has("autofocus"))
  {
    invocation.Warn("--distance is not used, since --autofocus finds it");
  }
  if (!invocation.IsInBatch())
  {
    RequireNotAFrame(arguments.Word("OUT"), arguments.Texts("IN"));
  }
  HologramInput input(invocation, arguments.Texts("IN"), propagates);
  if (const auto & spacing = input.Frames().Grid().GetSpacing(); input.Frames().hasPitch)
  {
    invocation.GetReport().Set("pitch_mm", std::vector{ spacing[0], spacing[1] });
  }
  propagates ? WriteReconstruction(invocation, input) : WriteWithoutPropagation(invocation, input);
}
} // namespace

Command
HologramCommand()
{
  Parameters parameters{
    Parameter("IN",
              Kind::InputFile,
              "A raw frame, a complex field, or a time series of either. With --phase-shift, several files too.")
      .Values(1, SIZE_MAX, "FILE..."),
    Parameter(
      "OUT", Kind::OutputFile, "A .png gets a picture; .nrrd, .mha, .nii, .fits, .mat, .npy and .tif get the numbers."),
  };
  for (const Parameters & part : { HologramInputParameters(),
                                   HologramOpticsParameters(),
                                   HologramReconstructionParameters(),
                                   HologramOutputParameters() })
  {
    parameters.insert(parameters.end(), part.begin(), part.end());
  }
  return { "hologram",
           "Reconstructs in-line, off-axis and phase-shifted holograms, or refocuses a complex field.",
           parameters,
           RunHologram,
           "IN" };
}
} // namespace itk::optics::cli
