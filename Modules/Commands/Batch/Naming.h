// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsNaming_h
#define itkOpticsNaming_h

#include "Commands/Arguments.h"
#include "Commands/Batch/Item.h"

#include <filesystem>
#include <functional>

namespace itk::optics::cli
{
/** Where the outputs of a batch go: OUT to DIR/STEM.FORMAT, and any other, given as NAME, to DIR/STEM_NAME. */
class Naming
{
public:
  /** `parameters` are those of a single run, and `arguments` the batch's. */
  Naming(const Parameters & parameters, const Arguments & arguments);

  /** By the names of their parameters. */
  std::map<std::string, std::string>
  OutputsOf(const Item & item) const;

  /** Numbers the items and gives each a stem of its own. Drops those that are outputs of the others from an earlier
   * run, as isResult(file's name) confirms. Throws a UsageError if an output would overwrite an input. */
  void
  Name(std::vector<Item> & items, const std::function<bool(const std::string &)> & isResult) const;

private:
  void
  DropEarlierResults(std::vector<Item> & items, const std::function<bool(const std::string &)> & isResult) const;

  void
  RequireOwnFiles(const std::vector<Item> & items) const;

  std::filesystem::path              m_Folder;
  std::map<std::string, std::string> m_Endings;
  std::vector<std::string>           m_SharedInputs;
  std::string                        m_Report;
};
} // namespace itk::optics::cli

#endif
