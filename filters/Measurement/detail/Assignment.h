// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsAssignment_h
#define itkOpticsAssignment_h

#include <vector>

namespace itk::optics
{
/** A column that a row may take. */
struct Offer
{
  int    column;
  double cost;
};

/** Gives each row one of its offers or none, and each column to one row at most, at the least cost in all. To take
 * none costs nothing, so only offers below zero count. Returns each row's column, or -1. */
std::vector<int>
Assign(const std::vector<std::vector<Offer>> & offers, int columns);
} // namespace itk::optics

#endif
