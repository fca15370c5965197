// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsRecord_h
#define itkOpticsRecord_h

#include "IO/Support/ReadLog.h"

#include <nlohmann/json.hpp>

#include <filesystem>
#include <vector>

namespace itk::optics::cli
{
/** The JSON file that says how a batch has made the outputs of one input. One that is missing or torn says nothing.
 * A recipe has a "command", and "files" with the NamesOf each parameter's inputs, the batch's own first. */
class Record
{
public:
  using Json = nlohmann::ordered_json;
  using Paths = std::vector<std::string>;

  /** Within the output folder. */
  static constexpr const char * Folder = ".itk-optics/done";

  /** With the images that are in any folder among them. */
  static Json
  NamesOf(const Paths & inputs, bool takesRaw);

  /** The first input; empty if there is none. */
  static std::string
  SourceOf(const Json & recipe);

  /** Reads that of the main output in `folder`. */
  Record(const std::filesystem::path & folder, const std::filesystem::path & output);

  /** If its folder was elsewhere when it was written: with those inputs that have come along at their new paths. */
  Record
  Moved() const;

  Json
  GetRecipe() const;

  Json
  GetReport() const;

  /** The source with its links followed. */
  std::string
  GetRealSource() const;

  /** The commands of the batches that have led to its outputs, ending with its own. */
  std::vector<std::string>
  Lineage() const;

  /** The names of its outputs, and of those of earlier runs, that are still there or are copies of those. */
  Paths
  Results() const;

  /** Whether just these are its outputs, with the size and the time that they were written with. */
  bool
  HasUnchangedOutputs(const Paths & outputs) const;

  /** The same for the files that were read. */
  bool
  HasUnchangedInputs() const;

  /** Whether the source's path still leads to what was read, or to a copy of that. */
  bool
  HasSameSource() const;

  /** Before the outputs are replaced. Should the run be killed, they are then known as results, and as unfinished. */
  void
  Begin(const Json & recipe, const io::ReadLog::Files & inputs, const Paths & outputs);

  void
  Finish(const Json & report);

  /** Notes where its folder and its source are now, so that the next move counts from here. */
  void
  Settle();

private:
  Json
  StampsOfResults() const;

  bool
  HasMoved() const;

  void
  Write() const;

  std::filesystem::path m_Folder;
  std::filesystem::path m_Path;
  Json                  m_Json = Json::object();
};
} // namespace itk::optics::cli

#endif
