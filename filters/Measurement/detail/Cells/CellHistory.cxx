// SPDX-License-Identifier: Apache-2.0
#include "Measurement/detail/Cells/CellHistory.h"

#include "Core/detail/Quantile.h"

#include <map>

namespace itk::optics
{
namespace
{
/** In volume a frame: Theil and Sen's median of slopes, which a few wrong frames leave alone. */
double
GrowthOf(const std::vector<const CellRecord *> & whole)
{
  const std::size_t   stride = whole.size() / 32 + 1;
  std::vector<double> slopes;
  for (std::size_t first = 0; first < whole.size(); ++first)
  {
    for (std::size_t last = first + stride; last < whole.size(); last += stride)
    {
      slopes.push_back((whole[last]->cell.volume - whole[first]->cell.volume) /
                       static_cast<double>(whole[last]->frame - whole[first]->frame));
    }
  }
  return whole.size() < 3 ? NAN : Median(slopes);
}
} // namespace

OpticsTable
TableOfCells(const std::vector<CellRecord> & records, double interval, double increment)
{
  std::map<int, std::vector<const CellRecord *>> tracks;
  for (const CellRecord & record : records)
  {
    std::vector<const CellRecord *> & whole = tracks[record.track];
    whole.insert(whole.end(), record.cell.meetsBorder ? 0 : 1, &record);
  }
  constexpr double      hour = 3600;
  std::map<int, double> growths;
  for (const auto & [track, whole] : tracks)
  {
    growths[track] = GrowthOf(whole) / increment / interval * hour;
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
