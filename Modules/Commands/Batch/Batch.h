// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsBatch_h
#define itkOpticsBatch_h

#include "Commands/Invocation.h"
#include "Commands/Mpi/Ranks.h"

/** A command on many inputs: --batch and --outdir in place of its input and its output. */
namespace itk::optics::cli
{
bool
AsksForBatch(const Command & command, const std::vector<std::string> & words);

/** The options that a batch adds. */
Parameters
BatchParameters(const Command & command);

/** The end of a command's help; nothing if it takes no batches. */
std::string
BatchHelpFor(const Command & command);

/** Every rank calls it. It prints the failures of single inputs itself, and returns the exit status. */
int
RunBatch(const Command & command, const std::vector<std::string> & words, Ranks & ranks);
} // namespace itk::optics::cli

#endif
