// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsLedger_h
#define itkOpticsLedger_h

#include "Commands/Invocation.h"

namespace itk::optics::cli
{
/** What batches have finished in an output folder: a Record for each input, so that any number of ranks and of batches
 * can keep it at once. Safe to call from any thread. */
class Ledger
{
public:
  /** Within the output folder: where outputs lie until they are whole. */
  static constexpr const char * PendingFolder = ".itk-optics/pending";

  /** Makes the folders, and removes what killed runs have left unfinished. `command` must outlive it. */
  Ledger(const Command & command, const std::string & folder);
  Ledger(const Ledger &) = delete;
  Ledger &
  operator=(const Ledger &) = delete;
  ~Ledger();

  /** All that a run's outputs depend on, but for what is in its files. */
  std::string
  RecipeOf(const Arguments & run) const;

  /** Whether the outputs were made by this recipe, and neither they nor any file that was read has changed since.
   * If so, a record that has been moved is brought up to date. */
  bool
  IsFinished(const Arguments & run, const std::string & recipe) const;

  /** The input that the run's output was made from, if it is there and that was another than the recipe's. */
  std::string
  OtherSourceOf(const Arguments & run, const std::string & recipe) const;

  /** Gives the outputs their names, and records them. */
  void
  Commit(Invocation & invocation, const std::string & recipe, const io::ReadLog::Files & inputs) const;

  /** The report of the run that made `output` as one line of JSON; null if there is none. */
  std::string
  ReportOn(const std::string & output) const;

private:
  void
  Sweep() const;

  const Command &       m_Command;
  std::filesystem::path m_Folder;
  int                   m_Lock{ -1 }; ///< shared by all that write into the folder
};
} // namespace itk::optics::cli

#endif
