// SPDX-License-Identifier: Apache-2.0
#include "Measurement/detail/Embryo/Patch.h"

#include "Core/detail/Host.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numeric>

namespace itk::optics::embryo
{
namespace
{
ITK_OPTICS_VECTORIZED void
AddScaled(Patch & sum, const Patch & other, float factor, const Box both, int dx, int dy)
{
  for (int y = both.top; y < both.bottom; ++y)
  {
    float *       to = sum.At(both.left, y);
    const float * from = other.At(both.left + dx, y + dy);
    ITK_OPTICS_INDEPENDENT
    for (int x = 0; x < both.Width(); ++x)
    {
      to[x] += factor * from[x];
    }
  }
}

ITK_OPTICS_VECTORIZED double
SumOfProducts(const Patch & a, const Patch & b)
{
  const Box                      both = a.box & b.box;
  std::array<double, Box::Lanes> sums{};
  for (int y = both.top; y < both.bottom; ++y)
  {
    using Lanes = float __attribute__((vector_size(Box::Lanes * sizeof(float)), aligned(4), may_alias));
    const auto * p = reinterpret_cast<const Lanes *>(a.At(both.left, y));
    const auto * q = reinterpret_cast<const Lanes *>(b.At(both.left, y));
    Lanes        row{};
    for (int i = 0; i < both.Width() / Box::Lanes; ++i)
    {
      row += p[i] * q[i];
    }
    for (int lane = 0; lane < Box::Lanes; ++lane)
    {
      sums[lane] += row[lane];
    }
  }
  return std::accumulate(sums.begin(), sums.end(), 0.0);
}

/** The rows are taken as one long row, which confuses only what lies within the filter's reach of the border. */
ITK_OPTICS_VECTORIZED void
SmoothAlong(std::ptrdiff_t step, const Patch & image, Patch & smoothed)
{
  const float * from = image.values.data();
  float *       to = smoothed.values.data();
  const auto    end = static_cast<std::ptrdiff_t>(image.values.size()) - 2 * step;
  ITK_OPTICS_INDEPENDENT
  for (std::ptrdiff_t i = 2 * step; i < end; ++i)
  {
    to[i] = (from[i - 2 * step] + from[i + 2 * step] + 4 * (from[i - step] + from[i + step]) + 6 * from[i]) / 16;
  }
}

ITK_OPTICS_VECTORIZED void
Sharpen(float bulk, const Patch & image, Patch & sharpened)
{
  const float *        from = image.values.data();
  float *              to = sharpened.values.data();
  const std::ptrdiff_t width = image.box.Width();
  const auto           end = static_cast<std::ptrdiff_t>(image.values.size()) - width;
  ITK_OPTICS_INDEPENDENT
  for (std::ptrdiff_t i = width; i < end; ++i)
  {
    to[i] = (4 + bulk) * from[i] - from[i - 1] - from[i + 1] - from[i - width] - from[i + width];
  }
}

/** By a Gaussian of one pixel. */
Patch
Smoothed(const Patch & image)
{
  Patch rows(image.box);
  Patch smoothed(image.box);
  SmoothAlong(1, image, rows);
  SmoothAlong(image.box.Width(), rows, smoothed);
  return smoothed;
}
} // namespace

Box
Box::Around(double x, double y, double reachX, double reachY)
{
  return { Lanes * static_cast<int>(std::floor((x - reachX) / Lanes)),
           static_cast<int>(std::floor(y - reachY)),
           Lanes * static_cast<int>(std::ceil((x + reachX + 1) / Lanes)),
           static_cast<int>(std::ceil(y + reachY + 1)) };
}

Box
Box::operator&(const Box & other) const
{
  const Box both{
    std::max(left, other.left), std::max(top, other.top), std::min(right, other.right), std::min(bottom, other.bottom)
  };
  return both.IsEmpty() ? Box{} : both;
}

Patch::Patch(const Box & where)
  : box(where)
  , values(static_cast<std::size_t>(where.Width()) * (where.bottom - where.top))
{}

void
Patch::Add(const Patch & other, double factor)
{
  AddScaled(*this, other, static_cast<float>(factor), box & other.box, 0, 0);
}

void
Patch::AddShifted(const Patch & other, int dx, int dy)
{
  AddScaled(*this, other, 1, box, dx, dy);
}

void
Patch::Multiply(const Patch & other)
{
  std::transform(values.begin(), values.end(), other.values.begin(), values.begin(), std::multiplies<>());
}

double
Dot(const Patch & a, const Patch & b)
{
  return SumOfProducts(a, b);
}

Patch
Outlines(const Patch & path, double bulk)
{
  Patch outlines(path.box);
  Sharpen(static_cast<float>(bulk), Smoothed(path), outlines);
  return outlines;
}
} // namespace itk::optics::embryo
