// SPDX-License-Identifier: Apache-2.0
#include "Slicer/Description.h"

#include "Slicer/Fields.h"
#include "itkOpticsConfigure.h"

namespace itk::optics::slicer
{
namespace
{
std::string
Element(int depth, const std::string & name, const std::string & text)
{
  static const std::map<char, std::string> entities{ { '&', "&amp;" }, { '<', "&lt;" }, { '>', "&gt;" } };
  std::string                              escaped;
  for (const char letter : text)
  {
    escaped += entities.count(letter) > 0 ? entities.at(letter) : std::string(1, letter);
  }
  return Text(std::string(2 * static_cast<std::size_t>(depth), ' '), '<', name, '>', escaped, "</", name, ">\n");
}

std::string
AttributesOf(const Field & field)
{
  if (field.element == "image")
  {
    const char * ofOutput = field.name == "labels" || field.name == "save_mask" ? "label" : "scalar";
    return Text(" type=\"", field.IsOutput() ? ofOutput : "any", '"');
  }
  static const std::map<std::string, std::string> endings{ { "out_table", ".csv" },
                                                           { "picture", ".png" },
                                                           { "plot", ".png" },
                                                           { "report", ".json" },
                                                           { "save_transforms", ".tfm" } };
  return endings.count(field.name) > 0 ? Text(" fileExtensions=\"", endings.at(field.name), '"') : "";
}

/** Bounds make a slider, which suits a short range only. */
std::string
ConstraintsOf(const Field & field)
{
  const cli::Parameter & parameter = *field.parameter;
  const bool             isWhole = field.element == "integer";
  if ((!isWhole && field.element != "double") || parameter.defaultValue.empty() ||
      parameter.most - parameter.least > (isWhole ? 2048 : 10))
  {
    return "";
  }
  return "      <constraints>\n" + Element(4, "minimum", Text(parameter.least)) +
         Element(4, "maximum", Text(parameter.most)) + Element(4, "step", isWhole ? "1" : "0.01") +
         "      </constraints>\n";
}

std::string
Entry(const Field & field, int & index)
{
  std::string xml = Text("    <", field.element, AttributesOf(field), ">\n") + Element(3, "name", field.name);
  xml += field.isPositional ? Element(3, "index", Text(index++)) : Element(3, "longflag", field.name);
  xml += Element(3, "label", field.label) + Element(3, "description", field.description);
  xml += field.IsFile() ? Element(3, "channel", field.IsOutput() ? "output" : "input") : "";
  xml += field.initial.empty() ? "" : Element(3, "default", field.initial);
  for (const std::string & choice : field.choices)
  {
    xml += Element(3, "element", choice);
  }
  return xml + ConstraintsOf(field) + Text("    </", field.element, ">\n");
}

std::string
Group(const std::string & label, const std::string & description, const std::string & entries, bool isAdvanced = false)
{
  return Text("  <parameters",
              isAdvanced ? R"( advanced="true")" : "",
              ">\n",
              Element(2, "label", label),
              Element(2, "description", description),
              entries,
              "  </parameters>\n");
}
} // namespace

std::string
DescriptionOf(const Module & module)
{
  std::string basic;
  std::string advanced;
  int         index = 0;
  for (const Field & field : FieldsOf(module))
  {
    (field.isAdvanced ? advanced : basic) += Entry(field, index);
  }
  std::string results;
  for (const Result & result : module.results)
  {
    results += Text("    <",
                    result.element,
                    ">\n",
                    Element(3, "name", result.name),
                    Element(3, "label", result.label),
                    Element(3, "description", Text(result.label, ", from the last run.")),
                    Element(3, "channel", "output"),
                    "    </",
                    result.element,
                    ">\n");
  }
  return "<?xml version=\"1.0\" encoding=\"utf-8\"?>\n<executable>\n" + Element(1, "category", "Optics") +
         Element(1, "title", module.title) +
         Element(1,
                 "description",
                 Text(module.command.summary,
                      " It runs 'itk-optics ",
                      module.command.name,
                      "', whose options the fields are named after.")) +
         Element(1, "version", ITK_OPTICS_VERSION) +
         Element(1, "license", "Apache-2.0; GPL as a binary, since it links FFTW") +
         Element(1, "contributor", "The ITKOptics developers") +
         Group("Parameters", "The volumes and the optics.", basic) +
         Group("Advanced", "All other options of the command.", advanced, true) +
         Group("Results", "What the last run found.", results) + "</executable>\n";
}
} // namespace itk::optics::slicer
