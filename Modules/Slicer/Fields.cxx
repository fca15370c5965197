// SPDX-License-Identifier: Apache-2.0
#include "Slicer/Fields.h"

#include "IO/Support/NumberText.h"
#include "Options/MeasurementTables.h"

#include <iomanip>

#include "itksys/SystemTools.hxx"

namespace itk::optics::slicer
{
namespace
{
using cli::Kind;
using cli::Parameter;

bool
IsAmong(const Module::Names & names, const std::string & name)
{
  return std::find(names.begin(), names.end(), name) != names.end();
}

std::string
LabelOf(const Module & module, const Parameter & parameter)
{
  static const std::map<std::string, std::string> labels{ { "IN", "Input volume" },
                                                          { "OUT", "Output volume" },
                                                          { "SCENE", "Scene" },
                                                          { "BURST", "Burst" },
                                                          { "autofocus", "Autofocus range" },
                                                          { "backend", "Back end" },
                                                          { "cutoff", "Cut-off (cycles/pixel)" },
                                                          { "d-over-r0", "D/r0" },
                                                          { "cfa", "Colour filter array" },
                                                          { "dark-current", "Dark current (electrons/s)" },
                                                          { "dic", "DIC image" },
                                                          { "fnumber", "F-number" },
                                                          { "focus-window", "Focus window (pixels)" },
                                                          { "fov", "Field of view" },
                                                          { "frames", "Slices are frames" },
                                                          { "frequencies", "Frequencies (cycles/mm)" },
                                                          { "full-well", "Full well (electrons)" },
                                                          { "gain", "Gain (counts/electron)" },
                                                          { "index", "Refractive index" },
                                                          { "increment", "Refraction increment (um^3/pg)" },
                                                          { "min-mass", "Least mass (pg)" },
                                                          { "mean-luminance", "Mean luminance (cd/m^2)" },
                                                          { "mtf roi", "Edge region (pixels)" },
                                                          { "no-psfs", "No PSFs" },
                                                          { "offaxis", "Off-axis" },
                                                          { "output", "Quantity" },
                                                          { "p", "Norm p" },
                                                          { "psf", "PSF" },
                                                          { "psf-orientation", "PSF orientation" },
                                                          { "psf-pitch", "PSF pitch" },
                                                          { "r0", "Fried parameter r0" },
                                                          { "read-noise", "Read noise (electrons)" },
                                                          { "roi", "Focus region (pixels)" },
                                                          { "aperture", "Aperture (pixels)" },
                                                          { "save-psf", "Output PSFs" },
                                                          { "scale", "Pixel scale" },
                                                          { "sideband", "Sideband (bins)" },
                                                          { "sideband-radius", "Sideband radius (cycles/pixel)" },
                                                          { "tile", "Tile (pixels)" },
                                                          { "zernike-noll", "Zernike terms, Noll" },
                                                          { "zernike-osa", "Zernike terms, OSA" } };
  const std::string                               inCommand = module.command.name + ' ' + parameter.name;
  const auto  known = labels.find(labels.count(inCommand) > 0 ? inCommand : parameter.name);
  std::string label = known != labels.end() ? known->second : parameter.name;
  if (known == labels.end())
  {
    std::replace(label.begin(), label.end(), '-', ' ');
    label[0] = static_cast<char>(std::toupper(label[0]));
  }
  return label + (parameter.unit.empty() ? "" : " (" + parameter.unit + ')');
}

/** Slicer gives a box as many decimals as its first value has. */
std::string
WithDecimals(const std::string & number, const Parameter & parameter)
{
  const int decimals = parameter.least > 0 && parameter.least < 1e-3 ? 6 : 4;
  return Text(std::fixed, std::setprecision(decimals), io::ToNumber(number).value_or(0));
}

void
DescribeNumbers(Field & field)
{
  const Parameter & parameter = *field.parameter;
  const bool        isWhole = parameter.kind == Kind::Integer || parameter.kind == Kind::Bytes;
  // Nothing is reconstructed at a distance of zero.
  const bool hasSpareZero = parameter.least > 0 || parameter.name == "distance";
  if (!parameter.choices.empty() || parameter.takesRange || parameter.firstTerm || parameter.takesNan ||
      parameter.takesInfinity || (parameter.mostCount == 1 && field.initial.empty() && !hasSpareZero))
  {
    field.element = "string";
  }
  else
  {
    field.element = Text(isWhole ? "integer" : "double", parameter.mostCount > 1 ? "-vector" : "");
  }
  if (parameter.mostCount > 1)
  {
    field.description += " Write it as " + cli::FormOf(parameter) + '.';
  }
  if (field.element == "integer" || field.element == "double")
  {
    field.description += hasSpareZero && parameter.defaultValue.empty() ? " Zero leaves it unset." : "";
    field.initial = field.initial.empty() ? "0" : field.initial;
    field.initial = isWhole ? field.initial : WithDecimals(field.initial, parameter);
  }
}

void
DescribeChoice(Field & field)
{
  field.element = "string-enumeration";
  // Slicer has no complex volumes.
  std::remove_copy(
    field.parameter->choices.begin(), field.parameter->choices.end(), std::back_inserter(field.choices), "field");
  if (field.initial.empty())
  {
    field.initial = field.parameter->name == "twin-removal" ? "none" : "default";
    field.choices.insert(field.choices.begin(), field.initial);
  }
}

void
AddFiles(const Module & module, Field field, std::vector<Field> & fields)
{
  constexpr std::size_t cameras = 4;
  const Parameter &     parameter = *field.parameter;
  const bool            isAlsoFile = IsAmong(module.alsoAsFile, parameter.name);
  field.element = parameter.isImage && !IsAmong({ cli::PictureOption, "plot" }, parameter.name) ? "image" : "file";
  field.isPositional = parameter.IsPositional() && !isAlsoFile;
  if (parameter.name == "OUT")
  {
    field.description = "The result.";
  }
  if (cli::IsTableParameter(parameter))
  {
    field.element = "table";
    field.name = "out_table";
    field.label = "Output table";
  }
  if (parameter.mostCount == cameras && parameter.isImage)
  {
    for (std::size_t camera = 0; camera < cameras; ++camera)
    {
      fields.push_back(field);
      fields.back().name += Text(camera);
      fields.back().label += Text(", camera ", camera);
    }
    return;
  }
  fields.push_back(field);
  if (isAlsoFile)
  {
    fields.back().description = "A volume, in place of the file below.";
    field.element = "file";
    field.name = field.name.substr(0, field.name.rfind("_volume")) + "_file";
    field.label += " file";
    fields.push_back(field);
  }
}

/** Slicer always sends numbers and choices. Where the command has no default, zero or the first choice stands for none.
 */
bool
IsUnset(const Field & field, const std::string & value)
{
  const bool isNumber = field.element == "integer" || field.element == "double";
  if (value.empty())
  {
    return field.element != "boolean";
  }
  return field.parameter->defaultValue.empty() &&
         (isNumber ? io::ToNumber(value) == 0.0 : !field.choices.empty() && value == field.initial);
}

/** The value of each field that the arguments name. A switch has an empty one. */
std::map<const Field *, std::string>
ValuesOf(const std::vector<Field> & fields, const std::vector<std::string> & arguments, std::string & returnFile)
{
  std::map<const Field *, std::string> values;
  for (auto argument = arguments.begin(); argument != arguments.end(); ++argument)
  {
    const std::string & word = *argument;
    const bool          isFlag = word.rfind("--", 0) == 0;
    const auto          field = std::find_if(fields.begin(), fields.end(), [&](const Field & candidate) {
      return isFlag ? !candidate.isPositional && word == "--" + candidate.name
                    : candidate.isPositional && values.count(&candidate) == 0;
    });
    const bool          isReturnFile = word == "--returnparameterfile";
    if (field == fields.end() && !isReturnFile)
    {
      throw UsageError("unexpected argument '" + word + "'");
    }
    const bool isSwitch = !isReturnFile && field->element == "boolean";
    if (isFlag && !isSwitch && ++argument == arguments.end())
    {
      throw UsageError(word + " needs a value");
    }
    (isReturnFile ? returnFile : values[&*field]) = isSwitch ? "" : *argument;
  }
  return values;
}

std::string
WithUnits(const Field & field, std::string value)
{
  if (field.parameter->kind == Kind::Length && field.element == "double-vector")
  {
    // In a list, a comma is never a decimal one.
    itksys::SystemTools::ReplaceString(value += ',', ",", field.parameter->unit + ',');
    value.pop_back();
  }
  return value + (field.parameter->kind == Kind::Duration && field.element == "double" ? field.parameter->unit : "");
}
} // namespace

std::vector<Field>
FieldsOf(const Module & module)
{
  std::vector<Field> fields;
  for (const Parameter & parameter : module.command.parameters)
  {
    if (IsAmong({ "overwrite", "gamma", "thresholds" }, parameter.name))
    {
      continue; // Slicer names the files, and gets numbers rather than pictures
    }
    Field field;
    field.parameter = &parameter;
    field.name = parameter.IsPositional() ? parameter.name + "_volume" : parameter.name;
    std::transform(field.name.begin(), field.name.end(), field.name.begin(), [](unsigned char letter) {
      return letter == '-' ? '_' : std::tolower(letter);
    });
    field.label = LabelOf(module, parameter);
    field.description = parameter.help;
    field.initial =
      module.presets.count(parameter.name) > 0 ? module.presets.at(parameter.name) : parameter.defaultValue;
    field.isAdvanced = !parameter.IsPositional() && !IsAmong(module.basic, parameter.name);
    switch (parameter.kind)
    {
      case Kind::InputFile:
      case Kind::OutputFile:
        AddFiles(module, field, fields);
        continue;
      case Kind::Switch:
        field.element = "boolean";
        field.initial = "false";
        break;
      case Kind::Choice:
        DescribeChoice(field);
        break;
      default:
        DescribeNumbers(field);
    }
    fields.push_back(field);
  }
  return fields;
}

Translation::Translation(const std::vector<Field> & fields, const std::vector<std::string> & arguments)
{
  const auto               values = ValuesOf(fields, arguments, returnFile);
  std::vector<std::string> options;
  const Field *            last = nullptr;
  for (const Field & field : fields)
  {
    const auto given = values.find(&field);
    if (given == values.end() || IsUnset(field, given->second))
    {
      continue;
    }
    const bool continues = last && last->parameter == field.parameter;
    if (continues && last->element != field.element)
    {
      throw UsageError("give '" + last->label + "' or '" + field.label + "', not both");
    }
    if (field.element == "image")
    {
      volumes.emplace(given->second, field.label);
    }
    if (field.parameter->IsPositional())
    {
      words.push_back(given->second);
    }
    else
    {
      const std::string flag = field.parameter->Label() + (field.element == "boolean" ? "" : "=");
      options.push_back((continues ? "" : flag) + WithUnits(field, given->second));
    }
    last = &field;
  }
  // Or the next positional argument would be taken for it.
  const auto isPositional = [](const Field & field) {
    return field.parameter->IsPositional() && field.element != "file";
  };
  if (static_cast<std::size_t>(std::count_if(fields.begin(), fields.end(), isPositional)) != words.size())
  {
    throw UsageError("the input or the output volume is missing");
  }
  words.insert(words.end(), options.begin(), options.end());
}

std::string
Translation::InWordsOfForm(std::string message) const
{
  for (const auto & [path, label] : volumes)
  {
    itksys::SystemTools::ReplaceString(message, path, '\'' + label + '\'');
  }
  return message;
}
} // namespace itk::optics::slicer
