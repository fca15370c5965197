// SPDX-License-Identifier: Apache-2.0
#include "Core/detail/Error.h"
#include "IO/Formats/Decoders.h"
#include "IO/Optics/IsetScene.h"
#include "itksys/SystemTools.hxx"

#include <numeric>

namespace itk::optics::io
{
namespace
{
/** Rows, columns, slices and times. Its wavelengths are a list of one of the usual names and of the right length. */
void
ReadArray(const MatFile & file, const MatValue & array, Raster & raster)
{
  constexpr double  least = 100; // nanometres; smaller numbers count the bands, or are in another unit
  const std::size_t floats = array.IsComplex() ? 2 : 1;
  raster.type = array.IsComplex() ? PixelType::Complex64 : PixelType::Float32;
  raster.wasIntegers = array.IsInteger() && !array.IsComplex();
  raster.size = { array.Side(1), array.Side(0), array.Count() / array.Side(0) / array.Side(1) };
  raster.placement.dimension = raster.size[2] > 1 ? 3 : 2;
  raster.time = { raster.size[2] > array.Side(2), raster.size[2] / array.Side(2) };
  raster.warning = raster.time.volumes > array.Side(3) ? "its axes from the fourth on are taken as one series" : "";
  auto * pixels = reinterpret_cast<float *>(raster.Allocate());
  for (std::size_t part = 0; part < floats; ++part)
  {
    array.ForEachSlice(
      [&](std::size_t slice, const std::vector<float> & values) {
        for (std::size_t at = 0; at < values.size(); ++at)
        {
          pixels[(slice * values.size() + at) * floats + part] = values[at];
        }
      },
      part == 1);
  }
  for (const char * name : { "wave", "wavelength", "wavelengths", "bands", "lambda" })
  {
    if (const MatValue wave = file[name]; wave.HasNumbers() && wave.Count() == array.Side(2) &&
                                          wave.Count() == std::max(wave.Side(0), wave.Side(1)) &&
                                          wave.Numbers()[0] >= least)
    {
      NoteWavelengths(wave.Numbers(), raster.notes);
      raster.placement.dimension = 3;
    }
  }
}

/** By a name such as a or a.b; or without one, data or else the only image. */
MatValue
ArrayIn(const MatFile & file, const std::string & name)
{
  const std::vector<std::string> images = name.empty() ? file.Images() : std::vector{ name };
  if (const MatValue data =
        images.empty() || std::count(images.begin(), images.end(), "data") > 0 ? file["data"] : MatValue();
      data.HasNumbers())
  {
    return data;
  }
  if (images.size() != 1)
  {
    throw Error(Text(images.empty() ? "it has no ISET scene and no image" : "it has several images",
                     "; name a variable or a field in brackets, as in [",
                     images.empty() ? "a.b" : images[0],
                     "]: ",
                     file.DescribeContents()));
  }
  const std::vector<std::string> steps = itksys::SystemTools::SplitString(images[0], '.');
  return std::accumulate(steps.begin() + 1,
                         steps.end(),
                         file[steps[0]],
                         [](const MatValue & outer, const std::string & field) { return outer[field]; });
}
} // namespace

Raster
DecodeMat(const std::string & path, const std::string & variable)
{
  const MatFile file(path);
  if (auto scene = variable.empty() ? ReadIsetScene(file) : std::nullopt)
  {
    return std::move(*scene);
  }
  Raster         raster;
  const MatValue array = ArrayIn(file, variable);
  ReadArray(file, array, raster);
  if (array.Name() == "data") // which is ISET's other name for photons
  {
    raster.notes[PhotonsKey] = "";
    NoteIsetGeometry(file, raster);
  }
  return raster;
}
} // namespace itk::optics::io
