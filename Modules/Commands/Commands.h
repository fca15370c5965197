// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsCommands_h
#define itkOpticsCommands_h

#include "Commands/Invocation.h"

namespace itk::optics::cli
{
/** The five workflows, convert and the simulations. */
std::vector<Command>
WorkflowCommands();

/** Its table alone: Modules/Rendering runs it. */
Command
ViewCommand();

Command
LensCommand();

Command
CompareCommand();

Command
InfoCommand();
} // namespace itk::optics::cli

#endif
