// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsPlot_h
#define itkOpticsPlot_h

#include "Measurement/detail/Sketch.h"

namespace itk::optics
{
/** The greatest of 1, 2 and 5 times a power of ten that does not exceed `most`. */
double
RoundStep(double most);

/** Curves over one axis. Both axes start at zero, and the upright one reaches at least 1. */
struct Plot
{
  /** Curves of one colour: the first solid, and the second dashed. One may be empty. */
  struct Pair
  {
    std::string                        name;
    std::array<std::vector<double>, 2> values;
  };

  /** The first ten pairs. */
  Sketch
  Draw() const;

  std::string         title;
  std::string         axisName;
  std::vector<double> axis; ///< rising
  std::vector<Pair>   pairs;
};
} // namespace itk::optics

#endif
