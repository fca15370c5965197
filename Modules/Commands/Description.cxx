// SPDX-License-Identifier: Apache-2.0
#include "Commands/Description.h"

#include "Commands/Batch/Batch.h"
#include "itkOpticsConfigure.h"

#include <nlohmann/json.hpp>

namespace itk::optics::cli
{
namespace
{
const char *
NameOfKind(Kind kind)
{
  switch (kind)
  {
    case Kind::InputFile:
      return "input_file";
    case Kind::OutputFile:
      return "output_file";
    case Kind::OutputFolder:
      return "output_folder";
    case Kind::Switch:
      return "switch";
    case Kind::Choice:
      return "choice";
    case Kind::Integer:
      return "integer";
    case Kind::Number:
      return "number";
    case Kind::Length:
      return "length";
    case Kind::Bytes:
      return "bytes";
    case Kind::Angle:
    case Kind::Degrees:
      return "angle";
    case Kind::Duration:
      return "duration";
    case Kind::Name:
      return "name";
    case Kind::Sweep:
      break;
  }
  return "sweep";
}

nlohmann::ordered_json
RowsOf(const Parameters & parameters)
{
  auto rows = nlohmann::ordered_json::array();
  for (const Parameter & parameter : parameters)
  {
    const bool isFile = parameter.kind == Kind::InputFile || parameter.kind == Kind::OutputFile;
    rows.push_back({ { "name", parameter.name },
                     { "kind", NameOfKind(parameter.kind) },
                     { "help", parameter.help },
                     { "form", FormOf(parameter) },
                     { "unit", parameter.unit },
                     { "choices", parameter.choices },
                     { "default", parameter.defaultValue },
                     { "required", parameter.required },
                     { "positional", parameter.IsPositional() },
                     { "image", isFile && parameter.isImage },
                     { "least_count", parameter.leastCount },
                     { "most_count", parameter.mostCount } });
    if (parameter.mostCount == SIZE_MAX)
    {
      rows.back()["most_count"] = nullptr;
    }
  }
  return rows;
}
} // namespace

std::string
DescriptionOf(const std::vector<Command> & commands)
{
  nlohmann::ordered_json description{ { "format", 1 }, { "version", ITK_OPTICS_VERSION } };
  for (const Command & command : commands)
  {
    description["commands"].push_back(
      { { "name", command.name },
        { "summary", command.summary },
        { "workflow", static_cast<bool>(command.create) },
        { "input", command.input },
        { "parameters", RowsOf(command.parameters) },
        { "batch_parameters", RowsOf(command.input.empty() ? Parameters() : BatchParameters(command)) } });
  }
  return description.dump(1);
}
} // namespace itk::optics::cli
