// SPDX-License-Identifier: Apache-2.0
// Our own lens file.
#include "Core/detail/SeriesHeader.h"
#include "IO/Optics/JsonNode.h"
#include "IO/Optics/LensFile.h"
#include "IO/Support/NumberText.h"
#include "itkByteSwapper.h"
#include "itkOpticsUnits.h"
#include "itksys/Base64.h"

namespace itk::optics::io
{
namespace
{
using Values = std::vector<double>;

constexpr const char * FormatName = "itk-optics-lens";
constexpr int          Version = 1;

Values
WavelengthsOf(const JsonNode & table)
{
  return Scaled(table["wavelengths_nm"].Numbers(), OpticsUnits::nm);
}

LensTable
TableOf(const JsonNode & node)
{
  LensTable table{ node["heights_mm"].Numbers(), WavelengthsOf(node), {} };
  for (std::size_t height = 0; height < table.heights.size(); ++height)
  {
    const Values row = node["values"].At(height, table.heights.size()).Numbers(table.wavelengths.size());
    table.values.insert(table.values.end(), row.begin(), row.end());
  }
  return table;
}

SampledPsf
PsfOf(const JsonNode & node)
{
  const Values size = node["size"].Numbers(2);
  const Values spacing = node["spacing_mm"].Numbers(2);
  const Values centre = node["centre"].Numbers(2);
  if (std::any_of(
        size.begin(), size.end(), [](double side) { return side < 1 || side > 16384 || side != std::floor(side); }))
  {
    throw Error("its " + node.name + ".size is not two counts from 1 to 16384");
  }
  SampledPsf psf{
    { static_cast<int>(size[0]), static_cast<int>(size[1]) }, { spacing[0], spacing[1] }, { centre[0], centre[1] }, {}
  };
  const auto     count = static_cast<std::size_t>(size[0] * size[1]);
  const JsonNode samples = node["samples"];
  if (!samples.json.is_string())
  {
    const Values values = samples.Numbers(count);
    psf.samples.assign(values.begin(), values.end());
    return psf;
  }
  const auto &      text = samples.json.get_ref<const std::string &>();
  const std::size_t bytes = count * sizeof(float);
  psf.samples.resize(text.size() == (bytes + 2) / 3 * 4 ? count + 1 : 0);
  if (psf.samples.empty() || itksysBase64_Decode(reinterpret_cast<const unsigned char *>(text.data()),
                                                 0,
                                                 reinterpret_cast<unsigned char *>(psf.samples.data()),
                                                 text.size()) != bytes)
  {
    throw Error(Text("its ", samples.name, " is not the Base64 of ", count, " floats"));
  }
  psf.samples.pop_back();
  ByteSwapper<float>::SwapRangeFromSystemToLittleEndian(psf.samples.data(), count);
  return psf;
}

void
ReadPsfs(const JsonNode & table, const LoadedLens & loaded)
{
  const Values heights = table["heights_mm"].Numbers();
  const Values wavelengths = WavelengthsOf(table);
  const auto   image = [&](std::size_t height, std::size_t wavelength) {
    return table["images"].At(height, heights.size()).At(wavelength, wavelengths.size());
  };
  for (std::size_t height = 0; height < heights.size(); ++height)
  {
    image(height, 0); // before there is room for as many as the axes claim
  }
  loaded.lens->SetPSFGrid(heights, wavelengths);
  for (std::size_t i = 0; i < heights.size() * wavelengths.size(); ++i)
  {
    loaded.SetPsf(
      i / wavelengths.size(), i % wavelengths.size(), PsfOf(image(i / wavelengths.size(), i % wavelengths.size())));
  }
}

Json
AxesAsJson(const LensTable & table)
{
  return { { "heights_mm", table.heights }, { "wavelengths_nm", InNanometres(table.wavelengths) } };
}

Json
PsfAsJson(SampledPsf psf)
{
  const std::size_t bytes = psf.samples.size() * sizeof(float);
  std::string       text((bytes + 2) / 3 * 4, '\0');
  ByteSwapper<float>::SwapRangeFromSystemToLittleEndian(psf.samples.data(), psf.samples.size());
  itksysBase64_Encode(reinterpret_cast<const unsigned char *>(psf.samples.data()),
                      bytes,
                      reinterpret_cast<unsigned char *>(text.data()),
                      0);
  return { { "size", psf.sides }, { "spacing_mm", psf.spacing }, { "centre", psf.centre }, { "samples", text } };
}
} // namespace

LoadedLens
ParseLensJson(const std::string & text, const LensOptions & options)
{
  const Json     document = ParseDocument(text, FormatName, Version);
  const JsonNode root{ document, "" };
  LoadedLens     loaded;
  RayTraceLens & lens = *loaded.lens;
  loaded.outward = options.outward.value_or(CameraEnums::FieldDirection::Right);
  for (const auto & member : document.items())
  {
    const std::string & key = member.key();
    const JsonNode      node{ member.value(), key };
    if (key == "distortion" || key == "relative_illumination")
    {
      const LensTable table = TableOf(node);
      key == "distortion" ? lens.SetDistortion(table.heights, table.wavelengths, table.values)
                          : lens.SetRelativeIllumination(table.heights, table.wavelengths, table.values);
    }
    else if (key == "transmittance")
    {
      lens.SetTransmittance(WavelengthsOf(node), node["values"].Numbers());
    }
    else if (const std::array known{
               "format", "version", "comment", "focal_length_mm", "working_f_number", "magnification", "psfs" };
             std::count(known.begin(), known.end(), key) == 0)
    {
      loaded.warnings.push_back(Quoted(key) + " is not part of a lens, and is passed over");
    }
  }
  lens.SetFocalLength(root["focal_length_mm"].Number());
  lens.SetWorkingFNumber(root["working_f_number"].Number());
  lens.SetMagnification(root.Has("magnification") ? root["magnification"].Number() : 0);
  if (options.readsPsfs && root.Has("psfs"))
  {
    ReadPsfs(root["psfs"], loaded);
  }
  return loaded;
}

std::string
LensAsJson(const RayTraceLens & lens)
{
  lens.Validate();
  const LensData & data = lens.GetData();
  Json             document{ { "format", FormatName },
                             { "version", Version },
                             { "comment", Text(MakerPrefix, "lens") },
                             { "focal_length_mm", data.focalLength },
                             { "working_f_number", data.workingFNumber },
                             { "magnification", data.magnification } };
  for (const auto & [key, table] :
       { std::pair{ "distortion", &data.distortion }, { "relative_illumination", &data.illumination } })
  {
    for (std::size_t i = 0; i < table->values.size(); ++i)
    {
      (i == 0 ? document[key] = AxesAsJson(*table) : document[key])["values"][i / table->wavelengths.size()].push_back(
        table->values[i]);
    }
  }
  if (!data.transmittance.values.empty())
  {
    document["transmittance"] = { { "wavelengths_nm", InNanometres(data.transmittance.wavelengths) },
                                  { "values", data.transmittance.values } };
  }
  if (!data.psfs.empty())
  {
    Json & images = (document["psfs"] = AxesAsJson(data.psfGrid))["images"];
    for (std::size_t i = 0; i < data.psfs.size(); ++i)
    {
      images[i / data.psfGrid.wavelengths.size()].push_back(PsfAsJson(data.psfs[i]));
    }
  }
  return document.dump(1) + '\n';
}
} // namespace itk::optics::io
