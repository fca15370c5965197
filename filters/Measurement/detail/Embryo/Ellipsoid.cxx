// SPDX-License-Identifier: Apache-2.0
#include "Measurement/detail/Embryo/Ellipsoid.h"

#include "Core/detail/Host.h"

#include <algorithm>
#include <cmath>

namespace itk::optics::embryo
{
namespace
{
/** The half-width that a grid's own sampling gives a rim. */
constexpr double PixelBlur = 0.8;

/** rho^2 = xx dx^2 + 2 xy dx dy + yy dy^2. The dome is the mean of sqrt(1 - rho^2 + t) for t within +-rim. */
struct Quadric
{
  explicit Quadric(const Ellipsoid & e)
    : x(static_cast<float>(e.x))
    , y(static_cast<float>(e.y))
    , mean(std::sqrt(1 + e.stretch * e.stretch + e.shear * e.shear))
    , xx(static_cast<float>((mean - e.stretch) / (e.radius * e.radius)))
    , xy(static_cast<float>(-e.shear / (e.radius * e.radius)))
    , yy(static_cast<float>((mean + e.stretch) / (e.radius * e.radius)))
    , rim(static_cast<float>(2 * (PixelBlur + e.blur) / e.radius))
  {}

  struct Sample
  {
    float squared; ///< rho^2
    float upper;
    float lower;
    float dome;
  };

  Sample
  At(float dx, float dy) const
  {
    const float squared = xx * dx * dx + 2 * xy * dx * dy + yy * dy * dy;
    const float upper = std::sqrt(std::max(1 - squared + rim, 0.f));
    const float lower = std::sqrt(std::max(1 - squared - rim, 0.f));
    return { squared, upper, lower, (upper * upper * upper - lower * lower * lower) * (1 / (3 * rim)) };
  }

  float  x;
  float  y;
  double mean;
  float  xx;
  float  xy;
  float  yy;
  float  rim;
};

ITK_OPTICS_VECTORIZED void
PaintDome(const Quadric quadric, Patch & dome)
{
  const Box box = dome.box;
  for (int y = box.top; y < box.bottom; ++y)
  {
    float * row = dome.At(box.left, y);
    for (int i = 0; i < box.Width(); ++i)
    {
      row[i] = quadric.At(static_cast<float>(box.left + i) - quadric.x, static_cast<float>(y) - quadric.y).dome;
    }
  }
}

ITK_OPTICS_VECTORIZED void
PaintSlopes(const Ellipsoid & e, const Patch & weight, bool isSolid, std::array<Patch, Ellipsoid::Unknowns> & slopes)
{
  const Quadric q(e);
  const Box     box = weight.box;
  const auto    perArea = static_cast<float>(1 / (e.radius * e.radius));
  const auto    stretch = static_cast<float>(e.stretch / q.mean);
  const auto    shear = static_cast<float>(e.shear / q.mean);
  const auto    blurShare = static_cast<float>(e.blur / (PixelBlur + e.blur));
  const auto    step = static_cast<float>(e.step);
  const float   perWeight = isSolid ? 1 / step : 0;
  const auto    otherwise = static_cast<float>(isSolid ? 0 : 2 * e.radius);
  for (int y = box.top; y < box.bottom; ++y)
  {
    std::array<float *, Ellipsoid::Unknowns> rows{};
    std::transform(slopes.begin(), slopes.end(), rows.begin(), [&](Patch & slope) { return slope.At(box.left, y); });
    const float * w = weight.At(box.left, y);
    const float   dy = static_cast<float>(y) - q.y;
    ITK_OPTICS_INDEPENDENT
    for (int i = 0; i < box.Width(); ++i)
    {
      const float dx = static_cast<float>(box.left + i) - q.x;
      const auto  at = q.At(dx, dy);
      const float inward = w[i] * (at.upper - at.lower) * (1 / (2 * q.rim));
      const float byRim = w[i] * ((at.upper + at.lower) / 2 - at.dome);
      const float byStep = (w[i] * perWeight + otherwise) * at.dome;
      rows[Ellipsoid::X][i] = 2 * inward * (q.xx * dx + q.xy * dy);
      rows[Ellipsoid::Y][i] = 2 * inward * (q.xy * dx + q.yy * dy);
      rows[Ellipsoid::Radius][i] = 2 * inward * at.squared - byRim + step * byStep;
      rows[Ellipsoid::Stretch][i] = inward * perArea * (dx * dx - dy * dy - stretch * (dx * dx + dy * dy));
      rows[Ellipsoid::Shear][i] = inward * perArea * (2 * dx * dy - shear * (dx * dx + dy * dy));
      rows[Ellipsoid::Blur][i] = byRim * blurShare;
      rows[Ellipsoid::Step][i] = byStep;
    }
  }
}
} // namespace

void
Ellipsoid::Move(const double * change, int width)
{
  x = std::clamp(x + change[X], -0.5 * width, 0.5 * width);
  y = std::clamp(y + change[Y], -0.5 * width, 0.5 * width);
  radius = std::clamp(radius * std::exp(change[Radius]), 1.5, 0.6 * width);
  stretch = std::clamp(stretch + change[Stretch], -1.0, 1.0);
  shear = std::clamp(shear + change[Shear], -1.0, 1.0);
  blur = std::clamp(blur * std::exp(std::clamp(change[Blur], -1.0, 1.0)), 0.01, 6.0);
  step += change[Step];
}

double
Ellipsoid::Elongation() const
{
  return std::hypot(1, stretch, shear) + std::hypot(stretch, shear);
}

std::array<double, 2>
Ellipsoid::SemiAxes() const
{
  return { radius * std::sqrt(Elongation()), radius / std::sqrt(Elongation()) };
}

double
Ellipsoid::Angle() const
{
  return std::atan2(shear, stretch) / 2;
}

double
Ellipsoid::Reach(double atX, double atY) const
{
  return std::sqrt(Quadric(*this).At(static_cast<float>(atX - x), static_cast<float>(atY - y)).squared);
}

Ellipsoid
Ellipsoid::Scaled(double factor) const
{
  return { x * factor, y * factor, radius * factor, stretch, shear, blur * factor, step };
}

Patch
Ellipsoid::Dome() const
{
  const Quadric quadric(*this);
  const auto    reach = [&](double along) {
    return radius * std::sqrt((quadric.mean + along) * (1 + quadric.rim)) + OutlineReach;
  };
  Patch dome(Box::Around(x, y, reach(stretch), reach(-stretch)));
  PaintDome(quadric, dome);
  return dome;
}

std::array<Patch, Ellipsoid::Unknowns>
Ellipsoid::Slopes(const Patch & weight, bool isSolid) const
{
  std::array<Patch, Unknowns> slopes;
  slopes.fill(Patch(weight.box));
  PaintSlopes(*this, weight, isSolid && step != 0, slopes);
  return slopes;
}

double
OutlineDistance(const Ellipsoid & a, const Ellipsoid & b)
{
  return std::hypot(a.x - b.x, a.y - b.y) + std::abs(a.radius - b.radius);
}
} // namespace itk::optics::embryo
