// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsNecks_h
#define itkOpticsNecks_h

#include "Measurement/detail/Cells/Relief.h"

namespace itk::optics
{
/** Where the outline narrows between two cells. All but the height is in bins. */
struct Neck
{
  int              middle;
  int              radius;
  float            cellHeight; ///< the usual one of the lower cell
  std::vector<int> chord;      ///< from the dish to the dish; its bins meet at their sides
};

/** The necks that have no valley, since cells with steep rims lie over each other there. `distances` are from the dish.
 */
std::vector<Neck>
FilledNecks(const Relief & relief, const std::vector<float> & distances);
} // namespace itk::optics

#endif
