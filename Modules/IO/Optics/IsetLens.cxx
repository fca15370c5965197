// SPDX-License-Identifier: Apache-2.0
// ISET's ray-trace lenses: the struct optics.rayTrace.
#include "Core/detail/Error.h"
#include "IO/Formats/MatFile.h"
#include "IO/Optics/LensFile.h"
#include "IO/Optics/PsfText.h"
#include "IO/Support/NumberText.h"
#include "itkOpticsUnits.h"

namespace itk::optics::io
{
namespace
{
LensTable
AxesOf(const MatValue & table, int firstAxis)
{
  LensTable      axes{ table["fieldHeight"].Numbers(), Scaled(table["wavelength"].Numbers(), OpticsUnits::nm), {} };
  const MatValue values = table["function"];
  const bool     isList = axes.wavelengths.size() == 1 && firstAxis == 0 && values.Count() == axes.heights.size();
  if (values && !isList &&
      (values.Side(firstAxis) != axes.heights.size() || values.Side(firstAxis + 1) != axes.wavelengths.size() ||
       values.Side(firstAxis + 2) != 1))
  {
    throw Error(Text("its ",
                     values.Name(),
                     " is for ",
                     values.Side(firstAxis),
                     " heights and ",
                     values.Side(firstAxis + 1),
                     " wavelengths, but it lists ",
                     axes.heights.size(),
                     " and ",
                     axes.wavelengths.size()));
  }
  return axes;
}

LensTable
TableOf(const MatValue & table)
{
  LensTable                 read = AxesOf(table, 0);
  const std::vector<double> columns = table["function"].Numbers();
  for (std::size_t i = 0; i < columns.size(); ++i)
  {
    read.values.push_back(columns.at(i % read.wavelengths.size() * read.heights.size() + i / read.wavelengths.size()));
  }
  return read;
}

/** ISET puts the chief ray at sample n / 2, counted from 1, but its importers and its own formulas leave it up to a
 * sample from there. A PSF on the axis shows where, by its symmetry. */
std::array<double, 2>
FindCentre(const SampledPsf & onAxis)
{
  const std::array<double, 2> stated{ std::ceil(onAxis.sides[0] / 2.0) - 1, std::ceil(onAxis.sides[1] / 2.0) - 1 };
  std::array<double, 2>       best = stated;
  double                      least = 0.25 * Asymmetry(onAxis, stated);
  for (int candidate = 0; candidate < 9; ++candidate)
  {
    const auto [down, across] = std::div(candidate, 3);
    const std::array<double, 2> centre{ stated[0] + 0.5 * across, stated[1] + 0.5 * down };
    if (const double asymmetry = Asymmetry(onAxis, centre); asymmetry < least)
    {
      least = asymmetry;
      best = centre;
    }
  }
  return best;
}

void
ReadPsfs(const MatValue & table, const LensOptions & options, LoadedLens & loaded)
{
  const LensTable           grid = AxesOf(table, 2);
  const MatValue            function = table["function"];
  const std::vector<double> spacing = table["sampleSpacing"].Numbers();
  std::vector<SampledPsf>   psfs;
  function.ForEachSlice([&](std::size_t, const std::vector<float> & samples) {
    psfs.push_back({ { static_cast<int>(function.Side(1)), static_cast<int>(function.Side(0)) },
                     { spacing.back(), spacing.front() },
                     {},
                     samples });
  });
  const std::array<double, 2> centre = FindCentre(psfs.front());

  // A lens's PSF is symmetric about the line to the axis. ISET's later importer leaves that line upright.
  const SampledPsf & outermost = psfs[grid.heights.size() - 1];
  const bool         isUpright =
    Asymmetry(outermost, centre, { true, false }) + 1e-3 < 0.1 * Asymmetry(outermost, centre, { false, true });
  using Direction = CameraEnums::FieldDirection;
  // It reverses a listing's rows, of which the centre shows whether they were numbered from the bottom.
  const Direction upright = 2 * centre[1] == outermost.sides[1] ? Direction::Up : Direction::Down;
  loaded.outward = options.outward.value_or(isUpright ? upright : Direction::Right);
  if (isUpright && !options.outward)
  {
    loaded.warnings.push_back(Text("its PSFs are symmetric about an upright line, as ISET's importer of 2021 leaves "
                                   "them, so the field points are taken to lie ",
                                   upright,
                                   "; `PSFOrientation` settles it"));
  }
  loaded.lens->SetPSFGrid(grid.heights, grid.wavelengths);
  for (std::size_t i = 0; i < psfs.size(); ++i)
  {
    psfs[i].centre = centre;
    loaded.SetPsf(i % grid.heights.size(), i / grid.heights.size(), psfs[i]);
  }
}
} // namespace

LoadedLens
ReadIsetLens(const std::string & path, const LensOptions & options)
{
  const MatFile  file(path);
  const MatValue optics = OpticsIn(file);
  const MatValue rayTrace = optics["rayTrace"];
  if (!rayTrace["geometry"] && !rayTrace["psf"])
  {
    throw Error(optics["OTF"]["OTF"]
                  ? "it is a shift-invariant OTF, not a ray-trace lens"
                  : "it is not a ray-trace lens of ISET, which has optics.rayTrace: " + file.DescribeContents());
  }
  LoadedLens     loaded;
  RayTraceLens & lens = *loaded.lens;
  lens.SetFocalLength(rayTrace["effectiveFocalLength"].Number());
  lens.SetWorkingFNumber(rayTrace["effectiveFNumber"].Number());
  lens.SetMagnification(rayTrace["mag"] ? rayTrace["mag"].Number() : 0);
  const LensTable distortion = TableOf(rayTrace["geometry"]);
  const LensTable illumination = TableOf(rayTrace["relIllum"]);
  lens.SetDistortion(
    distortion.heights, distortion.wavelengths, Scaled(distortion.values, distortion.values.back() < 0 ? -1 : 1));
  lens.SetRelativeIllumination(illumination.heights, illumination.wavelengths, illumination.values);
  if (const MatValue transmittance = optics["transmittance"]; transmittance["scale"])
  {
    lens.SetTransmittance(Scaled(transmittance["wave"].Numbers(), OpticsUnits::nm), transmittance["scale"].Numbers());
  }
  else if (transmittance && optics["spectrum"]["wave"].Count() == transmittance.Count()) // as older releases have it
  {
    lens.SetTransmittance(Scaled(optics["spectrum"]["wave"].Numbers(), OpticsUnits::nm), transmittance.Numbers());
  }
  if (options.readsPsfs)
  {
    ReadPsfs(rayTrace["psf"], options, loaded);
  }
  return loaded;
}
} // namespace itk::optics::io
