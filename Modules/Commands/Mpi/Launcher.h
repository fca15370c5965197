// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsLauncher_h
#define itkOpticsLauncher_h

#include "Commands/Mpi/Messenger.h"

/** How this process was started. */
namespace itk::optics::cli
{
/** The number of ranks that mpirun or srun has started; 1 without them, or with ITKOPTICS_MPI=0. */
int
LaunchedRanks();

/** Whether every rank is sure to be this program, or ITKOPTICS_MPI=1 says so. It is not where the ranks are scripts or
 * programs that call it as they please, since starting MPI would then wait for ever. `words` are its arguments. */
bool
IsWholeRank(const std::vector<std::string> & words);

/** Why the program cannot use MPI, or nothing. */
std::string
WhyNoMpi();

/** Starts MPI. Throws an Error that says why it cannot. */
std::unique_ptr<Messenger>
OpenMessenger();
} // namespace itk::optics::cli

#endif
