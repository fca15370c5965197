// SPDX-License-Identifier: Apache-2.0
// Sorts DICOM's slices into volumes.
#include "Core/detail/Plugin.h"
#include "IO/Formats/Scanner/DicomFile.h"
#include "IO/Formats/Scanner/Scanner.h"
#include "IO/Support/TextFile.h"

#include <numeric>
#include <set>

namespace itk::optics::io
{
namespace
{
using Slices = std::vector<DicomSlice>;

/** In millimetres: how far two places may be apart, and be one. */
constexpr double SamePlace = 0.02;

const DicomPlugin &
Gdcm()
{
  static const void * plugin =
    PluginSymbol("libITKOpticsDicom.so", ITK_OPTICS_NAME_OF(ITK_OPTICS_DICOM_PLUGIN), "GDCM");
  return *static_cast<const DicomPlugin *>(plugin);
}

std::string
ComponentIn(const DicomSlice & slice)
{
  return slice.component.empty() ? "other" : slice.component;
}

/** Throws unless those that `part` picks are one series of one component. */
void
Pick(Slices & slices, const std::string & part)
{
  const auto kindsOf = [&] {
    std::set<std::pair<std::string, std::string>> kinds; // as brackets name them, and their UIDs
    std::string                                   listed;
    for (const DicomSlice & slice : slices)
    {
      kinds.emplace(Text('[', slice.seriesNumber, ',', ComponentIn(slice), ']'), slice.series);
    }
    std::for_each(kinds.begin(), kinds.end(), [&](const auto & kind) { listed += ' ' + kind.first; });
    return std::pair(kinds.size(), listed);
  };
  const std::string all = kindsOf().second;
  for (const std::string & word : part.empty() ? std::vector<std::string>() : SplitAtCommas(part))
  {
    const auto isOther = [&](const DicomSlice & slice) {
      return word != slice.seriesNumber && word != ComponentIn(slice);
    };
    slices.erase(std::remove_if(slices.begin(), slices.end(), isOther), slices.end());
  }
  if (slices.empty())
  {
    throw Error(all.empty() ? "it holds no DICOM image" : Text("it has no series [", part, "], but", all));
  }
  if (const auto [count, listed] = kindsOf(); count > 1)
  {
    throw Error("it holds several DICOM series; choose one by putting it behind the folder's name:" + listed);
  }
}

/** That of a volume's first slice, with the third axis at right angles to it. */
Placement
PlacementOf(const DicomSlice & slice)
{
  Placement place;
  auto &    axes = place.axes;
  std::copy(slice.position.begin(), slice.position.end(), place.origin.begin());
  std::copy(slice.pitch.rbegin(), slice.pitch.rend(), place.spacing.begin());
  for (std::size_t i = 0; i < slice.orientation.size(); ++i)
  {
    axes[i / 3][i % 3] = slice.orientation[i];
  }
  for (int i = 0; i < 3; ++i)
  {
    axes[2][i] = axes[0][(i + 1) % 3] * axes[1][(i + 2) % 3] - axes[0][(i + 2) % 3] * axes[1][(i + 1) % 3];
  }
  if (std::abs(std::hypot(axes[2][0], axes[2][1], axes[2][2]) - 1) > 0.01 ||
      !(std::min(place.spacing[0], place.spacing[1]) > 0))
  {
    throw Error("its orientation or its pixel spacing is impossible");
  }
  place.spacing[2] = slice.thickness > 0 ? slice.thickness : 1;
  place.dimension = slice.position.empty() ? 2 : 3;
  return place;
}

/** The slices at each place along the third axis, by echo and time. A copy of a file counts once. */
std::vector<Slices>
ByPlace(Slices slices)
{
  const auto normal = PlacementOf(slices[0]).axes[2];
  const auto depthOf = [&](const DicomSlice & slice) {
    return std::inner_product(slice.position.begin(), slice.position.end(), normal.begin(), 0.0);
  };
  std::stable_sort(
    slices.begin(), slices.end(), [&](const auto & a, const auto & b) { return depthOf(a) < depthOf(b); });
  std::vector<Slices> places;
  for (const DicomSlice & slice : slices)
  {
    places.resize(places.size() + (places.empty() || depthOf(slice) - depthOf(places.back()[0]) > SamePlace ? 1 : 0));
    places.back().push_back(slice);
  }
  const auto keyOf = [](const DicomSlice & slice) {
    return std::tie(slice.echoTime, slice.order, slice.instance, slice.frame);
  };
  for (Slices & place : places)
  {
    std::sort(place.begin(), place.end(), [&](const auto & a, const auto & b) { return keyOf(a) < keyOf(b); });
    place.erase(
      std::unique(place.begin(), place.end(), [&](const auto & a, const auto & b) { return keyOf(a) == keyOf(b); }),
      place.end());
  }
  return places;
}

/** Throws unless all lie on one grid. */
Placement
GridOf(const std::vector<Slices> & places)
{
  const DicomSlice & first = places[0][0];
  Placement          grid = PlacementOf(first);
  if (places.size() > 1)
  {
    const auto last = PlacementOf(places.back()[0]).origin;
    grid.spacing[2] = std::hypot(last[0] - grid.origin[0], last[1] - grid.origin[1], last[2] - grid.origin[2]) /
                      static_cast<double>(places.size() - 1);
  }
  for (std::size_t depth = 0; depth < places.size(); ++depth)
  {
    for (std::size_t volume = 0; volume < places[depth].size(); ++volume)
    {
      const DicomSlice & slice = places[depth][volume];
      if (places[depth].size() != places[0].size() || slice.echoTime != places[0][volume].echoTime)
      {
        throw Error("its places do not all have the same echoes or times, so files are missing");
      }
      const Placement own = PlacementOf(slice);
      for (int i = 0; i < 3; ++i)
      {
        if (slice.size != first.size || slice.pitch != first.pitch ||
            std::abs(own.axes[0][i] - grid.axes[0][i]) + std::abs(own.axes[1][i] - grid.axes[1][i]) > 1e-3)
        {
          throw Error("its slices differ in size or orientation");
        }
        const double expected = grid.origin[i] + static_cast<double>(depth) * grid.spacing[2] * grid.axes[2][i];
        if (std::abs(own.origin[i] - expected) > SamePlace + 0.05 * grid.spacing[2])
        {
          throw Error("its slices are not evenly spaced above each other; files are missing, or the gantry was tilted");
        }
      }
    }
  }
  return grid;
}
} // namespace

bool
IsDicom(const std::string & name)
try
{
  const std::string start = ReadStart(SplitExtension(name).first, 132);
  return start.size() == 132 && start.substr(128) == "DICM";
}
catch (const Error &)
{
  return false;
}

Raster
OpenDicom(const std::vector<std::string> & names)
{
  Slices all;
  for (const std::string & name : names)
  {
    const std::string path = SplitExtension(name).first;
    const auto        read = [&] { return Gdcm().readHeader(path); };
    const Slices      own = names.size() > 1 ? NamingTheFile(path, read) : read();
    all.insert(all.end(), own.begin(), own.end());
  }
  std::for_each(all.begin(), all.end(), [](DicomSlice & slice) { slice.component = ComponentOf(slice.imageType); });
  Pick(all, SplitExtension(names.front()).second);
  for (const DicomSlice & slice : all)
  {
    if (!slice.refusal.empty())
    {
      throw Error(slice.refusal);
    }
  }
  const auto         places = std::make_shared<const std::vector<Slices>>(ByPlace(std::move(all)));
  const Slices &     volumes = places->front();
  const DicomSlice & first = volumes.front();

  Raster raster;
  raster.placement = GridOf(*places);
  raster.size = { static_cast<std::size_t>(first.size[0]),
                  static_cast<std::size_t>(first.size[1]),
                  places->size() * volumes.size() };
  raster.time = { volumes.size() > 1 && places->size() > 1, volumes.size() };
  raster.placement.dimension = raster.size[2] > 1 ? 3 : raster.placement.dimension;
  raster.type = PixelType::Float32;
  raster.wasIntegers = first.slope == std::floor(first.slope) && first.intercept == std::floor(first.intercept);
  raster.isCalibrated = !first.pitch.empty();
  raster.notes = { { ManufacturerKey, first.manufacturer }, { ComponentKey, first.component } };
  for (const DicomSlice & volume : first.echoTime > 0 ? volumes : Slices())
  {
    AddEchoTimes(NoteOf(volume.echoTime), raster.notes);
  }
  raster.RequireSlice();
  const auto open = std::make_shared<std::pair<std::string, std::vector<float>>>();
  raster.ReadSliceBySlice([places, open, isAlone = names.size() == 1, area = raster.Area()](
                            std::size_t number, unsigned int, std::uint8_t * to) {
    const DicomSlice & slice = (*places)[number % places->size()][number / places->size()];
    if (open->first != slice.path)
    {
      const auto read = [&] { return Gdcm().readPixels(slice.path); };
      *open = { slice.path, isAlone ? read() : NamingTheFile(slice.path, read) };
    }
    if (open->second.size() < (slice.frame + 1) * area)
    {
      throw ReadError(slice.path, "it has fewer pixels than its header says");
    }
    const float * stored = &open->second[slice.frame * area];
    std::transform(stored, stored + area, reinterpret_cast<float *>(to), [&](float value) {
      return static_cast<float>(value * slice.slope + slice.intercept);
    });
  });
  return raster;
}
} // namespace itk::optics::io
