// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsOverwriting_h
#define itkOpticsOverwriting_h

#include "Options/Table.h"

namespace itk::optics::cli
{
/** Whether a command line says that its input is phase-shifted frames. */
inline bool
IsPhaseShifted(const Arguments & arguments)
{
  return arguments.Has("phase-shift") || arguments.Has("steps") || arguments.Has("set-size");
}

/** Throws a UsageError if an output would overwrite an input or another output, or if OUT looks like the last of
 * several inputs, after which the output was forgotten. */
void
RequireOutputsApart(const Table & table, const Arguments & arguments);
} // namespace itk::optics::cli

#endif
