// SPDX-License-Identifier: Apache-2.0
#include "Measurement/detail/Embryo/EmbryoGrid.h"

#include <algorithm>
#include <cmath>

namespace itk::optics::embryo
{
namespace
{
/** The weights of a frame's pixels along one axis, for one pixel of a grid. They sum to 1 with those beyond the frame.
 */
struct Taps
{
  Taps(double centre, double sigma, int size)
  {
    double sum = 0;
    for (int i = static_cast<int>(std::floor(centre - 3 * sigma)); i <= std::ceil(centre + 3 * sigma); ++i)
    {
      const double weight = std::exp(-0.5 * std::pow((i - centre) / sigma, 2));
      sum += weight;
      if (i >= 0 && i < size)
      {
        weights.emplace_back(i, weight);
      }
    }
    for (auto & tap : weights)
    {
      tap.second /= sum;
    }
  }

  std::vector<std::pair<int, double>> weights;
};
} // namespace

double
MeanProduct(const Patch & a, const Patch & b, const Ellipsoid & bounds, bool isInside)
{
  double sum = 0;
  double count = 1e-9;
  for (int y = a.box.top; y < a.box.bottom; ++y)
  {
    for (int x = a.box.left; x < a.box.right; ++x)
    {
      const double product = static_cast<double>(*a.At(x, y)) * *b.At(x, y);
      if (std::isfinite(product) && (isInside ? bounds.Reach(x, y) < 1 : bounds.Reach(x, y) > 1.15))
      {
        sum += product;
        ++count;
      }
    }
  }
  return sum / count;
}

Patch
WithoutBorder(Patch filtered)
{
  const Box & box = filtered.box;
  for (int y = box.top; y < box.bottom; ++y)
  {
    for (int x = box.left; x < box.right; ++x)
    {
      if (std::min({ x - box.left, y - box.top, box.right - 1 - x, box.bottom - 1 - y }) < OutlineReach)
      {
        *filtered.At(x, y) = NAN;
      }
    }
  }
  return filtered;
}

Patch
Grid::Sample(const PathMap & frame, double sigma) const
{
  const auto tapsOf = [&](int pixel, int axis) {
    return Taps((origin[axis] + pixel * pitch) / frame.pitch[axis],
                sigma * pitch / frame.pitch[axis],
                axis == 0 ? frame.width : frame.height);
  };
  std::vector<Taps> columns;
  for (int x = box.left; x < box.right; ++x)
  {
    columns.push_back(tapsOf(x, 0));
  }
  Patch means(box);
  for (int y = box.top; y < box.bottom; ++y)
  {
    std::vector<double> sums(frame.width);
    std::vector<double> shares(frame.width);
    const Taps          rows = tapsOf(y, 1);
    for (const auto & [row, weight] : rows.weights)
    {
      const float * values = &frame.values[static_cast<std::size_t>(row) * frame.width];
      for (int x = 0; x < frame.width; ++x)
      {
        sums[x] += std::isnan(values[x]) ? 0 : weight * values[x];
        shares[x] += std::isnan(values[x]) ? 0 : weight;
      }
    }
    for (int x = box.left; x < box.right; ++x)
    {
      double sum = 0;
      double share = 0;
      for (const auto & [column, weight] : columns[x - box.left].weights)
      {
        sum += weight * sums[column];
        share += weight * shares[column];
      }
      *means.At(x, y) = share > 0.25 ? static_cast<float>(sum / share) : NAN;
    }
  }
  return means;
}

Evidence
EvidenceOf(const Patch & path, double bulk)
{
  Evidence evidence{ WithoutBorder(Outlines(path, bulk)), Patch(path.box), bulk };
  for (std::size_t i = 0; i < path.values.size(); ++i)
  {
    float & value = evidence.outlines.values[i];
    evidence.known.values[i] = std::isfinite(value) ? 1 : 0;
    value = std::isfinite(value) ? value : 0;
  }
  return evidence;
}
} // namespace itk::optics::embryo
