// SPDX-License-Identifier: Apache-2.0
#include "Measurement/detail/Cells/CellHistory.h"

#include "Core/detail/Quantile.h"

#include <map>

namespace itk::optics
{
namespace
{
/** In volume a frame: Theil and Sen's median of slopes, which a few wrong frames leave alone. No slope spans a stay at
 * the border, where the cell may have divided unseen. */
double
GrowthOf(const std::vector<const CellRecord *> & track)
{
  const auto          isCut = [](const CellRecord * record) { return record->cell.meetsBorder; };
  std::vector<double> slopes;
  for (auto start = track.begin(); start != track.end();)
  {
    const auto           end = std::find_if(start, track.end(), isCut);
    const std::ptrdiff_t frames = end - start;
    const std::ptrdiff_t stride = frames / 32 + 1;
    for (std::ptrdiff_t first = 0; first < frames; ++first)
    {
      for (std::ptrdiff_t last = first + stride; last < frames; last += stride)
      {
        slopes.push_back((start[last]->cell.volume - start[first]->cell.volume) /
                         static_cast<double>(start[last]->frame - start[first]->frame));
      }
    }
    start = std::find_if_not(end, track.end(), isCut);
  }
  return slopes.size() < 3 ? NAN : Median(slopes);
}
} // namespace

OpticsTable
TableOfCells(const std::vector<CellRecord> & records, double interval, double increment)
{
  std::map<int, std::vector<const CellRecord *>> tracks;
  for (const CellRecord & record : records)
  {
    tracks[record.track].push_back(&record);
  }
  constexpr double      hour = 3600;
  std::map<int, double> growths;
  for (const auto & [number, track] : tracks)
  {
    growths[number] = GrowthOf(track) / increment / interval * hour;
  }
  OpticsTable table({ "frame",
                      "time_s",
                      "track",
                      "parent_track",
                      "label",
                      "x_um",
                      "y_um",
                      "area_um2",
                      "dry_mass_pg",
                      "peak_path_nm",
                      "meets_border",
                      "growth_pg_per_h" });
  for (const CellRecord & record : records)
  {
    const auto   frame = static_cast<double>(record.frame);
    const Cell & cell = record.cell;
    table.AddRow({ frame,
                   frame * interval,
                   static_cast<double>(record.track),
                   record.parent > 0 ? static_cast<double>(record.parent) : NAN,
                   record.label,
                   cell.centre[0],
                   cell.centre[1],
                   cell.area,
                   std::isnan(cell.peak) ? NAN : cell.volume / increment,
                   1e3 * cell.peak,
                   cell.meetsBorder ? 1.0 : 0.0,
                   growths[record.track] });
  }
  return table;
}
} // namespace itk::optics
