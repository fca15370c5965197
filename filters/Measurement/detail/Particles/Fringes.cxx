// SPDX-License-Identifier: Apache-2.0
#include "Measurement/detail/Particles/Fringes.h"

#include <algorithm>
#include <numeric>

namespace itk::optics
{
Fringes
Fringes::Halved() const
{
  const auto halve = [](int to, int side, const auto & at) {
    return (at(std::max(2 * to - 1, 0)) + 3 * (at(2 * to) + at(std::min(2 * to + 1, side - 1))) +
            at(std::min(2 * to + 2, side - 1))) /
           8;
  };
  Fringes            half{ (width + 1) / 2, (height + 1) / 2, {} };
  std::vector<float> row(width);
  for (int y = 0; y < half.height; ++y)
  {
    for (int x = 0; x < width; ++x)
    {
      row[x] = halve(y, height, [&](int from) { return At(x, from); });
    }
    for (int x = 0; x < half.width; ++x)
    {
      half.values.push_back(halve(x, width, [&](int from) { return row[from]; }));
    }
  }
  return half;
}

Fringes
Fringes::Trend() const
{
  Fringes coarse = Halved();
  double  bin = 2;
  for (; std::max(coarse.width, coarse.height) > 12 && std::min(coarse.width, coarse.height) > 3; bin *= 2)
  {
    coarse = coarse.Halved();
  }
  // Linear between the coarse pixels, and beyond the outer ones.
  const auto between = [bin](int place, int side) {
    const double inBins = (place + 0.5) / bin - 0.5;
    const int    first = std::clamp(static_cast<int>(inBins), 0, side - 2);
    return std::pair(first, static_cast<float>(inBins - first));
  };
  std::vector<std::pair<int, float>> columns(width);
  std::generate(columns.begin(), columns.end(), [&, x = 0]() mutable { return between(x++, coarse.width); });
  Fringes trend{ width, height, {} };
  trend.values.reserve(values.size());
  for (int y = 0; y < height; ++y)
  {
    const auto [top, down] = between(y, coarse.height);
    for (const auto & [left, right] : columns)
    {
      const auto along = [&, left = left, right = right](int row) {
        return coarse.At(left, row) + right * (coarse.At(left + 1, row) - coarse.At(left, row));
      };
      trend.values.push_back(along(top) + down * (along(top + 1) - along(top)));
    }
  }
  return trend;
}

double
Fringes::MeanSquare() const
{
  return std::inner_product(values.begin(), values.end(), values.begin(), 0.0) / static_cast<double>(values.size());
}
} // namespace itk::optics
