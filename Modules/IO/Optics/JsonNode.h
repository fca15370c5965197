// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsJsonNode_h
#define itkOpticsJsonNode_h

#include "Core/detail/Error.h"

#include <nlohmann/json.hpp>

/** Our own JSON files. All throws an Error that names the cause but not the file. */
namespace itk::optics::io
{
using Json = nlohmann::ordered_json;

/** A part of the document that knows its own name. */
struct JsonNode
{
  const Json & json;
  std::string  name;

  JsonNode
  operator[](const std::string & key) const
  {
    const std::string member = name.empty() ? key : name + '.' + key;
    if (!Has(key))
    {
      throw Error("it has no " + member);
    }
    return { json[key], member };
  }

  bool
  Has(const std::string & key) const
  {
    return json.contains(key) && !json[key].is_null();
  }

  /** Entry `index` of a list of `count`. */
  JsonNode
  At(std::size_t index, std::size_t count) const
  {
    if (!json.is_array() || json.size() != count)
    {
      throw Error(Text("its ", name, " is not a list of ", count));
    }
    return { json[index], Text(name, '[', index, ']') };
  }

  double
  Number() const
  {
    if (!json.is_number())
    {
      throw Error("its " + name + " is not a number");
    }
    return json.get<double>();
  }

  /** Of any count, if that is zero. */
  std::vector<double>
  Numbers(std::size_t count = 0) const
  {
    if (!json.is_array() || json.empty() || (count > 0 && json.size() != count) ||
        !std::all_of(json.begin(), json.end(), [](const Json & value) { return value.is_number(); }))
    {
      throw Error(Text("its ", name, " is not a list of ", count > 0 ? Text(count, ' ') : "", "numbers"));
    }
    return json.get<std::vector<double>>();
  }
};

/** Of a document that states this format and version. */
Json
ParseDocument(const std::string & text, const char * format, int version);
} // namespace itk::optics::io

#endif
