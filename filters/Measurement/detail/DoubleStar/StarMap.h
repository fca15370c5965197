// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsStarMap_h
#define itkOpticsStarMap_h

#include "Speckle/detail/Burst.h"

#include <algorithm>
#include <complex>
#include <vector>

namespace itk::optics::doublestar
{
/** A place or an offset in pixels, x + i y, with y along the rows as they are stored. */
using Point = std::complex<double>;

inline double
Dot(Point a, Point b)
{
  return a.real() * b.real() + a.imag() * b.imag();
}

/** A small image. */
struct StarMap
{
  int                width{};
  int                height{};
  std::vector<float> values;

  StarMap() = default;
  StarMap(int columns, int rows)
    : width(columns)
    , height(rows)
    , values(static_cast<std::size_t>(columns) * rows)
  {}

  float &
  operator()(int x, int y)
  {
    return values[static_cast<std::size_t>(y) * width + x];
  }

  float
  operator()(int x, int y) const
  {
    return values[static_cast<std::size_t>(y) * width + x];
  }

  /** The pixel nearest to an offset from the middle; zero outside. */
  float
  At(Point offset) const
  {
    const int x = static_cast<int>(std::lround(offset.real())) + width / 2;
    const int y = static_cast<int>(std::lround(offset.imag())) + height / 2;
    return x >= 0 && y >= 0 && x < width && y < height ? (*this)(x, y) : 0;
  }

  /** Calls visit(offset from the middle, value) for each pixel. */
  template <typename TVisit>
  void
  ForEach(const TVisit & visit) const
  {
    const int left = -width / 2;
    const int top = -height / 2;
    for (int y = 0; y < height; ++y)
    {
      for (int x = 0; x < width; ++x)
      {
        visit(Point(left + x, top + y), (*this)(x, y));
      }
    }
  }

  /** The offset of the pixel with the greatest score(offset, value). */
  template <typename TScore>
  Point
  Best(const TScore & score) const
  {
    std::pair<double, Point> best{ -DBL_MAX, {} };
    ForEach([&](Point offset, float value) {
      const double own = score(offset, value);
      best = own > best.first ? std::pair(own, offset) : best;
    });
    return best.second;
  }

  /** Each pixel's mean with those up to `reach` away along x and y. */
  StarMap
  Smoothed(int reach) const
  {
    return SmoothedAndTransposed(reach).SmoothedAndTransposed(reach);
  }

private:
  StarMap
  SmoothedAndTransposed(int reach) const
  {
    StarMap result(height, width);
    for (int y = 0; y < height; ++y)
    {
      for (int x = 0; x < width; ++x)
      {
        float sum = 0;
        for (int step = -reach; step <= reach; ++step)
        {
          sum += (*this)(Mirror(x + step, width), y);
        }
        result(y, x) = sum / static_cast<float>(2 * reach + 1);
      }
    }
    return result;
  }
};
} // namespace itk::optics::doublestar

#endif
