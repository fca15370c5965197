// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsModules_h
#define itkOpticsModules_h

#include "Commands/Invocation.h"

namespace itk::optics::slicer
{
/** A finding of a command's report that its module returns. */
struct Result
{
  const char * key; ///< with slashes between the levels of the report
  const char * name;
  const char * element;
  const char * label;
};

/** A command as a module of 3D Slicer: all that its table of parameters does not say. */
struct Module
{
  using Names = std::vector<std::string>;

  std::string  name;
  std::string  title;
  cli::Command command;
  Names        basic;      ///< shown at once; the others are advanced
  Names        alsoAsFile; ///< images in formats that Slicer may not load
  /** What a field starts with, where the command line has no default. */
  std::map<std::string, std::string> presets;
  std::vector<Result>                results;
  std::string                        pitchOf{}; ///< the image whose spacing the command would take for the pitch
};

std::vector<Module>
AllModules();
} // namespace itk::optics::slicer

#endif
