// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsRuns_h
#define itkOpticsRuns_h

#include <vector>

namespace itk::optics::doublestar
{
/** Sums over runs of consecutive frames. How the runs differ gives every error, whatever its cause. */
struct Runs
{
  std::vector<std::vector<float>> sums;
  std::vector<double>             shares; ///< of all frames

  /** Of all runs, and of each what it has beyond its share of that. */
  std::vector<float>
  Total() const;

  std::vector<std::vector<float>>
  Deviations() const;
};

/** The variance of a weighted sum over the total, from such deviations. */
double
VarianceOf(const std::vector<std::vector<float>> & deviations, const std::vector<double> & weights);

/** By how much that sum differs between some consecutive runs and the others, if all frames were like either. It is
 * zero unless the step is far beyond the scatter from one run to the next. */
double
ClearStepOf(const std::vector<std::vector<float>> & deviations, const std::vector<double> & weights);
} // namespace itk::optics::doublestar

#endif
