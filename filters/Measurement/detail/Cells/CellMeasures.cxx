// SPDX-License-Identifier: Apache-2.0
#include "Measurement/detail/Cells/CellMeasures.h"

#include "Measurement/detail/Cells/CellSearch.h"
#include "Measurement/detail/PathBackground.h"

namespace itk::optics
{
namespace
{
/** Round each cell: left, top, right and bottom. */
using Boxes = std::vector<std::array<int, 4>>;

/** A field rings at its border, and along rows without fringes. That makes a hill beside a trough, which weighs nothing
 * or has its centre of mass in the outermost pixels. */
void
DropRinging(const PathMap & map, Boxes & boxes, Dish & dish)
{
  std::vector<int> numbers{ 0 };
  std::size_t      kept = 0;
  for (std::size_t i = 0; i < dish.cells.size(); ++i)
  {
    const Cell & cell = dish.cells[i];
    const double x = cell.centre[0] / cell.volume;
    const double y = cell.centre[1] / cell.volume;
    const bool   isCell = cell.volume > 0 && std::min({ x, y, map.width - 1 - x, map.height - 1 - y }) > 0.5;
    if (isCell)
    {
      boxes[kept] = boxes[i];
      dish.cells[kept++] = cell;
    }
    numbers.push_back(isCell ? static_cast<int>(kept) : 0);
  }
  if (kept < dish.cells.size())
  {
    dish.cells.resize(kept);
    std::for_each(dish.labels.begin(), dish.labels.end(), [&](int & label) { label = numbers[label]; });
  }
}

/** From sums over pixels to lengths. */
void
FinishSums(const PathMap & map, const Boxes & boxes, Dish & dish)
{
  auto box = boxes.begin();
  for (Cell & cell : dish.cells)
  {
    // A label of the user's may lie on no cell, or on no data, and then has no centre of mass.
    const auto & [left, top, right, bottom] = *box++;
    cell.centre = { cell.centre[0] / cell.volume, cell.centre[1] / cell.volume };
    if (!(cell.centre[0] >= left - 0.5 && cell.centre[0] <= right && cell.centre[1] >= top - 0.5 &&
          cell.centre[1] <= bottom))
    {
      cell.centre = { (left + right - 1) / 2.0, (top + bottom - 1) / 2.0 };
    }
    cell.centre = { cell.centre[0] * map.pitch[0], cell.centre[1] * map.pitch[1] };
    cell.peak = std::isinf(cell.peak) ? NAN : cell.peak;
    cell.area *= map.pitch[0] * map.pitch[1];
    cell.volume *= map.pitch[0] * map.pitch[1];
  }
}

/** Sums the path over each label of dish.labels, and keeps the label only where isBody(label, x, y, path). */
template <typename TIsBody>
Boxes
Measure(const PathMap & map, Dish & dish, const TIsBody & isBody)
{
  const std::ptrdiff_t width = map.width;
  Boxes                boxes(dish.cells.size(), { map.width, map.height, 0, 0 });
  for (int y = 0; y < map.height; ++y)
  {
    const float * row = &map.values[y * width];
    int *         labels = &dish.labels[y * width];
    const bool    isOuterRow = y == 0 || y == map.height - 1;
    for (int x = 0; x < map.width;)
    {
      const int label = labels[x];
      if (label == 0)
      {
        ++x;
        continue;
      }
      Cell      cell = dish.cells[label - 1];
      double    sum = 0;
      const int first = x;
      for (; x < map.width && labels[x] == label; ++x)
      {
        const double path = std::isnan(row[x]) ? 0 : row[x];
        sum += path;
        cell.centre[0] += path * x;
        if (!isBody(label, x, y, row[x]))
        {
          labels[x] = 0;
          continue;
        }
        cell.area += 1;
        cell.peak = std::max(cell.peak, row[x]);
        cell.meetsBorder = cell.meetsBorder || isOuterRow || x == 0 || x == map.width - 1 ||
                           std::isnan(row[x - 1] + row[x] + row[x + 1] + row[x - width] + row[x + width]);
      }
      cell.volume += sum;
      cell.centre[1] += sum * y;
      dish.cells[label - 1] = cell;
      auto & box = boxes[label - 1];
      box = { std::min(box[0], first), std::min(box[1], y), std::max(box[2], x), y + 1 };
    }
  }
  return boxes;
}
} // namespace

Dish
FindAndMeasureCells(PathMap & map, bool levels, double leastVolume)
{
  const Relief      relief(map);
  const Territories found = FindCells(relief, map.pitch[0] * map.pitch[1], leastVolume);
  std::vector<int>  columns(map.width);
  std::vector<int>  rows(map.height);
  std::generate(columns.begin(), columns.end(), [&, x = 0]() mutable { return x++ / relief.bin; });
  std::generate(rows.begin(), rows.end(), [&, y = 0]() mutable { return relief.At(0, y++); });
  Dish dish{ std::vector<Cell>(found.peaks.size() - 1), std::vector<int>(map.values.size()) };
  auto label = dish.labels.begin();
  for (const int row : rows)
  {
    label =
      std::transform(columns.begin(), columns.end(), label, [&](int column) { return found.labels[row + column]; });
  }
  const auto isEmpty = [&](int x, int y) { return dish.labels[static_cast<std::size_t>(y) * map.width + x] == 0; };
  const int  order =
    dish.cells.size() < 5 ? 1 : 2; // a curve through the rim of one cell says little of what lies under it
  if (levels && !dish.cells.empty() && TakeOffKnownBackground(map, order, isEmpty))
  {
    const auto covered =
      static_cast<double>(dish.labels.size() - std::count(dish.labels.begin(), dish.labels.end(), 0));
    TakeOffRipples(map, dish.labels, static_cast<int>(2 * std::sqrt(covered / static_cast<double>(dish.cells.size()))));
  }
  // The relief sees through the noise, and the pixels keep its blur from widening a sharp edge.
  Boxes boxes = Measure(map, dish, [&](int cell, int x, int y, float path) {
    const float edge = std::max(3 * relief.noise, 0.05f * found.peaks[cell]);
    const float smooth = relief.heights[rows[y] + columns[x]];
    return smooth > edge && (path > edge - 1.5f * map.noise || (smooth > found.peaks[cell] / 3 && !std::isnan(path)));
  });
  DropRinging(map, boxes, dish);
  FinishSums(map, boxes, dish);
  return dish;
}

Dish
MeasureLabelledCells(const PathMap & map, std::vector<int> labels, int count)
{
  Dish dish{ std::vector<Cell>(count), std::move(labels) };
  std::for_each(dish.cells.begin(), dish.cells.end(), [](Cell & cell) { cell.peak = -INFINITY; });
  FinishSums(map, Measure(map, dish, [](int, int, int, float) { return true; }), dish);
  return dish;
}
} // namespace itk::optics
