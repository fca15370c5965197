// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsNaming_h
#define itkOpticsNaming_h

#include "Commands/Batch/Item.h"
#include "Commands/Invocation.h"

#include <filesystem>
#include <set>

namespace itk::optics::cli
{
/** Where the outputs of a batch go: OUT to DIR/STEM.FORMAT, and any other, given as NAME, to DIR/STEM_NAME. */
class Naming
{
public:
  /** `arguments` are the batch's. */
  Naming(const Command & command, const Arguments & arguments);

  /** By the names of their parameters. */
  std::map<std::string, std::string>
  OutputsOf(const Item & item) const;

  bool
  IsOutputFolder(const std::string & path) const;

  /** Whether a batch of this command has put the file where it is. */
  bool
  IsOwnResult(const std::string & path) const;

  /** Whether a batch of any command has, in a folder that has results of this one. */
  bool
  IsAmongOwnResults(const std::string & path) const;

  /** Whether an option names this file or folder for all items, as --dark does, or a list or a folder that has it. */
  bool
  IsSharedInput(const std::string & path) const;

  /** Numbers the items and gives each a stem of its own. Drops this command's results in the output folder, unless
   * there is nothing else. Throws a UsageError if an output would overwrite an input. */
  void
  Name(std::vector<Item> & items) const;

private:
  /** What batches have put into one folder. */
  struct Results
  {
    std::map<std::string, std::string> makers;
    bool                               hasOwn{};
  };

  const Results &
  ResultsBeside(const std::string & path) const;

  /** The command whose batch has put the file where it is, if any has. Empty if that is no longer known. */
  std::optional<std::string>
  MakerOf(const std::string & path) const;

  void
  DropEarlierResults(std::vector<Item> & items) const;

  void
  RequireOwnFiles(const std::vector<Item> & items) const;

  std::string                        m_Command;
  std::filesystem::path              m_Folder;
  std::map<std::string, std::string> m_Endings;
  std::set<std::string>              m_SharedInputs; ///< resolved
  std::string                        m_Report;

  mutable std::map<std::filesystem::path, Results> m_Results; ///< of the folders asked about
};
} // namespace itk::optics::cli

#endif
