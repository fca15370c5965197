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

  /** Empty if the command has none. */
  const std::string &
  JointTable() const
  {
    return m_JointTable;
  }

  bool
  IsOutputFolder(const std::string & path) const;

  /** Whether this command has made the file: its header says so, or a record in the output folder. */
  bool
  IsOwnResult(const std::string & path) const;

  /** Whether an option names this file or folder for all items, as --dark does, or a list or a folder that has it. */
  bool
  IsSharedInput(const std::string & path) const;

  /** Numbers the items and gives each a stem of its own. Drops this command's results in the output folder; if
   * there is nothing else, only those in the format of this batch. Throws a UsageError if an output would overwrite an
   * input. */
  void
  Name(std::vector<Item> & items) const;

private:
  void
  DropEarlierResults(std::vector<Item> & items) const;

  void
  RequireOwnFiles(const std::vector<Item> & items) const;

  std::filesystem::path              m_Folder;
  std::map<std::string, std::string> m_Endings;
  std::set<std::string>              m_SharedInputs; ///< resolved
  std::string                        m_Report;
  std::string                        m_Command;
  std::string                        m_JointTable;

  mutable std::optional<std::set<std::string>>
    m_Recorded; ///< the results in the output folder, once they are asked for
};
} // namespace itk::optics::cli

#endif
