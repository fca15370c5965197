// SPDX-License-Identifier: Apache-2.0
#include "Measurement/detail/Cells/CellSearch.h"

#include "Measurement/detail/Cells/Domes.h"
#include "Measurement/detail/Cells/HillRange.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace itk::optics
{
namespace
{
/** The volume of the hill in which the median picogram lies. `rising` is in that order. */
double
UsualVolume(const HillRange & range, const std::vector<int> & rising)
{
  const auto add = [&](double sum, int hill) { return sum + range.hills[hill].volume; };
  double     left = std::accumulate(rising.begin(), rising.end(), 0.0, add) / 2;
  const auto median =
    std::find_if(rising.begin(), rising.end(), [&](int hill) { return (left -= range.hills[hill].volume) <= 0; });
  return median == rising.end() ? 0 : range.hills[*median].volume;
}

/** Where two cells lie over each other their paths add up to a hill that belongs to both: it is small, and about as
 * much of it faces the other cell as its own. Its number becomes -1, for them to share out. */
void
FreeOverlaps(const Hills & found, HillRange & range, std::vector<int> & numbers)
{
  std::vector<std::array<float, 2>> sections(numbers.size()); // to its own cell, and to others
  for (const Cut & cut : found.cuts)
  {
    for (const int hill : cut.hills)
    {
      sections[hill][numbers[cut.hills[0]] == numbers[cut.hills[1]] ? 0 : 1] += cut.section;
    }
  }
  for (int hill = 1; hill < static_cast<int>(numbers.size()); ++hill)
  {
    const bool isSmall = found.hills[hill].volume < 0.25 * range.hills[range.RootOf(hill)].volume;
    numbers[hill] = numbers[hill] > 0 && isSmall && sections[hill][1] > 0.5f * sections[hill][0] ? -1 : numbers[hill];
  }
}

/** Lets each cell spread over the dish by so many bins, and over the bins of -1. */
void
Spread(const Relief & relief, const std::vector<int> & margins, std::vector<int> & labels)
{
  const auto       neighbours = relief.Neighbours();
  std::vector<int> front;
  const auto       isAtRim = [width = relief.width](const int & label) {
    const int * at = &label;
    return label > 0 && std::min({ at[-1], at[1], at[-width], at[width] }) <= 0;
  };
  const auto end = labels.end() - relief.width;
  for (auto at = labels.begin() + relief.width; (at = std::find_if(at, end, isAtRim)) != end; ++at)
  {
    front.push_back(static_cast<int>(at - labels.begin()));
  }
  for (int step = 0; !front.empty(); ++step)
  {
    for (const int at : std::exchange(front, {}))
    {
      const int  x = at % relief.width;
      const bool isInFrame =
        x == 0 || x == relief.width - 1 || at < relief.width || at / relief.width == relief.height - 1;
      const int sides = isInFrame ? 0 : 4 + step % 2 * 4;
      for (int side = 0; side < sides; ++side)
      {
        if (const int other = at + neighbours[side]; labels[other] < (step < margins[labels[at]] ? 1 : 0))
        {
          labels[other] = labels[at];
          front.push_back(other);
        }
      }
    }
  }
  std::transform(labels.begin(), labels.end(), labels.begin(), [](int label) { return std::max(label, 0); });
}
} // namespace

Territories
FindCells(const Relief & relief, double pixelArea, double leastVolume)
{
  Hills     found(relief, DomesOf(relief));
  HillRange range(found);

  std::vector<int> rising;
  for (int hill = 1; hill < static_cast<int>(found.hills.size()); ++hill)
  {
    rising.insert(rising.end(), range.RootOf(hill) == hill ? 1 : 0, hill);
  }
  std::stable_sort(
    rising.begin(), rising.end(), [&](int a, int b) { return range.hills[a].volume < range.hills[b].volume; });
  constexpr double smallCell = 0.9; // 5 pg
  constexpr double leastBins = 10;  // one hot pixel is smoothed to 7
  const double     binArea = pixelArea * relief.bin * relief.bin;
  const double     least =
    leastVolume > 0 ? leastVolume / binArea : std::min(0.04 * UsualVolume(range, rising), smallCell / binArea);
  const auto isCell = [&](const Hill & hill) {
    return hill.volume >= least && hill.peak > 6 * relief.noise && hill.Area() >= leastBins;
  };
  for (const int hill : rising)
  {
    if (!isCell(range.hills[hill]))
    {
      range.JoinToNeighbour(hill);
    }
  }

  // In the order in which the rows meet them.
  Territories      cells{ std::move(found.labels), { 0 } };
  std::vector<int> numbers(found.hills.size());
  std::vector<int> margins{ 0 };
  for (int hill = 1; hill < static_cast<int>(numbers.size()); ++hill)
  {
    const int    root = range.RootOf(hill);
    const Hill & whole = range.hills[root];
    if (numbers[root] == 0 && isCell(whole))
    {
      numbers[root] = static_cast<int>(cells.peaks.size());
      cells.peaks.push_back(whole.peak);
      margins.push_back(std::max(2, static_cast<int>(std::lround(std::sqrt(whole.Area()) / 7))));
    }
    numbers[hill] = numbers[root];
  }
  FreeOverlaps(found, range, numbers);
  std::transform(
    cells.labels.begin(), cells.labels.end(), cells.labels.begin(), [&](int hill) { return numbers[hill]; });
  Spread(relief, margins, cells.labels);
  return cells;
}
} // namespace itk::optics
