// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsOverwriting_h
#define itkOpticsOverwriting_h

#include "IO/Support/ReadLog.h"
#include "Options/Table.h"

/** The one rule for files that exist: a result says in its header that it is one, and may be replaced. Any other file
 * needs --overwrite, and an input is never replaced. */
namespace itk::optics::cli
{
/** Throws a UsageError if an output would replace an input or another output, or if OUT looks like the last of several
 * inputs, after which the output was forgotten. */
void
RequireOutputsApart(const Table & table, const Arguments & arguments);

/** Throws an Error unless there is no such file, or it is empty or a result, or --overwrite is given. What convert
 * wrote is a result only to convert. */
void
RequireReplaceable(const std::string & path, const std::string & command, const Arguments & arguments);

/** Throws a UsageError if the file is among those that were read, as a header's data file is. A result may have
 * been opened just to be left out. */
void
RequireUnread(const std::string & path, const io::ReadLog::Files & read);
} // namespace itk::optics::cli

#endif
