// SPDX-License-Identifier: Apache-2.0
#include "IO/Optics/IsetScene.h"

#include "Core/detail/Error.h"
#include "IO/Formats/Decoders.h"
#include "IO/Formats/Encoders.h"
#include "IO/Formats/MatWriter.h"
#include "IO/Support/NumberText.h"
#include "itkImage.h"
#include "itkOpticsSpectrum.h"
#include "itkOpticsUnits.h"

namespace itk::optics::io
{
namespace
{
float *
AllocateCube(Raster & raster, const MatValue & planes, std::size_t bands)
{
  if (planes.Count() != planes.Side(0) * planes.Side(1) * planes.Side(2) || planes.IsComplex())
  {
    throw Error("its " + planes.Name() + " is complex, or has more than three axes");
  }
  raster.size = { planes.Side(1), planes.Side(0), bands };
  raster.type = PixelType::Float32;
  raster.placement.dimension = 3;
  return reinterpret_cast<float *>(raster.Allocate());
}

void
ReadCube(const MatValue & photons, const MatValue & wave, Raster & raster, double offset = 0, double scale = 1)
{
  raster.wasIntegers = photons.IsInteger() && scale == 1;
  float * pixels = AllocateCube(raster, photons, photons.Side(2));
  if (wave)
  {
    if (wave.Count() != photons.Side(2))
    {
      throw Error(Text("its ",
                       photons.Name(),
                       " has ",
                       photons.Side(2),
                       " bands, but its ",
                       wave.Name(),
                       " ",
                       wave.Count(),
                       " wavelengths"));
    }
    NoteWavelengths(wave.Numbers(), raster.notes);
  }
  photons.ForEachSlice([&](std::size_t band, const std::vector<float> & values) {
    std::transform(values.begin(), values.end(), pixels + band * values.size(), [&](float value) {
      return static_cast<float>(offset + scale * value);
    });
  });
}

void
ReadBasis(const MatFile & file, const MatValue & coefficients, Raster & raster)
{
  const MatValue            basis = file["basis"];
  const MatValue            mean = file["imgMean"];
  const std::vector<double> wave = basis["wave"].Numbers();
  const std::vector<double> spectra = basis["basis"].Numbers();
  const std::vector<double> means = mean ? mean.Numbers() : std::vector<double>(wave.size());
  if (basis["basis"].Side(0) != wave.size() || spectra.size() != wave.size() * coefficients.Side(2) ||
      means.size() != wave.size())
  {
    throw Error(Text("its basis is ",
                     basis["basis"].Side(0),
                     " x ",
                     basis["basis"].Side(1),
                     " and its mean has ",
                     means.size(),
                     " values, for ",
                     wave.size(),
                     " wavelengths and ",
                     coefficients.Side(2),
                     " coefficients"));
  }
  NoteWavelengths(wave, raster.notes);
  float *           pixels = AllocateCube(raster, coefficients, wave.size());
  const std::size_t area = raster.size[0] * raster.size[1];
  coefficients.ForEachSlice([&](std::size_t term, const std::vector<float> & weights) {
    for (std::size_t band = 0; band < wave.size(); ++band)
    {
      float * plane = pixels + band * area;
      if (term == 0)
      {
        std::fill_n(plane, area, static_cast<float>(means[band]));
      }
      std::transform(weights.begin(),
                     weights.end(),
                     plane,
                     plane,
                     [value = spectra[term * wave.size() + band]](float weight, float sum) {
                       return static_cast<float>(sum + weight * value);
                     });
    }
  });
  std::replace_if(pixels, pixels + raster.Pixels(), [](float value) { return value < 0; }, 0.f);
}

void
ReadStruct(const MatValue & scene, Raster & raster)
{
  const MatValue data = scene["data"];
  const MatValue wave = scene["spectrum"]["wave"];
  if (!data["photons"].IsInteger() || !data["dmax"])
  {
    ReadCube(data["photons"], wave, raster);
    return;
  }
  const double least = data["dmin"].Number();
  ReadCube(
    data["photons"], wave, raster, least, (data["dmax"].Number() - least) / (std::exp2(data["bitDepth"].Number()) - 1));
}

void
NoteGeometry(const MatValue & degrees, const MatValue & metres, Raster & raster)
{
  if (degrees.HasNumbers())
  {
    raster.notes[FieldOfViewKey] = NoteOf(degrees.Numbers()[0]);
  }
  if (metres.HasNumbers() && metres.Count() == 1)
  {
    raster.notes[DistanceKey] = NoteOf(metres.Number() * OpticsUnits::m);
  }
}
} // namespace

void
NoteIsetGeometry(const MatFile & file, Raster & raster)
{
  NoteGeometry(file["fov"], file["dist"], raster);
  if (const MatValue pitch = file["umPerSamp"]; pitch.Count() == 2)
  {
    const std::vector<double> spacing = Scaled(pitch.Numbers(), OpticsUnits::um);
    if (std::isnormal(spacing[0] * spacing[1]) && std::min(spacing[0], spacing[1]) > 0)
    {
      raster.placement.spacing = { spacing[1], spacing[0], 1 };
    }
  }
}

std::optional<Raster>
ReadIsetScene(const MatFile & file)
{
  Raster raster;
  raster.notes[PhotonsKey] = "";
  if (const MatValue scene = file.Either("scene", "oi"); scene["data"])
  {
    ReadStruct(scene, raster);
    if (scene.Name() == "oi")
    {
      raster.notes[IrradianceKey] = "";
    }
    NoteGeometry(scene["wAngular"], scene.Name() == "scene" ? scene["distance"] : MatValue{}, raster);
    return raster;
  }
  if (const MatValue coefficients = file["mcCOEF"])
  {
    ReadBasis(file, coefficients, raster);
  }
  else if (const MatValue photons = file["photons"])
  {
    ReadCube(photons, file.Either("wave", "wavelength"), raster);
  }
  else
  {
    return {};
  }
  NoteIsetGeometry(file, raster);
  return raster;
}

DataObject::Pointer
ReadIsetDepthMap(const std::string & path)
{
  const MatFile  file(path);
  const MatValue holder = file.Either("scene", "oi");
  const MatValue depths = holder ? holder["depthMap"] : file["depthMap"];
  if (!depths)
  {
    return nullptr;
  }
  const auto image = Image<float, 3>::New();
  image->SetRegions(MakeSize(depths.Side(1), depths.Side(0), depths.Count() / depths.Side(0) / depths.Side(1)));
  image->Allocate();
  depths.ForEachSlice([&](std::size_t slice, const std::vector<float> & values) {
    std::copy(values.begin(), values.end(), image->GetBufferPointer() + slice * values.size());
  });
  AddNotes({ { ValueUnitKey, "m" } }, image->GetMetaDataDictionary());
  return image.GetPointer();
}

void
WriteIsetCube(const std::string & path, const SeriesHeader & header, const float * pixels)
{
  const auto &              size = header.size;
  const std::vector<double> wavelengths = header.Wavelengths();
  Notes                     notes = NotesToStore(header, true);
  for (const char * key : { WavelengthsKey, FieldOfViewKey, DistanceKey, ValueUnitKey, FrameIntervalKey })
  {
    notes.erase(key);
  }
  MatWriter file(path, sizeof(float) * header.Pixels(), NotesAsText(notes));
  if (!wavelengths.empty())
  {
    // ISET opens no scene without an illuminant.
    std::vector<double> daylight(wavelengths.size());
    std::transform(wavelengths.begin(), wavelengths.end(), daylight.begin(), OpticsSpectrum::GetDaylight);
    file.Write("wave", InNanometres(wavelengths));
    file.WriteStruct("illuminant", { { "wavelength", InNanometres(wavelengths) }, { "data", daylight } });
    file.WriteText("name", "itk-optics");
  }
  for (const auto & [key, name, unit] :
       { std::tuple{ FieldOfViewKey, "fov", 1.0 }, { DistanceKey, "dist", OpticsUnits::m } })
  {
    if (const auto value = NotedNumber(header.notes, key))
    {
      file.Write(name, { *value / unit });
    }
  }
  if (const auto & spacing = header.placement.spacing; spacing[0] != 1 || spacing[1] != 1)
  {
    file.Write("umPerSamp", { spacing[1] / OpticsUnits::um, spacing[0] / OpticsUnits::um });
  }
  file.Write(wavelengths.empty() ? "data" : "photons", pixels, size[0], size[1], size[2]);
  file.Close();
}
} // namespace itk::optics::io
