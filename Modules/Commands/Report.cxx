// SPDX-License-Identifier: Apache-2.0
#include "Commands/Report.h"

#include "itkOpticsConfigure.h"

#include <nlohmann/json.hpp>

namespace itk::optics::cli
{
namespace
{
using Kind = Parameter::Kind;
} // namespace

struct Report::Document
{
  nlohmann::ordered_json json = nlohmann::ordered_json::object();
};

Report::Report(const std::string & command, const Parameters & parameters, const Arguments & arguments)
  : m_Document(std::make_unique<Document>())
{
  Set("command", command);
  Set("version", std::string(ITK_OPTICS_VERSION));
  for (const Parameter & parameter : parameters)
  {
    const std::map<Kind, std::string> suffixes{ { Kind::Length, "_mm" },
                                                { Kind::Angle, "_arcsec" },
                                                { Kind::Degrees, "_deg" } };
    std::string key = parameter.name + (suffixes.count(parameter.kind) > 0 ? suffixes.at(parameter.kind) : "");
    std::transform(key.begin(), key.end(), key.begin(), [](unsigned char letter) {
      return letter == '-' ? '_' : std::tolower(letter);
    });
    if (parameter.kind == Kind::Switch)
    {
      Set("parameters/" + key, arguments.Has(parameter.name));
    }
    else if (arguments.Has(parameter.name))
    {
      const auto &           numbers = arguments.Numbers(parameter.name);
      nlohmann::ordered_json values = numbers;
      if (numbers.empty())
      {
        values = arguments.Texts(parameter.name);
      }
      else if (parameter.kind == Kind::Integer || parameter.kind == Kind::Bytes)
      {
        values = std::vector<std::int64_t>(numbers.begin(), numbers.end());
      }
      // A word in place of numbers is one value, and so is the usual single input of `hologram`.
      const bool isWord =
        numbers.empty() && values.size() == 1 && (!parameter.choices.empty() || parameter.name == "IN");
      m_Document->json["parameters"][key] = parameter.mostCount == 1 || isWord ? values[0] : values;
    }
  }
}

Report::~Report() = default;

void
Report::Set(const std::string & key, const Value & value)
{
  nlohmann::ordered_json * entry = &m_Document->json;
  std::istringstream       names(key);
  for (std::string name; std::getline(names, name, '/');)
  {
    entry = &(*entry)[name];
  }
  std::visit([&](const auto & held) { *entry = held; }, value);
}

std::string
Report::TextOf(const std::string & key) const
{
  std::string text;
  // A single value is iterated as a list of one, and null as an empty list.
  for (const auto & value : m_Document->json.value(key, nlohmann::ordered_json()))
  {
    const char * separator = value.is_string() ? "; " : ",";
    text += (text.empty() ? "" : separator) + (value.is_string() ? value.get<std::string>() : value.dump());
  }
  return text;
}

std::string
Report::ToJson() const
{
  // A file name need not be UTF-8, which JSON must be.
  return m_Document->json.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + '\n';
}
} // namespace itk::optics::cli
