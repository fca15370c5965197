// SPDX-License-Identifier: Apache-2.0
#include "IO/Formats/Tiff/OmeXml.h"

#include <expat.h>

#include <algorithm>
#include <climits>
#include <memory>

namespace itk::optics::io
{
namespace
{
class OmeParser
{
public:
  explicit OmeParser(const char * encoding)
    : m_Parser(XML_ParserCreate(encoding), XML_ParserFree)
  {
    if (!m_Parser)
    {
      throw std::bad_alloc();
    }
    XML_SetUserData(m_Parser.get(), this);
    XML_SetElementHandler(
      m_Parser.get(),
      [](void * self, const char * name, const char ** attributes) {
        static_cast<OmeParser *>(self)->Start(name, attributes);
      },
      [](void * self, const char *) { static_cast<OmeParser *>(self)->m_Open.pop_back(); });
    XML_SetCharacterDataHandler(m_Parser.get(), [](void * self, const char * text, int length) {
      static_cast<OmeParser *>(self)->Take({ text, static_cast<std::size_t>(length) });
    });
  }

  std::optional<OmeXml>
  Parse(std::string_view text)
  {
    const bool isWell = text.size() < INT_MAX &&
                        XML_Parse(m_Parser.get(), text.data(), static_cast<int>(text.size()), 1) == XML_STATUS_OK;
    return isWell ? std::optional(std::move(m_Result)) : std::nullopt;
  }

private:
  /** Whether these are the open elements. */
  bool
  IsAt(std::initializer_list<std::string_view> path) const
  {
    return std::equal(m_Open.begin(), m_Open.end(), path.begin(), path.end());
  }

  void
  Start(std::string_view name, const char ** pairs)
  {
    m_Open.emplace_back(name.substr(name.rfind(':') + 1));
    OmeXml::Attributes attributes;
    for (; *pairs; pairs += 2)
    {
      attributes[pairs[0]] = pairs[1];
    }
    if (IsAt({ "OME" }))
    {
      m_Result.uuid = attributes["UUID"];
    }
    else if (IsAt({ "OME", "BinaryOnly" }))
    {
      m_Result.metadataFile = attributes["MetadataFile"];
    }
    else if (IsAt({ "OME", "Image", "Pixels" }))
    {
      m_Result.images.push_back({ attributes, {} });
    }
    else if (IsAt({ "OME", "Image", "Pixels", "TiffData" }))
    {
      m_Result.images.back().runs.push_back({ attributes, {}, {} });
    }
    else if (IsAt({ "OME", "Image", "Pixels", "TiffData", "UUID" }))
    {
      m_Result.images.back().runs.back().fileName = attributes["FileName"];
    }
  }

  void
  Take(std::string_view text)
  {
    if (IsAt({ "OME", "Image", "Pixels", "TiffData", "UUID" }))
    {
      std::copy_if(text.begin(), text.end(), std::back_inserter(m_Result.images.back().runs.back().uuid), [](char c) {
        return c > ' ';
      });
    }
  }

  std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> m_Parser;
  std::vector<std::string>                                m_Open;
  OmeXml                                                  m_Result;
};
} // namespace

std::optional<OmeXml>
OmeXml::Parse(const std::string & text)
{
  const std::string_view markup = std::string_view(text).substr(std::min(text.find('<'), text.size()));
  auto                   parsed = OmeParser(nullptr).Parse(markup);
  // Some programs write Latin-1, whatever they declare.
  return parsed ? parsed : OmeParser("ISO-8859-1").Parse(markup);
}
} // namespace itk::optics::io
