// SPDX-License-Identifier: Apache-2.0
#include "Commands/Report.h"

#include "Core/detail/SeriesHeader.h"
#include "IO/Formats/Scanner/Scanner.h"
#include "IO/Image/FileList.h"
#include "Options/Table.h"
#include "itkOpticsConfigure.h"
#include "itksys/SystemTools.hxx"

namespace itk::optics::cli
{
namespace
{
template <typename TValue>
Json
JsonOf(const TValue & value)
{
  return value;
}

/** Counts have no decimal point. */
Json
JsonOf(double number)
{
  return number == std::floor(number) && std::abs(number) < 1e15 ? Json(static_cast<std::int64_t>(number))
                                                                 : Json(number);
}

Json
JsonOf(const std::vector<double> & numbers)
{
  Json list = Json::array();
  std::for_each(numbers.begin(), numbers.end(), [&](double number) { list.push_back(JsonOf(number)); });
  return list;
}

std::string
KeyOf(const Parameter & parameter)
{
  const std::map<Kind, std::string> suffixes{
    { Kind::Length, "_mm" }, { Kind::Angle, "_arcsec" }, { Kind::Degrees, "_deg" }, { Kind::Duration, "_s" }
  };
  std::string key = parameter.name + (suffixes.count(parameter.kind) > 0 ? suffixes.at(parameter.kind) : "");
  std::transform(key.begin(), key.end(), key.begin(), [](unsigned char letter) {
    return letter == '-' ? '_' : std::tolower(letter);
  });
  return key;
}
} // namespace

Json
ReportOf(const std::string &    command,
         const Parameters &     parameters,
         const Arguments &      arguments,
         const OpticsFindings & findings)
{
  Json report{ { MakerKey, MakerPrefix + command }, { "command", command }, { "version", ITK_OPTICS_VERSION } };
  for (const Parameter & parameter : parameters)
  {
    const std::string key = KeyOf(parameter);
    if (parameter.kind == Kind::Switch)
    {
      report["parameters"][key] = arguments.Has(parameter.name);
    }
    else if (arguments.Has(parameter.name))
    {
      const auto & numbers = arguments.Numbers(parameter.name);
      const Json   values = numbers.empty() ? Json(arguments.Texts(parameter.name)) : JsonOf(numbers);
      // A word in place of numbers is one value, and so is the usual single input.
      const bool isWord =
        numbers.empty() && values.size() == 1 && (!parameter.choices.empty() || parameter.name == "IN");
      report["parameters"][key] = (parameter.mostCount == 1 && values.size() == 1) || isWord ? values[0] : values;
    }
  }
  for (const auto & [key, value] : findings.GetEntries())
  {
    Json *             entry = &report;
    std::istringstream names(key);
    for (std::string name; std::getline(names, name, '/');)
    {
      entry = &(*entry)[name];
    }
    *entry = std::visit([](const auto & held) { return JsonOf(held); }, value);
  }
  return report;
}

void
HideScannersNames(const Parameters & parameters, const Arguments & arguments, Json & report)
{
  for (const Parameter & parameter : parameters)
  {
    const bool isImage = parameter.kind == Kind::InputFile && parameter.isImage && arguments.Has(parameter.name);
    if (const auto files =
          isImage ? io::ResolvedWithFiles({ arguments.Word(parameter.name) }, false) : std::set<std::string>();
        std::none_of(files.begin(), files.end(), io::IsDicom))
    {
      continue;
    }
    report["parameters"][KeyOf(parameter)] = "DICOM";
    for (Json & warning : report["warnings"])
    {
      for (const std::string & name : arguments.Texts(parameter.name))
      {
        itksys::SystemTools::ReplaceString(warning.get_ref<std::string &>(), name, "DICOM");
      }
    }
  }
}
} // namespace itk::optics::cli
