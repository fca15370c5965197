// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsRelief_h
#define itkOpticsRelief_h

#include "Measurement/detail/PathMap.h"

namespace itk::optics
{
/** A level path as the search for cells sees it: binned as far as they allow, smoothed, and within a frame of zeros. */
struct Relief
{
  explicit Relief(const PathMap & map);

  /** The index of the bin with that pixel. */
  int
  At(int x, int y) const
  {
    return (y / bin + 1) * width + x / bin + 1;
  }

  /** From an index to those of its neighbours: first across the sides, then across the corners. */
  std::array<int, 8>
  Neighbours() const
  {
    return { -1, 1, -width, width, -width - 1, -width + 1, width - 1, width + 1 };
  }

  int                bin;
  int                width; ///< with the frame
  int                height;
  std::vector<float> heights;
  float              noise{};
  float              floor{}; ///< above which something lies on the dish
};
} // namespace itk::optics

#endif
