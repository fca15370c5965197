// SPDX-License-Identifier: Apache-2.0
#include "Measurement/detail/Cells/Domes.h"

#include "Core/detail/Host.h"
#include "Measurement/detail/Cells/Necks.h"

#include <algorithm>
#include <cmath>

namespace itk::optics
{
namespace
{
/** From the dish, in bins: two passes of a chamfer. The foot of a steep edge is blur, and counts as dish. */
ITK_OPTICS_VECTORIZED std::vector<float>
DistancesIn(const Relief & relief)
{
  constexpr float    corner = 1.4f;
  const int          width = relief.width;
  const float *      heights = relief.heights.data();
  const float        floor = relief.floor;
  std::vector<float> distances(relief.heights.size());
  for (int at = width, end = static_cast<int>(distances.size()) - width; at < end; ++at)
  {
    const float beside = std::max({ heights[at - 1], heights[at + 1], heights[at - width], heights[at + width] });
    distances[at] = heights[at] > std::max(floor, beside / 2) ? 1e6f : 0.f;
  }
  for (const int way : { 1, -1 })
  {
    for (int done = 1; done < relief.height - 1; ++done)
    {
      float *       row = &distances[static_cast<std::size_t>(way > 0 ? done : relief.height - 1 - done) * width];
      const float * last = row - static_cast<std::ptrdiff_t>(way) * width;
      for (int x = 1; x < width - 1; ++x)
      {
        const auto straight = std::min(row[x], last[x] + 1);
        row[x] = std::min(straight, std::min(last[x - 1], last[x + 1]) + corner);
      }
      for (int count = 1, x = way > 0 ? 1 : width - 2; count < width - 1; ++count, x += way)
      {
        // NOLINTNEXTLINE(readability-use-std-min-max): it is seldom so, and with a branch the next pixel need not wait
        if (row[x] > row[x - way] + 1)
        {
          row[x] = row[x - way] + 1;
        }
      }
    }
  }
  return distances;
}

/** Lowers the ridge round a neck to the cells' own height. As a summit it would part a red blood cell's ring. */
void
LowerRidge(const Neck & neck, int width, std::vector<float> & heights)
{
  const int rows = static_cast<int>(heights.size()) / width;
  const int x = neck.middle % width;
  const int y = neck.middle / width;
  for (int row = std::max(y - neck.radius, 0); row < std::min(y + neck.radius + 1, rows); ++row)
  {
    for (int column = std::max(x - neck.radius, 0); column < std::min(x + neck.radius + 1, width); ++column)
    {
      float & height = heights[row * width + column];
      height = std::min(height, neck.cellHeight);
    }
  }
}
} // namespace

std::vector<float>
DomesOf(const Relief & relief)
{
  const std::vector<float> distances = DistancesIn(relief);
  std::vector<float>       domes = relief.heights;
  for (const Neck & neck : FilledNecks(relief, distances))
  {
    LowerRidge(neck, relief.width, domes);
    std::for_each(neck.chord.begin(), neck.chord.end(), [&](int at) { domes[at] = 0; });
  }
  std::transform(
    domes.begin(), domes.end(), distances.begin(), domes.begin(), [floor = relief.floor](float path, float distance) {
      return path > floor ? path * std::sqrt(std::sqrt(distance + 1)) : 0;
    });
  return domes;
}
} // namespace itk::optics
