// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsFields_h
#define itkOpticsFields_h

#include "Slicer/Modules.h"

namespace itk::optics::slicer
{
/** One entry of a module's form. A parameter has several if it takes a frame of each camera, or a volume or a file. */
struct Field
{
  const cli::Parameter *   parameter{};
  std::string              name;
  std::string              element; ///< of the XML
  std::string              label;
  std::string              description;
  std::string              initial;
  std::vector<std::string> choices;
  bool                     isPositional{};
  bool                     isAdvanced{};

  bool
  IsOutput() const
  {
    return parameter->kind == cli::Parameter::Kind::OutputFile;
  }

  bool
  IsFile() const
  {
    return element == "image" || element == "file" || element == "table";
  }
};

/** They point into the module's command. */
std::vector<Field>
FieldsOf(const Module & module);

/** A command line as Slicer builds it, in the words of the command. */
struct Translation
{
  /** Throws a UsageError. */
  Translation(const std::vector<Field> & fields, const std::vector<std::string> & arguments);

  /** Puts the labels of the fields in the place of the names of Slicer's temporary files. */
  std::string
  InWordsOfForm(std::string message) const;

  std::vector<std::string>           words;
  std::string                        returnFile;
  std::map<std::string, std::string> volumes; ///< the label of each, by its file
};
} // namespace itk::optics::slicer

#endif
