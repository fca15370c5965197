// SPDX-License-Identifier: Apache-2.0
// `itk-optics view` hands its words to this program, so that the others do not load VTK.
#include "Commands/Commands.h"
#include "Commands/Live/LiveInput.h"
#include "Commands/Program.h"
#include "Options/SharedRows.h"
#include "Rendering/HologramPane.h"
#include "Rendering/ImagePane.h"
#include "Rendering/Viewer.h"
#include "Rendering/Window.h"

namespace itk::optics::view
{
namespace
{
/** An unwrapped frame depends on those before it, so such a series is played. */
bool
Plays(const cli::Arguments & arguments)
{
  return cli::IsLive(arguments) || arguments.Is("show", { "raw", "unwrapped", "opd" });
}

std::vector<std::unique_ptr<Pane>>
OpenPanes(cli::Invocation & invocation, bool isVisible)
{
  const cli::Arguments &   arguments = invocation.arguments;
  const bool               isHologram = arguments.Has("wavelength");
  std::vector<std::string> paths = arguments.Texts("IN");
  const bool               areFrames = cli::IsPhaseShifted(arguments) || Plays(arguments);
  if (paths.size() > 2 && !areFrames)
  {
    throw UsageError("unexpected argument '" + paths[2] + "': the viewer shows two files at most");
  }
  if (arguments.Has("thresholds") && arguments.Numbers("thresholds")[0] >= arguments.Numbers("thresholds")[1])
  {
    throw UsageError("--thresholds takes the lower one first");
  }
  const std::string                  style = arguments.Has("show") ? arguments.Word("show") : "grey";
  std::vector<std::unique_ptr<Pane>> panes;
  if (Plays(arguments))
  {
    panes.push_back(std::make_unique<LivePane>(invocation, isVisible));
  }
  else if (isHologram)
  {
    panes.push_back(std::make_unique<HologramPane>(invocation, areFrames ? paths : std::vector{ paths[0] }));
  }
  else
  {
    panes.push_back(std::make_unique<ImagePane>(invocation, paths[0], style, true));
  }
  if (paths.size() == 2 && !areFrames)
  {
    panes.push_back(std::make_unique<ImagePane>(
      invocation, paths[1], arguments.Has("show-second") ? arguments.Word("show-second") : style, !isHologram));
  }
  return panes;
}

void
RunView(cli::Invocation & invocation)
{
  const cli::Arguments & arguments = invocation.arguments;
  if (arguments.Has("screenshot") && !io::SeriesFile::IsPicture(arguments.Word("screenshot")))
  {
    throw UsageError("--screenshot writes a .png, not " + arguments.Word("screenshot"));
  }
  std::optional<Film> film;
  if (arguments.Has("film"))
  {
    invocation.Withdraw("film");
    film.emplace(arguments.Word("film"));
  }
  const bool   isVisible = !arguments.Has("screenshot") && !arguments.Has("benchmark") && !film;
  const auto & sides = arguments.Numbers("window");
  Viewer       viewer(
    OpenPanes(invocation, isVisible), { static_cast<int>(sides[0]), static_cast<int>(sides[1]) }, isVisible);
  viewer.Draw();
  isVisible ? viewer.Interact() : viewer.Play(film);
  if (arguments.Has("benchmark") && !Plays(arguments))
  {
    invocation.findings.Set("frames_per_second",
                            viewer.Benchmark(static_cast<std::size_t>(arguments.Number("benchmark"))));
  }
  viewer.Finish(invocation.findings);
  if (arguments.Has("benchmark"))
  {
    std::cout << invocation.findings.GetNumber("frames_per_second") << " frames a second\n";
  }
  if (film)
  {
    film->Complete();
  }
  if (arguments.Has("screenshot"))
  {
    viewer.Screenshot(invocation.GetImage("screenshot"));
  }
}
} // namespace
} // namespace itk::optics::view

int
main(int argc, char * argv[])
{
  using namespace itk::optics;
  cli::Command command = cli::ViewCommand();
  command.run = view::RunView;
  std::vector<std::string> words(argv, argv + argc);
  const auto               hidesWindow = [](const std::string & word) {
    return word.rfind("--screenshot", 0) == 0 || word.rfind("--benchmark", 0) == 0 || word.rfind("--film", 0) == 0;
  };
  if (std::any_of(words.begin(), words.end(), hidesWindow))
  {
    view::RestartOnVirtualDisplay({ argv + 1, argv + argc });
  }
  words.front() = command.name;
  return cli::RunProgram({ command }, words);
}
