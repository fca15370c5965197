// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsCellMeasures_h
#define itkOpticsCellMeasures_h

#include "Measurement/detail/PathMap.h"

namespace itk::optics
{
/** What is measured of one cell, in micrometres. */
struct Cell
{
  std::array<double, 2> centre{}; ///< of its mass, from the first pixel's centre
  double                area{};
  double                volume{}; ///< the integral of its path
  float                 peak{};
  bool                  meetsBorder{}; ///< of the image, or of its data
};

/** The cells of one frame. */
struct Dish
{
  std::vector<Cell> cells;
  std::vector<int>  labels; ///< of each pixel: its cell's place in that list, from 1, or zero
};

/** Finds the cells of a level path, and with `levels` levels it again on what lies between them. */
Dish
FindAndMeasureCells(PathMap & map, bool levels, double leastVolume);

/** Measures exactly the pixels of each label, from 1 to `count`. */
Dish
MeasureLabelledCells(const PathMap & map, std::vector<int> labels, int count);
} // namespace itk::optics

#endif
