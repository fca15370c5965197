// SPDX-License-Identifier: Apache-2.0
#include "Commands/Commands.h"
#include "Commands/Program.h"

int
main(int argc, char * argv[])
{
  using namespace itk::optics::cli;
  const std::vector<Command> commands{ HologramCommand(),
                                       QuadratureCommand(),
                                       UnwrapCommand(),
                                       CameraCommand(),
                                       LensCommand(),
                                       SpeckleCommand(),
                                       SimulateHologramCommand(),
                                       SimulateQuadratureCommand(),
                                       SimulateSceneCommand(),
                                       SimulateBurstCommand(),
                                       ViewCommand(),
                                       CompareCommand(),
                                       ConvertCommand(),
                                       InfoCommand() };
  return RunProgram(commands, { argv + 1, argv + argc });
}
