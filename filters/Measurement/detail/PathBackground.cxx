// SPDX-License-Identifier: Apache-2.0
#include "Measurement/detail/PathBackground.h"

#include "Core/detail/Error.h"
#include "Core/detail/HostDevice.h"
#include "Core/detail/Quantile.h"

#include <numeric>

namespace itk::optics
{
namespace
{
/** Layers are judged in radians. This is for light of 628 nm. */
constexpr float RadiansToMicrometre = 10;

const Host &
OneThread()
{
  static const Host none;
  return none.SuitedTo(0);
}

Lattice
LatticeOfMap(const PathMap & map)
{
  return { { map.width, map.height, 1 } };
}

void
Subtract(const Background & background, PathMap & map)
{
  const Polynomial surface = background.AsPolynomial(LatticeOfMap(map));
  for (int y = 0; y < map.height; ++y)
  {
    // Along a row it is a parabola.
    const double first = surface({ 0, y, 0 });
    const double step = surface({ 1, y, 0 }) - first;
    const auto   bend = static_cast<float>((surface({ 2, y, 0 }) - first - 2 * step) / 2);
    const auto   slope = static_cast<float>(step - bend);
    float *      row = &map.values[static_cast<std::size_t>(y) * map.width];
    for (int x = 0; x < map.width; ++x)
    {
      row[x] -= static_cast<float>(first) + static_cast<float>(x) * (slope + bend * static_cast<float>(x));
    }
  }
}

bool
HasDips(const PathMap & map)
{
  constexpr int   looks = 8192;
  constexpr float faintest = 0.005f;
  const float     clear = std::max(5 * map.noise, faintest);
  double          above = 0;
  double          below = 0;
  int             dips = 0;
  for (int look = 0; look < looks; ++look)
  {
    const auto [x, y] = SpreadPixel(look, looks, map.width, map.height);
    const float value = map.values[static_cast<std::size_t>(y) * map.width + x];
    above += value > clear ? value : 0;
    below -= value < -clear ? value : 0;
    dips += value < -clear ? 1 : 0;
  }
  return below > 3 * above && dips > looks / 1000;
}
} // namespace

bool
PathBackground::TakeOff(PathMap & map)
{
  DataManager data;
  data.device = HostDevice();
  const Lattice lattice = LatticeOfMap(map);
  const int     reach = TakeSamples::Reach(lattice);
  const Plane   plane = Plane::Dense(map.values.data(), PixelType::Float32, map.width, map.height);
  PhaseSamples  samples = m_Sampler.Run(data, m_Kernels.For(data.device, OneThread()), lattice, plane, {}, reach);
  if (samples.values.empty())
  {
    throw BadFrame("it holds no number");
  }
  const auto scale = [](auto & values, auto factor) {
    std::for_each(values.begin(), values.end(), [=](auto & value) { value *= factor; });
  };
  scale(samples.values, RadiansToMicrometre);
  std::for_each(samples.around.begin(), samples.around.end(), [&](auto & steps) { scale(steps, RadiansToMicrometre); });
  const Background found = FindBackground(
    m_Layers.Of(lattice, samples, 2, reach), { 1, 2, false, false, 1, false }, m_Earlier ? &*m_Earlier : nullptr);
  Background inMicrometres = found;
  scale(inMicrometres.coefficients, 1.0 / RadiansToMicrometre);
  Subtract(inMicrometres, map);
  map.noise = static_cast<float>(found.residual) / RadiansToMicrometre;
  if (HasDips(map))
  {
    throw BadFrame(
      "its objects lie below their background; if the path has the wrong sign, give `Negate`, or leave that out");
  }
  if (found.isSure || !m_Earlier)
  {
    m_Earlier = found;
  }
  return found.isSure;
}

bool
TakeOffKnownBackground(PathMap & map, int order, const std::function<bool(int x, int y)> & isEmpty)
{
  constexpr int             looks = 8192;
  constexpr std::size_t     enough = 100;
  const Polynomial          shape{ LatticeOfMap(map), 0, {} };
  const std::vector<Powers> terms = TermsByDegree(shape.lattice, order);
  const std::size_t         count = terms.size();

  std::vector<double> rows; // the terms at each empty pixel, and its value
  for (int look = 0; look < looks; ++look)
  {
    const auto [x, y] = SpreadPixel(look, looks, map.width, map.height);
    if (const float value = map.values[static_cast<std::size_t>(y) * map.width + x];
        !std::isnan(value) && isEmpty(x, y))
    {
      const auto power = [&](int axis, int place, int degree) {
        const double coordinate = shape.Coordinate(axis, place);
        return (degree > 0 ? coordinate : 1) * (degree > 1 ? coordinate : 1);
      };
      std::transform(terms.begin(), terms.end(), std::back_inserter(rows), [&, x = x, y = y](const Powers & powers) {
        return power(0, x, powers[0]) * power(1, y, powers[1]);
      });
      rows.push_back(value);
    }
  }
  if (rows.size() < enough * (count + 1))
  {
    return false;
  }
  // Least squares, each time without what the last fit shows to be dirt.
  Background          fit;
  std::vector<double> misfits(rows.size() / (count + 1));
  double              noise = 0;
  for (int pass = 0; pass < 3; ++pass)
  {
    std::vector<std::vector<double>> normal(count, std::vector<double>(count + 1));
    for (std::size_t sample = 0; sample < misfits.size(); ++sample)
    {
      const double * row = &rows[sample * (count + 1)];
      for (std::size_t i = 0; i < count && misfits[sample] <= 3.5 * noise; ++i)
      {
        std::transform(row, row + count + 1, normal[i].begin(), normal[i].begin(), [&](double term, double sum) {
          return sum + row[i] * term;
        });
      }
    }
    fit.coefficients = SolveNormalEquations(normal);
    for (std::size_t sample = 0; sample < misfits.size(); ++sample)
    {
      const double * row = &rows[sample * (count + 1)];
      misfits[sample] = std::abs(std::inner_product(row, row + count, fit.coefficients.begin(), -row[count]));
    }
    noise = DeviationsToMedian * Median(misfits);
  }
  Subtract(fit, map);
  map.noise = static_cast<float>(noise);
  return true;
}

void
TakeOffRipples(PathMap & map, const std::vector<int> & labels, int scale)
{
  // Each node of a coarse grid gets the mean of the pixels round it, by the weights with which it is then taken off.
  const int                          columns = map.width / scale + 2;
  std::vector<std::array<double, 2>> sums(static_cast<std::size_t>(columns) * (map.height / scale + 2));
  const int                          stride = scale / 24 + 1;
  const float                        share = 1.f / static_cast<float>(scale);
  for (int y = 0; y < map.height; y += stride)
  {
    const double down = share * static_cast<float>(y % scale);
    for (int x = y / stride % stride; x < map.width; x += stride)
    {
      const std::size_t at = static_cast<std::size_t>(y) * map.width + x;
      const double      right = share * static_cast<float>(x % scale);
      for (int corner = 0; corner < 4 && labels[at] == 0 && std::abs(map.values[at]) < 4 * map.noise; ++corner)
      {
        const double weight = (corner % 2 == 0 ? 1 - right : right) * (corner < 2 ? 1 - down : down);
        auto &       sum = sums[(y / scale + corner / 2) * columns + x / scale + corner % 2];
        sum = { sum[0] + weight * map.values[at], sum[1] + weight };
      }
    }
  }
  const double       doubt = 10 + 0.02 * scale * scale / (stride * stride); // a node with few pixels stays near zero
  std::vector<float> nodes(columns);
  for (int y = 0; y < map.height; ++y)
  {
    const double down = share * static_cast<float>(y % scale);
    for (int column = 0; column < columns; ++column)
    {
      const auto & above = sums[y / scale * columns + column];
      const auto & below = sums[(y / scale + 1) * columns + column];
      nodes[column] =
        static_cast<float>((1 - down) * above[0] / (above[1] + doubt) + down * below[0] / (below[1] + doubt));
    }
    for (int column = 0, left = 0; left < map.width; ++column, left += scale)
    {
      float *     values = &map.values[static_cast<std::size_t>(y) * map.width + left];
      const float slope = share * (nodes[column + 1] - nodes[column]);
      for (int x = 0, count = std::min(scale, map.width - left); x < count; ++x)
      {
        values[x] -= nodes[column] + slope * static_cast<float>(x);
      }
    }
  }
}
} // namespace itk::optics
