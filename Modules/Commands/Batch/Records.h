// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsRecords_h
#define itkOpticsRecords_h

#include "Commands/Invocation.h"
#include "Commands/Report.h"
#include "Core/detail/System.h"

#include <set>

namespace itk::optics::cli
{
/** What batches have finished in an output folder: a JSON file for each input, so that any number of ranks and of
 * batches can keep them at once. One that is missing or torn says nothing. Safe to call from any thread.
 *
 * A record has the command with its settings and the names of its files (the "recipe"), and the size and the time of
 * each file that was read or written. */
class Records
{
public:
  /** Within the output folder: where outputs lie until they are whole. */
  static constexpr const char * PendingFolder = ".itk-optics/pending";

  /** The names of the files in a folder that its records give as outputs of that command. */
  static std::set<std::string>
  OutputsIn(const std::filesystem::path & folder, const std::string & command);

  /** Makes the folders, and removes what killed runs have left unfinished. `command` must outlive it. */
  Records(const Command & command, const std::string & folder);
  Records(const Records &) = delete;
  Records &
  operator=(const Records &) = delete;
  ~Records();

  /** All that a run's outputs depend on, but for what is in its files. */
  Json
  RecipeOf(const Arguments & run) const;

  /** Whether the outputs were made by this recipe, and neither they nor any file that was read has changed since. */
  bool
  IsFinished(const Arguments & run, const Json & recipe) const;

  /** Whether the record of `output` lists that file, at its size. */
  bool
  HasMade(const std::string & output, const std::filesystem::path & file) const;

  /** The input that the run's output was made from, if it is there and that was another than the run's. */
  std::string
  OtherSourceOf(const Arguments & run) const;

  /** Records a run whose outputs have their names. */
  void
  Add(const Invocation & invocation, const Json & recipe, const io::ReadLog::Files & inputs) const;

  /** The report of the run that made `output`; null if there is none. */
  Json
  ReportOn(const std::string & output) const;

private:
  std::filesystem::path
  PathOf(const std::filesystem::path & output) const;

  /** By the files' names. */
  Json
  StampsOfOutputs(const Arguments & run) const;

  void
  Sweep() const;

  const Command &         m_Command;
  std::filesystem::path   m_Folder;
  std::optional<os::File> m_Lock; ///< shared by all that write into the folder
};
} // namespace itk::optics::cli

#endif
