// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsCall_h
#define itkOpticsCall_h

#include "Matlab/Arrays.h"
#include "Options/Table.h"

namespace itk::optics::matlab
{
/** A command's table, as MATLAB has it: without files to write, and with some parameters before the names. */
struct Job
{
  cli::Table table;

  /** What MATLAB calls each, and the table's name for it. */
  std::vector<std::pair<std::string, std::string>> positionals;
};

/** Throws a UsageError for a command that there is not. */
Job
JobOf(const std::string & command);

/** A message in which options have MATLAB's names. */
std::string
InMatlabWords(const std::string & message, const Job & job);

/** The arguments after the command's name, as the command line that says the same. Arrays are provided to `files`. */
cli::Arguments
ParseCall(const Job & job, const std::vector<const mxArray *> & arguments, cli::InputFiles & files);
} // namespace itk::optics::matlab

#endif
