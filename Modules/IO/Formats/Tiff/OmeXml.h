// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsOmeXml_h
#define itkOpticsOmeXml_h

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace itk::optics::io
{
/** The parts of OME's XML that say where the pixels are. */
struct OmeXml
{
  using Attributes = std::map<std::string, std::string>;

  /** A run of planes: TiffData, and the UUID element within it. */
  struct Run
  {
    Attributes  attributes;
    std::string uuid;
    std::string fileName;
  };

  struct Image
  {
    Attributes       pixels;
    std::vector<Run> runs;
  };

  std::string        uuid;
  std::string        metadataFile; ///< that has the description instead
  std::vector<Image> images;

  /** Nothing if the text is not well formed. No entity is fetched. */
  static std::optional<OmeXml>
  Parse(const std::string & text);
};
} // namespace itk::optics::io

#endif
