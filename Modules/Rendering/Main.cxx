// SPDX-License-Identifier: Apache-2.0
// `itk-optics view` hands its words to this program, so that the others do not load VTK.
#include "Commands/Commands.h"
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
std::vector<std::unique_ptr<Pane>>
OpenPanes(cli::Invocation & invocation)
{
  const cli::Arguments &   arguments = invocation.arguments;
  const bool               isLive = arguments.Has("wavelength");
  std::vector<std::string> paths = arguments.Texts("IN");
  const bool               areFrames = cli::IsPhaseShifted(arguments);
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
  if (isLive)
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
      invocation, paths[1], arguments.Has("show-second") ? arguments.Word("show-second") : style, !isLive));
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
  const bool   isVisible = !arguments.Has("screenshot") && !arguments.Has("benchmark");
  const auto & sides = arguments.Numbers("window");
  Viewer       viewer(OpenPanes(invocation),
                      { static_cast<int>(sides[0]), static_cast<int>(sides[1]) },
                      isVisible,
                      std::filesystem::path(arguments.Word("IN")).stem());
  viewer.Draw();
  if (isVisible)
  {
    viewer.Interact();
  }
  if (arguments.Has("benchmark"))
  {
    const double rate = viewer.Benchmark(static_cast<std::size_t>(arguments.Number("benchmark")));
    invocation.findings.Set("frames_per_second", rate);
    std::cout << rate << " frames a second\n";
  }
  if (arguments.Has("screenshot"))
  {
    viewer.Screenshot(invocation.GetImage("screenshot"));
  }
  viewer.Describe(invocation.findings);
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
    return word.rfind("--screenshot", 0) == 0 || word.rfind("--benchmark", 0) == 0;
  };
  if (std::any_of(words.begin(), words.end(), hidesWindow))
  {
    view::RestartOnVirtualDisplay({ argv, argv + argc });
  }
  words.front() = command.name;
  return cli::RunProgram({ command }, words);
}
