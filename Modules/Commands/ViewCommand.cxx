// SPDX-License-Identifier: Apache-2.0
#include "Commands/Commands.h"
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
              "An image, a field or a stack, and one more to show beside it. With --wavelength the first is a "
              "hologram, and is reconstructed live.")
      .Values(1, SIZE_MAX, "FILE..."),
    Parameter("show",
              Kind::Choice,
              "How to show it; phase is the colour map of a field's phase, or of a real one. Default: grey.")
      .OneOf(styles),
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
    Parameter("window", Kind::Integer, "The window's size in pixels.")
      .Values(2, 2, "W,H")
      .Within(320, 8192)
      .Default("1100,860"),
    Parameter("benchmark",
              Kind::Integer,
              "Draws this many frames without a window, each at a new distance or slice, and prints the rate.")
      .Within(1, 1e7),
  };
  const Condition isLive{ "applies only to a hologram, which needs --wavelength", With("wavelength").holds };
  for (Parameter & parameter : HologramViewParameters())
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
             "Reconstructs a hologram live in a window, or shows results; h lists the keys.",
             parameters,
             HologramWorkflow::New } };
}
} // namespace itk::optics::cli
