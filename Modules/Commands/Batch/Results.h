// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsResults_h
#define itkOpticsResults_h

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace itk::optics::cli
{
/** Tells the files that batches have made, in any folder, from inputs. It reads a folder's records once. */
class Results
{
public:
  /** `endings` are those of this batch's outputs, by the names of their parameters. */
  Results(std::string command, std::map<std::string, std::string> endings);

  /** Whether a batch of this command has put the file where it is. */
  bool
  IsOwn(const std::string & path) const;

  /** Whether it is such a file, or what other commands have made of one. */
  bool
  StemsFromOwn(const std::string & path) const;

  /** The input that a batch has made the file from; empty if none is known. */
  std::string
  SourceOf(const std::string & path) const;

private:
  /** Both are empty where a record is torn, which then tells only of its main output. */
  struct Origin
  {
    std::vector<std::string> lineage;
    std::string              source;
  };
  using Origins = std::map<std::string, Origin>; ///< by the files' names

  static Origins
  OriginsIn(const std::filesystem::path & folder);

  /** Null if no batch has made the file. */
  const Origin *
  OriginOf(const std::string & path) const;

  std::string                        m_Command;
  std::map<std::string, std::string> m_Endings;

  mutable std::map<std::filesystem::path, Origins> m_Folders;
};
} // namespace itk::optics::cli

#endif
