// SPDX-License-Identifier: Apache-2.0
#include "Commands/Commands.h"
#include "Commands/Program.h"

int
main(int argc, char * argv[])
{
  using namespace itk::optics::cli;
  std::vector<Command> commands = WorkflowCommands();
  commands.insert(commands.end(), { ViewCommand(), LensCommand(), CompareCommand(), InfoCommand() });
  return RunProgram(commands, { argv + 1, argv + argc });
}
