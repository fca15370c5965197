// SPDX-License-Identifier: Apache-2.0
#include "IO/Optics/JsonNode.h"

namespace itk::optics::io
{
Json
ParseDocument(const std::string & text, const char * format, int version)
{
  Json document;
  try
  {
    document = Json::parse(text, [](int depth, Json::parse_event_t, const Json &) {
      return depth < 32 ? true : throw Error("it is nested too deeply");
    });
  }
  catch (const Json::exception & error)
  {
    const std::string cause = error.what();
    throw Error("it is not valid JSON:" +
                cause.substr(cause.find(']') + 1, std::min<std::size_t>(cause.find(';') - cause.find(']') - 1, 160)));
  }
  const JsonNode root{ document, "" };
  if (!root.Has("format") || root["format"].json != format)
  {
    throw Error(Text("it is JSON, but its format is not \"", format, '"'));
  }
  if (const double own = root["version"].Number(); own != version)
  {
    throw Error(Text("it is of version ", own, ", and this release reads version ", version));
  }
  return document;
}
} // namespace itk::optics::io
