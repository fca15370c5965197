// SPDX-License-Identifier: Apache-2.0
#include "Measurement/detail/Embryo/Silhouette.h"

#include "Core/detail/Quantile.h"
#include "Measurement/detail/Embryo/EmbryoGrid.h"
#include "Measurement/detail/PathBackground.h"
#include "itkScalarConnectedComponentImageFilter.h"

#include <map>
#include <numeric>

namespace itk::optics::embryo
{
namespace
{
/** The places of an object's pixels. */
using Region = std::vector<std::array<int, 2>>;

/** In the radius of anything that can be fitted. */
constexpr double LeastPixels = 5;

/** In micrometres. */
constexpr double LeastRadius = 3.5;
constexpr double LeastPath = 1e-4;

/** A whole frame, smoothed and on a few hundred square pixels. */
struct Survey
{
  explicit Survey(const PathMap & path)
  {
    const std::array<double, 2> field{ (path.width - 1) * path.pitch[0], (path.height - 1) * path.pitch[1] };
    grid.pitch = std::max({ path.pitch[0], path.pitch[1], field[0] / 320, field[1] / 320 });
    last = { static_cast<int>(field[0] / grid.pitch), static_cast<int>(field[1] / grid.pitch) };
    grid.box = { 0, 0, (last[0] / Box::Lanes + 1) * Box::Lanes, last[1] + 1 };
    smoothed = grid.Sample(path, 1.2);
  }

  /** The sum of squares of what lies below zero. */
  double
  Dips() const
  {
    const auto add = [](double sum, double value) { return value < 0 ? sum + value * value : sum; };
    return std::accumulate(smoothed.values.begin(), smoothed.values.end(), 0.0, add);
  }

  Grid               grid;
  std::array<int, 2> last{}; ///< the column and the row that are still in the frame
  Patch              smoothed;
};

/** The regions above a level that somewhere reach `peak`, the greatest first. */
std::vector<Region>
RegionsAbove(const Patch & path, double level, double peak)
{
  using Mask = Image<unsigned char, 2>;
  using Labels = Image<unsigned int, 2>;
  const auto mask = Mask::New();
  mask->SetRegions(Size<2>{ static_cast<SizeValueType>(path.box.right), static_cast<SizeValueType>(path.box.bottom) });
  mask->Allocate();
  std::transform(
    path.values.begin(), path.values.end(), mask->GetBufferPointer(), [level](float value) { return value > level; });
  // The plain ConnectedComponentImageFilter steps from a null pointer, at which a sanitizer stops.
  const auto labelling = ScalarConnectedComponentImageFilter<Mask, Labels>::New();
  labelling->SetDistanceThreshold(0);
  labelling->SetInput(mask);
  labelling->SetNumberOfWorkUnits(1);
  labelling->Update();

  std::map<unsigned int, Region> labelled;
  const unsigned int *           label = labelling->GetOutput()->GetBufferPointer();
  for (int y = 0; y < path.box.bottom; ++y)
  {
    for (int x = 0; x < path.box.right; ++x, ++label)
    {
      if (*path.At(x, y) > level)
      {
        labelled[*label].push_back({ x, y });
      }
    }
  }
  std::vector<Region> regions;
  for (auto & [number, region] : labelled)
  {
    if (std::any_of(region.begin(), region.end(), [&](const auto & at) { return *path.At(at[0], at[1]) > peak; }))
    {
      regions.push_back(std::move(region));
    }
  }
  std::stable_sort(regions.begin(), regions.end(), [](const auto & a, const auto & b) { return a.size() > b.size(); });
  return regions;
}

Ellipsoid
EllipseOf(const Region & region)
{
  const auto count = static_cast<double>(region.size());
  Ellipsoid  ellipse;
  for (const auto & [x, y] : region)
  {
    ellipse.x += x / count;
    ellipse.y += y / count;
  }
  double xx = 1.0 / 12;
  double xy = 0;
  double yy = xx;
  for (const auto & [x, y] : region)
  {
    xx += (x - ellipse.x) * (x - ellipse.x) / count;
    xy += (x - ellipse.x) * (y - ellipse.y) / count;
    yy += (y - ellipse.y) * (y - ellipse.y) / count;
  }
  const double variance = std::sqrt(xx * yy - xy * xy);
  ellipse.radius = 2 * std::sqrt(variance);
  ellipse.stretch = (xx - yy) / (2 * variance);
  ellipse.shear = xy / variance;
  return ellipse;
}

/** Whether a region comes within `gap` of another. */
bool
IsNear(const Region & region, const Region & other, double gap)
{
  const Ellipsoid ellipse = EllipseOf(region);
  return std::any_of(other.begin(), other.end(), [&](const auto & at) {
    return (ellipse.Reach(at[0], at[1]) - 1) * ellipse.radius < gap;
  });
}
} // namespace

bool
LevelRoundEmbryo(PathMap & path)
{
  PathMap    byRim = path;
  const bool isSure = PathBackground().TakeOff(path);

  // In noise, the dome of a great embryo can pass for a curved background. The frame's rim then leaves fewer dips.
  const int  rim = std::min(path.width, path.height) / 25 + 1;
  const auto isOnRim = [&](int x, int y) { return std::min({ x, y, path.width - 1 - x, path.height - 1 - y }) < rim; };
  if (TakeOffKnownBackground(byRim, 2, isOnRim) && Survey(byRim).Dips() < Survey(path).Dips() / 4)
  {
    path = std::move(byRim);
  }
  return isSure;
}

std::optional<Silhouette>
FindSilhouette(const PathMap & path)
{
  const Survey survey(path);
  const auto & grid = survey.grid;
  const auto & smoothed = survey.smoothed;

  // Objects only add to the path, so what lies below zero is noise.
  std::vector<float> dips;
  float              highest = 0;
  for (const float value : smoothed.values)
  {
    highest = std::max(highest, value);
    dips.push_back(value < 0 ? -value : NAN);
  }
  const double noise = 1.48 * Median(dips);
  const double level = std::max(3 * noise, 0.025 * highest);
  const auto   regions = RegionsAbove(smoothed, level, std::max({ 8 * noise, 2 * level, LeastPath }));
  const double leastRadius = std::max(LeastRadius, LeastPixels * std::max(path.pitch[0], path.pitch[1]));
  if (regions.empty() || EllipseOf(regions[0]).radius * grid.pitch < leastRadius)
  {
    return std::nullopt;
  }

  Region       embryo = regions[0];
  Silhouette   silhouette;
  const double gap = 0.25 * EllipseOf(embryo).radius;
  for (auto region = regions.begin() + 1; region != regions.end(); ++region)
  {
    if (IsNear(*region, embryo, gap))
    {
      embryo.insert(embryo.end(), region->begin(), region->end());
    }
    else
    {
      silhouette.othersArea += static_cast<double>(region->size());
    }
  }
  const auto      area = static_cast<double>(embryo.size());
  const Ellipsoid ellipse = EllipseOf(embryo);
  int             onBorder = 0;
  for (const auto & [x, y] : embryo)
  {
    silhouette.extent = std::max(silhouette.extent, grid.pitch * std::hypot(x - ellipse.x, y - ellipse.y));
    silhouette.raggedness += ellipse.Reach(x, y) > 1 ? 1 / area : 0;
    onBorder +=
      (x == 0 || y == 0 || x == survey.last[0] || y == survey.last[1]) && *smoothed.At(x, y) > 0.15 * highest ? 1 : 0;
  }
  silhouette.ellipse = ellipse.Scaled(grid.pitch);
  silhouette.touchesBorder = onBorder > 0.1 * ellipse.radius;
  silhouette.othersArea /= area;
  return silhouette;
}
} // namespace itk::optics::embryo
