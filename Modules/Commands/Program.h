// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsProgram_h
#define itkOpticsProgram_h

#include "Commands/Invocation.h"

namespace itk::optics::cli
{
/** Runs the command that the words name, or prints help or the one line of an error. Returns the exit status. */
int
RunProgram(const std::vector<Command> & commands, const std::vector<std::string> & words);

/** Does the work of a program: 0, or else 2 for wrong usage and 1 for other failures, with one line on stderr. */
int
ExitStatusOf(const std::function<void()> & work);
} // namespace itk::optics::cli

#endif
