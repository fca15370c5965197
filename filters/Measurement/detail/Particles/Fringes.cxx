// SPDX-License-Identifier: Apache-2.0
#include "Measurement/detail/Particles/Fringes.h"

#include <algorithm>
#include <array>
#include <cmath>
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
  // Each node of a coarse grid gets the mean round it, and then that of what is left, which brings out slopes at the
  // edges.
  const auto gridOf = [&](int side) {
    const int                          intervals = std::max(6 * side / std::max(width, height), 1);
    std::vector<std::pair<int, float>> places(side); // the node before, and the share of the way to the next
    for (int place = 0; place < side; ++place)
    {
      const double inNodes = (place + 0.5) * intervals / side;
      places[place] = { static_cast<int>(inNodes), static_cast<float>(inNodes - std::floor(inNodes)) };
    }
    return places;
  };
  const auto columns = gridOf(width);
  const auto rows = gridOf(height);
  const int  across = columns.back().first + 2;
  const auto forEach = [&](int stride, const auto & visit) {
    for (int y = 0; y < height; y += stride)
    {
      for (int x = y / stride % stride; x < width; x += stride)
      {
        const float right = columns[x].second;
        const float down = rows[y].second;
        const int   node = rows[y].first * across + columns[x].first;
        visit(x,
              y,
              std::array{ node, node + 1, node + across, node + across + 1 },
              std::array{ (1 - right) * (1 - down), right * (1 - down), (1 - right) * down, right * down });
      }
    }
  };
  std::vector<float> nodes(static_cast<std::size_t>(across) * (rows.back().first + 2));
  const auto         between = [&](const auto & at, const auto & shares) {
    return shares[0] * nodes[at[0]] + shares[1] * nodes[at[1]] + shares[2] * nodes[at[2]] + shares[3] * nodes[at[3]];
  };
  for (int pass = 0; pass < 3; ++pass)
  {
    std::vector<std::array<double, 2>> sums(nodes.size());
    forEach(std::max(width, height) / 400 + 1, [&](int x, int y, const auto & at, const auto & shares) {
      const float left = At(x, y) - between(at, shares);
      for (int corner = 0; corner < 4; ++corner)
      {
        sums[at[corner]] = { sums[at[corner]][0] + shares[corner] * left, sums[at[corner]][1] + shares[corner] };
      }
    });
    std::transform(sums.begin(), sums.end(), nodes.begin(), nodes.begin(), [](const auto & sum, float node) {
      return node + static_cast<float>(sum[0] / sum[1]);
    });
  }
  Fringes trend = *this;
  forEach(1, [&](int x, int y, const auto & at, const auto & shares) { trend.At(x, y) = between(at, shares); });
  return trend;
}

double
Fringes::MeanSquare() const
{
  return std::inner_product(values.begin(), values.end(), values.begin(), 0.0) / static_cast<double>(values.size());
}
} // namespace itk::optics
