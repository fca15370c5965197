// SPDX-License-Identifier: Apache-2.0
#include "Measurement/detail/Cells/Hills.h"

#include "Core/detail/Host.h"
#include "Core/detail/Lattice.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace itk::optics
{
namespace
{
/** For each bin above zero, less than zero: minus the index of its steepest neighbour, or of itself. */
ITK_OPTICS_VECTORIZED std::vector<int>
Ascents(const Relief & relief, const std::vector<float> & surface)
{
  const auto       neighbours = relief.Neighbours();
  std::vector<int> ascents(surface.size());
  const float *    from = surface.data();
  int *            to = ascents.data();
  const int        end = static_cast<int>(ascents.size()) - relief.width - 1;
  ITK_OPTICS_INDEPENDENT
  for (int at = relief.width + 1; at < end; ++at)
  {
    int        step = 0;
    float      steepest = 0;
    const auto look = [&](int side, float perStep) {
      const float slope = (from[at + neighbours[side]] - from[at]) * perStep;
      step = slope > steepest ? neighbours[side] : step;
      steepest = slope > steepest ? slope : steepest;
    };
    ITK_OPTICS_UNROLL
    for (int side = 0; side < 4; ++side)
    {
      look(side, 1);
      look(side + 4, 0.7071f);
    }
    to[at] = from[at] > 0 ? -(at + step) : 0;
  }
  return ascents;
}
} // namespace

Hills::Hills(const Relief & relief, const std::vector<float> & surface)
  : labels(Ascents(relief, surface))
  , hills(1)
{
  const auto labelOf = [&](int start) {
    int top = start;
    while (labels[top] < 0 && labels[top] != -top)
    {
      top = -labels[top];
    }
    if (labels[top] < 0)
    {
      labels[top] = static_cast<int>(hills.size());
      hills.emplace_back().summit = surface[top];
    }
    while (labels[start] < 0)
    {
      start = -std::exchange(labels[start], labels[top]);
    }
    return labels[top];
  };
  // A slanted line crosses more sides of bins than it is long, by this on average.
  constexpr float               side = 0.785f;
  std::vector<std::vector<Cut>> ofHill;
  const auto                    meet = [&](int at, int other) {
    if (labels[other] == 0 || labels[other] == labels[at])
    {
      return;
    }
    const auto [first, second] = std::minmax(labels[at], labels[other]);
    ofHill.resize(hills.size());
    std::vector<Cut> & own = ofHill[second];
    auto cut = std::find_if(own.begin(), own.end(), [to = first](const Cut & known) { return known.hills[0] == to; });
    cut = cut == own.end() ? own.insert(cut, { { first, second }, 0, 0 }) : cut;
    cut->section += side * (relief.heights[at] + relief.heights[other]) / 2;
    if (const float pass = std::min(surface[at], surface[other]); pass > cut->pass)
    {
      cut->pass = pass;
      cut->at = at;
    }
  };
  for (int y = 1; y < relief.height - 1; ++y)
  {
    for (int x = 1, at = y * relief.width + 1; x < relief.width - 1; ++x, ++at)
    {
      if (labels[at] != 0)
      {
        const int    label = labelOf(at);
        const double height = relief.heights[at];
        hills[label].Add({ height,
                           height * height,
                           { height * x, height * y, height * x * x, height * x * y, height * y * y },
                           relief.heights[at],
                           1 });
        meet(at, at - 1);
        meet(at, at - relief.width);
      }
    }
  }
  for (const std::vector<Cut> & own : ofHill)
  {
    cuts.insert(cuts.end(), own.begin(), own.end());
  }
}
} // namespace itk::optics
