// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsCommands_h
#define itkOpticsCommands_h

#include "Commands/Invocation.h"

namespace itk::optics::cli
{
/** The workflows, convert and the simulations. */
std::vector<Command>
WorkflowCommands();

/** Those among them that answer with numbers, and their simulations. */
std::vector<Command>
MeasurementCommands();

/** camera and mtf. */
std::vector<Command>
CameraCommands();

/** Runs a MeasurementWorkflowBase, and writes its table and, to the file of that option, its picture. */
void
RunMeasurementWith(Invocation & invocation, const std::string & pictureOption);

/** With the usual option. */
void
RunMeasurement(Invocation & invocation);

Command
DoubleStarCommand();

/** What a batch's joint table has before the columns of its items. */
constexpr const char * JointTableStart = "input,";

/** Whether a file starts with the title of one of their tables, which have no other place to say what made them. */
bool
IsOwnTable(const std::string & path);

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
