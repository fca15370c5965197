// SPDX-License-Identifier: Apache-2.0
#include "Measurement/detail/Embryo/DicGuide.h"

#include "Measurement/detail/Embryo/EmbryoGrid.h"

#include <algorithm>
#include <cmath>

namespace itk::optics::embryo
{
namespace
{
constexpr double LeastCorrelation = 0.25;
constexpr double FullTrust = 20;

/** Along a unit vector. Zero at the border. */
Patch
SlopeAlong(const Patch & image, double cosine, double sine)
{
  Patch                slope(image.box);
  const std::ptrdiff_t width = image.box.Width();
  for (int y = image.box.top + 1; y + 1 < image.box.bottom; ++y)
  {
    for (int x = image.box.left + 1; x + 1 < image.box.right; ++x)
    {
      const float * at = image.At(x, y);
      *slope.At(x, y) = static_cast<float>(cosine * (at[1] - at[-1]) + sine * (at[width] - at[-width])) / 2;
    }
  }
  return slope;
}

/** The c that minimises |c|^2 + trust |slope of c - excess|^2, by gradient descent. */
Patch
CorrectionFor(const Patch & excess, double angle, double trust)
{
  Patch correction(excess.box);
  for (int iteration = 0; iteration < 3 * (1 + trust); ++iteration)
  {
    Patch left = SlopeAlong(correction, std::cos(angle), std::sin(angle));
    left.Add(excess, -1);
    std::replace_if(left.values.begin(), left.values.end(), [](float value) { return std::isnan(value); }, 0.f);
    Patch descent = SlopeAlong(left, trust * std::cos(angle), trust * std::sin(angle));
    descent.Add(correction, -1);
    correction.Add(descent, 1 / (1 + 1.1 * trust));
  }
  return correction;
}
} // namespace

std::optional<DicGuide>
GuideFrom(const Patch & dic, const Patch & path, const Ellipsoid & bounds)
{
  const auto inside = [&](const Patch & a, const Patch & b) { return MeanProduct(a, b, bounds, true); };
  const auto noise = [&](const Patch & a, const Patch & b) { return MeanProduct(a, b, bounds, false); };
  const auto signal = [&](const Patch & a, const Patch & b) { return inside(a, b) - noise(a, b); };

  // Compared by their outlines, the two may differ in shading.
  const Patch  seen = WithoutBorder(Outlines(dic, 0));
  const Patch  outlines = WithoutBorder(Outlines(path, 0));
  const Patch  alongX = WithoutBorder(SlopeAlong(outlines, 1, 0));
  const Patch  alongY = WithoutBorder(SlopeAlong(outlines, 0, 1));
  const double xy = inside(alongX, alongY);
  DicGuide     guide;
  guide.angle = std::atan2(inside(alongX, alongX) * inside(seen, alongY) - xy * inside(seen, alongX),
                           inside(alongY, alongY) * inside(seen, alongX) - xy * inside(seen, alongY));
  const Patch  expected = WithoutBorder(SlopeAlong(outlines, std::cos(guide.angle), std::sin(guide.angle)));
  const double shared = inside(seen, expected);
  if (!(shared > LeastCorrelation * std::sqrt(inside(seen, seen) * inside(expected, expected))))
  {
    return std::nullopt;
  }
  Patch excess(path.box);
  excess.Add(seen, shared / std::max(signal(seen, seen), inside(seen, seen) / 4));
  excess.Add(expected, -1);
  // What the path's noise does not account for is the DIC image's own error.
  const double error = std::max(inside(excess, excess) - noise(expected, expected), noise(expected, expected) / 10);
  const double trust = std::min(noise(outlines, outlines) / (error + 1e-30), FullTrust);
  guide.correction = CorrectionFor(excess, guide.angle, trust);
  guide.hints = CorrectionFor(excess, guide.angle, FullTrust);
  guide.hints.Add(guide.correction, -1);
  return guide;
}
} // namespace itk::optics::embryo
