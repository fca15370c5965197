// SPDX-License-Identifier: Apache-2.0
#include "Measurement/detail/DoubleStar/Runs.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

namespace itk::optics::doublestar
{
std::vector<float>
Runs::Total() const
{
  std::vector<float> total(sums[0].size());
  for (const auto & sum : sums)
  {
    std::transform(sum.begin(), sum.end(), total.begin(), total.begin(), std::plus<>());
  }
  return total;
}

std::vector<std::vector<float>>
Runs::Deviations() const
{
  const std::vector<float> total = Total();
  auto                     deviations = sums;
  for (std::size_t run = 0; run < sums.size(); ++run)
  {
    std::transform(
      sums[run].begin(), sums[run].end(), total.begin(), deviations[run].begin(), [&](float own, float all) {
        return static_cast<float>(own - shares[run] * all);
      });
  }
  return deviations;
}

double
VarianceOf(const std::vector<std::vector<float>> & deviations, const std::vector<double> & weights)
{
  double squares = 0;
  for (const auto & run : deviations)
  {
    squares += std::pow(std::inner_product(weights.begin(), weights.end(), run.begin(), 0.0), 2);
  }
  // One degree of freedom is the mean's, and with one more the root covers as often as Student's t does.
  const auto count = static_cast<double>(deviations.size());
  return squares * count / (count - 2);
}

double
ClearStepOf(const std::vector<std::vector<float>> & deviations, const std::vector<double> & weights)
{
  constexpr double    meanDifference = 1.128; // of two normal numbers
  constexpr double    beyondChance = 6;       // one steady burst in 5000 has such a step
  const auto          count = static_cast<double>(deviations.size());
  std::vector<double> runs;
  double              scatter = 0;
  for (const auto & run : deviations)
  {
    const double own = count * std::inner_product(weights.begin(), weights.end(), run.begin(), 0.0);
    scatter += runs.empty() ? 0 : std::abs(own - runs.back()) / (count - 1) / meanDifference;
    runs.push_back(own);
  }
  double clearest = beyondChance * scatter;
  double step = 0;
  for (std::size_t first = 0; first < runs.size(); ++first)
  {
    double sum = 0;
    for (std::size_t last = first; last + 1 < runs.size(); ++last)
    {
      sum += runs[last];
      const auto   within = static_cast<double>(last + 1 - first);
      const double weight = within * (count - within) / count;
      if (const double clarity = std::abs(sum) / std::sqrt(weight); clarity > clearest)
      {
        clearest = clarity;
        step = std::abs(sum) / weight;
      }
    }
  }
  return step;
}
} // namespace itk::optics::doublestar
