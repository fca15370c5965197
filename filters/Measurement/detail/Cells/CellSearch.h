// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsCellSearch_h
#define itkOpticsCellSearch_h

#include "Measurement/detail/Cells/Relief.h"

namespace itk::optics
{
/** The bins whose path counts towards each cell: its own, and a margin for its skirt. */
struct Territories
{
  std::vector<int>   labels; ///< from 1, on the relief's grid
  std::vector<float> peaks;  ///< of the relief, by label
};

/** Joins the hills of a relief until only waists lie between them. What then holds less than `leastVolume`, in cubic
 * micrometres, is debris; zero chooses that by the cells. */
Territories
FindCells(const Relief & relief, double pixelArea, double leastVolume);
} // namespace itk::optics

#endif
