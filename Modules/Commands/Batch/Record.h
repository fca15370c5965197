// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsRecord_h
#define itkOpticsRecord_h

#include "IO/ReadLog.h"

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

  /** The names of its outputs, and of those of earlier runs, that are still there or are copies of those. */
  Paths
  Results() const;

  /** Whether it is an output, with the size and the time that it was written with. */
  bool
  HasUnchangedOutput(const std::filesystem::path & output) const;

  /** The same for each, and there are no others. */
  bool
  HasUnchangedOutputs(const Paths & outputs) const;

  /** Whether the files that were read are as they were then, or those whose paths have this `start`. */
  bool
  HasUnchangedInputs(const std::string & start = "") const;

  /** Before the outputs are replaced. Should the run be killed, they are then known as results, and as unfinished. */
  void
  Begin(const Json & recipe, const Paths & outputs);

  void
  Finish(const io::ReadLog::Files & inputs, const Json & report);

private:
  Json
  StampsOfResults() const;

  void
  Write() const;

  std::filesystem::path m_Folder;
  std::filesystem::path m_Path;
  Json                  m_Json = Json::object();
};
} // namespace itk::optics::cli

#endif
