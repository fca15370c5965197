// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsInterruption_h
#define itkOpticsInterruption_h

namespace itk::optics::cli
{
/** Has Ctrl-C, SIGTERM and SIGHUP remove the unfinished outputs before they end the program. A signal that the
 * program was told to ignore, as by nohup, stays ignored. */
void
CleanUpOnInterruption();

/** From now on the first such signal only asks the program to finish what it has. The second ends it. */
void
FinishOnInterruption();

bool
IsInterrupted();

/** Ends the program by that first signal, if there was one. */
void
HonourInterruption();
} // namespace itk::optics::cli

#endif
