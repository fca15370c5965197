// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsCellHistory_h
#define itkOpticsCellHistory_h

#include "Measurement/detail/Cells/CellMeasures.h"
#include "itkOpticsTable.h"

namespace itk::optics
{
/** A cell in a frame. */
struct CellRecord
{
  std::size_t frame{};
  int         track{};
  int         parent{};
  double      label{}; ///< the value of its pixels among the labels
  Cell        cell;
};

/** The table of cells, with each track's growth. `interval` is in seconds, or NaN; `increment` in um^3/pg. */
OpticsTable
TableOfCells(const std::vector<CellRecord> & records, double interval, double increment);
} // namespace itk::optics

#endif
