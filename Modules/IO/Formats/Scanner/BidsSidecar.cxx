// SPDX-License-Identifier: Apache-2.0
#include "IO/Formats/Scanner/Scanner.h"
#include "IO/Support/TextFile.h"
#include "itksys/SystemTools.hxx"

#include <nlohmann/json.hpp>

#include <filesystem>

namespace itk::optics::io
{
std::string
ComponentOf(const std::vector<std::string> & imageType)
{
  static const std::map<std::string, std::string> components{ { "M", "magnitude" }, { "MAGNITUDE", "magnitude" },
                                                              { "P", "phase" },     { "PHASE", "phase" },
                                                              { "R", "real" },      { "REAL", "real" },
                                                              { "I", "imaginary" }, { "IMAGINARY", "imaginary" } };
  const auto                                      word =
    std::find_if(imageType.rbegin(), imageType.rend(), [](const std::string & it) { return components.count(it) > 0; });
  return word == imageType.rend() ? "" : components.at(*word);
}

std::string
SidecarOf(const std::string & path)
{
  for (const std::string ending : { ".nii", ".nii.gz", ".hdr", ".hdr.gz" })
  {
    if (itksys::SystemTools::StringEndsWith(itksys::SystemTools::LowerCase(path), ending.c_str()))
    {
      return path.substr(0, path.size() - ending.size()) + ".json";
    }
  }
  return {};
}

void
ReadSidecar(const std::string & path, Raster & raster)
try
{
  if (std::error_code ignored; !std::filesystem::is_regular_file(SidecarOf(path), ignored))
  {
    return;
  }
  const auto sidecar = nlohmann::json::parse(ReadText(SidecarOf(path)));
  const auto textOf = [&](const char * key) {
    return sidecar.contains(key) && sidecar[key].is_string() ? sidecar[key].get<std::string>() : "";
  };
  Notes notes{ { ManufacturerKey, textOf("Manufacturer") },
               { ValueUnitKey, textOf("Units") == "rad" || textOf("Units") == "Hz" ? textOf("Units") : "" },
               { ComponentKey, ComponentOf(sidecar.value("ImageType", std::vector<std::string>())) } };
  // A single number is iterated as a list of one, and null as an empty list.
  for (const auto & time : sidecar.value("EchoTime", nlohmann::json()))
  {
    AddEchoTimes(NoteOf(time.get<double>()), notes);
  }
  // Converters also write the pair for each of several echoes, which is no difference unless it ends on its own time.
  if (sidecar.contains("EchoTime1") && sidecar.contains("EchoTime2"))
  {
    const auto second = sidecar["EchoTime2"].get<double>();
    const auto own = NotedNumbers(notes, EchoTimesKey);
    const bool mayBeDifference = own.empty() || std::abs(own[0] - second) < 1e-5;
    notes[EchoPairKey] = mayBeDifference ? NoteOf(sidecar["EchoTime1"].get<double>()) + ' ' + NoteOf(second) : "";
  }
  for (const auto & [key, value] : notes)
  {
    if (!value.empty())
    {
      raster.notes[key] = value;
    }
  }
}
catch (const std::exception &)
{
  // The library's message would quote the file, which may name a person.
  AddWarning(raster.warning, "its sidecar is left out, since it is not JSON with the types that BIDS gives its keys");
}
} // namespace itk::optics::io
