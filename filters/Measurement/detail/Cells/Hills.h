// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsHills_h
#define itkOpticsHills_h

#include "Measurement/detail/Cells/Relief.h"

#include <algorithm>
#include <functional>

namespace itk::optics
{
/** The sums over a part of a relief, in bins. */
struct Hill
{
  double                volume{};
  double                squares{};
  std::array<double, 5> moments{}; ///< of x, y, xx, xy and yy
  float                 peak{};
  int                   bins{};
  float                 summit{}; ///< on the surface that is climbed

  void
  Add(const Hill & other)
  {
    bins += other.bins;
    volume += other.volume;
    squares += other.squares;
    std::transform(moments.begin(), moments.end(), other.moments.begin(), moments.begin(), std::plus<>());
    peak = std::max(peak, other.peak);
    summit = std::max(summit, other.summit);
  }

  /** Of a flat object with that volume and those squares. */
  double
  Area() const
  {
    return volume * volume / squares;
  }
};

/** Where two hills meet. */
struct Cut
{
  std::array<int, 2> hills;
  float              section; ///< the area of the upright face between them
  float              pass;    ///< the highest way from one to the other, on that surface
  int                at{};    ///< the bin of that pass
};

/** A watershed: each bin at which a surface is above zero belongs to the summit to which it climbs. */
struct Hills
{
  Hills(const Relief & relief, const std::vector<float> & surface);

  std::vector<int>  labels; ///< zero for the dish
  std::vector<Hill> hills;  ///< by label
  std::vector<Cut>  cuts;   ///< one for each pair
};
} // namespace itk::optics

#endif
