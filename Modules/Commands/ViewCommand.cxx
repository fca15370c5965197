// SPDX-License-Identifier: Apache-2.0
#include "Commands/Commands.h"
#include "Commands/Live/LiveInput.h"
#include "Options/SharedRows.h"
#include "itkHologramWorkflow.h"

namespace itk::optics::cli
{
Command
ViewCommand()
{
  const std::vector<std::string> styles{ "grey", "colour", "phase", "surface" };

  Parameters parameters{
    Parameter("IN",
              Kind::InputFile,
              "An image, a field or a stack, and one more to show beside it; or camera: or camera:NAME. With "
              "--wavelength the first is a hologram, and is reconstructed with every change.")
      .Values(1, SIZE_MAX, "FILE..."),
    Parameter(
      "show",
      Kind::Choice,
      "How to show it; phase is the colour map of a field's phase, or of a real one. The last three are for frames, "
      "which they play. Default: grey, or for off-axis frames that are played the last that can be had.")
      .OneOf({ "grey", "colour", "phase", "surface", "raw", "unwrapped", "opd" }),
    Parameter("show-second", Kind::Choice, "How to show the second file. Default: as the first.")
      .OneOf(styles)
      .UsedIf(
        { "applies only to a second file", [](const Mode & mode) { return mode.arguments.Texts("IN").size() == 2; } }),
    Parameter("slice",
              Kind::Integer,
              "The slice or frame to start at, from 0. Default: the middle slice, or the first hologram.")
      .Within(0, 1e9),
    Parameter(
      "screenshot", Kind::OutputFile, "Writes what the window would show to a .png, and ends. It needs no display."),
    Parameter("film",
              Kind::OutputFile,
              "Writes an .mp4, .mkv or .avi of all slices or frames, or of one hologram's focus, and ends. It needs no "
              "display.")
      .NotAnImage(),
    Parameter("window", Kind::Integer, "The window's size in pixels.")
      .Values(2, 2, "W,H")
      .Within(320, 8192)
      .Default("1100,860"),
    Parameter(
      "benchmark",
      Kind::Integer,
      "Draws this many frames without a window, each a camera's or at a new distance or slice, and prints the rate.")
      .Within(1, 1e7),
  };
  const Condition isLive{ "applies only to a hologram, which needs --wavelength", [](const Mode & mode) {
                           return mode.arguments.Has("wavelength") || IsLive(mode.arguments) ||
                                  mode.arguments.Is("show", { "unwrapped" });
                         } };
  Parameters       ofHologram = HologramViewParameters();
  const Parameters unwrapping = UnwrappingParameters(isLive);
  std::copy_if(unwrapping.begin(), unwrapping.end(), std::back_inserter(ofHologram), [](const Parameter & parameter) {
    return parameter.name == "fit-background" || parameter.name == "background-mask";
  });
  for (Parameter & parameter : ofHologram)
  {
    // The keys can change the mode, so only these conditions hold.
    const std::set<std::string> ofAnyImage{ "pitch", "magnification", "wavelength", "gamma", "thresholds" };
    const std::set<std::string> ofOptics{
      "index", "method", "object", "padding", "pad-with", "band-limit", "keep-mean"
    };
    parameter.uses = parameter.needs = {};
    if (ofOptics.count(parameter.name) > 0)
    {
      parameter.UsedIf(isLive);
    }
    else if (ofAnyImage.count(parameter.name) == 0)
    {
      parameter.Needs({ "is for a hologram, which is reconstructed live: --wavelength is missing", isLive.holds });
    }
    parameters.push_back(parameter);
  }
  return { { "view",
             "Shows a camera or a hologram, reconstructed live, or results; h lists the keys.",
             parameters,
             HologramWorkflow::New },
           nullptr,
           false,
           nullptr,
           true };
}
} // namespace itk::optics::cli
