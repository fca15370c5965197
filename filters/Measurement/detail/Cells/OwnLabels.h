// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsOwnLabels_h
#define itkOpticsOwnLabels_h

#include "Core/detail/SeriesInput.h"

namespace itk::optics
{
/** A user's image of labels, numbered anew. */
struct OwnLabels
{
  /** Throws an Error that has `name` unless all are whole numbers. NaN is no cell. */
  OwnLabels(const RealImage & image, const std::string & name);

  std::vector<int>    numbers; ///< of each pixel, from 1; or zero
  std::vector<double> values;  ///< the user's label of each number, from 1
};
} // namespace itk::optics

#endif
