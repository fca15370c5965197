// SPDX-License-Identifier: Apache-2.0
#include "IO/Formats/MatFile.h"
#include "IO/Optics/BlurFile.h"
#include "IO/Support/NumberText.h"
#include "itkOpticsSpectrum.h"
#include "itkOpticsUnits.h"

namespace itk::optics::io
{
namespace
{
template <typename TImage>
typename TImage::Pointer
SlicesOfCube(const MatValue & cube, const MatValue & wave, SampledPsf grid)
{
  const std::vector<double> wavelengths = Scaled(wave.Numbers(), OpticsUnits::nm);
  if (cube.Count() != cube.Side(0) * cube.Side(1) * wavelengths.size())
  {
    throw Error(Text("its ",
                     cube.Name(),
                     " has ",
                     cube.Side(2),
                     " slices, but its ",
                     wave.Name(),
                     ' ',
                     wavelengths.size(),
                     " wavelengths"));
  }
  grid.sides = { static_cast<int>(cube.Side(1)), static_cast<int>(cube.Side(0)) };
  auto image = MakeSlices<TImage>(grid, wavelengths.size());
  OpticsSpectrum::SetWavelengths(image->GetMetaDataDictionary(), wavelengths);
  return image;
}

RealImage::Pointer
ReadIsetPsf(const MatValue & psf, const MatValue & wave, const MatValue & micrometres)
{
  const std::vector<double> spacing = Scaled(micrometres.Numbers(), OpticsUnits::um);
  const auto                middle = [&](int axis) { return std::floor(static_cast<double>(psf.Side(axis)) / 2); };
  auto                      image =
    SlicesOfCube<RealImage>(psf, wave, { {}, { spacing.back(), spacing.front() }, { middle(1), middle(0) }, {} });
  psf.ForEachSlice([&](std::size_t slice, const std::vector<float> & values) {
    std::copy(values.begin(), values.end(), image->GetBufferPointer() + slice * values.size());
  });
  return image;
}

/** Its frequencies have zero in the middle, and its values at the first sample. */
ComplexImage::Pointer
ReadIsetOtf(const MatValue & table)
{
  const MatValue             values = table["OTF"];
  SampledPsf                 grid;
  std::array<std::size_t, 2> zero{};
  for (int axis = 0; axis < 2; ++axis)
  {
    const MatValue            list = table[axis == 0 ? "fx" : "fy"];
    const std::vector<double> frequencies = list.Numbers();
    grid.spacing[axis] = (frequencies.back() - frequencies.front()) / static_cast<double>(frequencies.size() - 1);
    grid.centre[axis] = -frequencies.front() / grid.spacing[axis];
    const auto isUneven = [&](double a, double b) {
      return std::abs(b - a - grid.spacing[axis]) > 0.01 * grid.spacing[axis];
    };
    if (frequencies.size() != values.Side(1 - axis) ||
        std::adjacent_find(frequencies.begin(), frequencies.end(), isUneven) != frequencies.end())
    {
      throw Error(Text("its ", list.Name(), " is not ", values.Side(1 - axis), " evenly spaced frequencies"));
    }
    zero[axis] = frequencies.size() / 2;
  }
  auto              image = SlicesOfCube<ComplexImage>(values, table["wave"], grid);
  const std::size_t width = values.Side(1);
  const std::size_t height = values.Side(0);
  for (const int part : { 0, 1 })
  {
    values.ForEachSlice(
      [&](std::size_t slice, const std::vector<float> & samples) {
        auto * parts = reinterpret_cast<float *>(image->GetBufferPointer() + slice * samples.size()) + part;
        for (std::size_t at = 0; at < samples.size(); ++at)
        {
          parts[2 * ((at / width + zero[1]) % height * width + (at + zero[0]) % width)] = samples[at];
        }
      },
      part == 1);
  }
  return image;
}

void
Attenuate(ComplexImage & otf, const std::vector<double> & wavelengths, const std::vector<double> & transmittance)
{
  RequireRising(wavelengths, "the wavelengths of its transmittance");
  if (wavelengths.size() != transmittance.size())
  {
    throw Error(
      Text("its transmittance has ", transmittance.size(), " values for ", wavelengths.size(), " wavelengths"));
  }
  const auto & size = otf.GetBufferedRegion().GetSize();
  auto *       slice = otf.GetBufferPointer();
  for (const double wavelength : OpticsSpectrum::GetWavelengths(otf.GetMetaDataDictionary()))
  {
    const auto passed = static_cast<float>(Blended(transmittance.data(), Locate(wavelengths, wavelength)));
    slice = std::transform(
      slice, slice + size[0] * size[1], slice, [=](std::complex<float> value) { return value * passed; });
  }
}
} // namespace

LoadedBlur
ReadIsetBlur(const std::string & path)
{
  const MatFile file(path);
  LoadedBlur    blur;
  if (const MatValue psf = file["psf"])
  {
    blur.psf = ReadIsetPsf(psf, file["wave"], file["umPerSamp"]);
    return blur;
  }
  const MatValue optics = OpticsIn(file);
  if (!optics["OTF"]["OTF"])
  {
    throw Error(optics["rayTrace"]["psf"]
                  ? "it is a ray-trace lens, not a PSF"
                  : "it is not a PSF of ISET, which has psf or optics.OTF: " + file.DescribeContents());
  }
  blur.otf = ReadIsetOtf(optics["OTF"]);
  if (const MatValue transmittance = optics["transmittance"]; transmittance["scale"])
  {
    Attenuate(*blur.otf, Scaled(transmittance["wave"].Numbers(), OpticsUnits::nm), transmittance["scale"].Numbers());
  }
  if (optics["fNumber"] && optics["focalLength"] && !optics["rayTrace"]["psf"])
  {
    blur.fNumber = optics["fNumber"].Number();
    blur.focalLength = optics["focalLength"].Number() * OpticsUnits::m;
  }
  return blur;
}
} // namespace itk::optics::io
