// SPDX-License-Identifier: Apache-2.0
#include "Measurement/detail/Embryo/ShellSearch.h"

#include <cmath>

namespace itk::optics::embryo
{
namespace
{
struct SurfaceMatch
{
  Ellipsoid surface;
  double    gain{};
};

/** The best of an ellipse's copies between two sizes: first of those with a rising index, then with a falling one. */
std::array<SurfaceMatch, 2>
MatchSurfaces(const Evidence & evidence, const Patch & residual, Ellipsoid surface, double least, double greatest)
{
  std::array<SurfaceMatch, 2> best{};
  for (int half = 0; half <= 2 * (greatest - least); ++half)
  {
    surface.radius = least + half / 2.0;
    const Patch  outlines = Outlines(surface.Dome(), evidence.bulk);
    const double match = Dot(outlines, residual);
    const double path = match / Dot(outlines, outlines);
    surface.step = path / (2 * surface.radius);
    if (SurfaceMatch & kept = best[match < 0]; path * match > kept.gain)
    {
      kept = { surface, path * match };
    }
  }
  return best;
}
} // namespace

EmbryoModel
FindShell(Evidence evidence, const Ellipsoid & silhouette)
{
  evidence.variance = 1e-3 * Dot(evidence.outlines, evidence.outlines) + 1e-30;
  EmbryoModel model;
  const auto  add = [&](const Ellipsoid & surface) {
    model.bodies.push_back(surface);
    ++model.surfaces;
    FitAllBodies(evidence, model, 15);
  };
  Ellipsoid shape = silhouette;
  shape.blur = model.typicalBlur;
  const SurfaceMatch outer =
    MatchSurfaces(evidence, evidence.outlines, shape, 0.97 * shape.radius - 2, shape.radius + 1)[0];
  if (outer.gain == 0)
  {
    return {};
  }
  add(outer.surface);
  shape = model.bodies[0];
  if (OutlineDistance(shape, silhouette) > 0.08 * silhouette.radius + 3 || shape.step <= 0)
  {
    return {};
  }
  // Beside a rising index the filter sees a falling one, with a quarter of the gain.
  const auto [rising, falling] =
    MatchSurfaces(evidence, evidence.Residual(model), shape, 0.65 * shape.radius, shape.radius - 2);
  const SurfaceMatch & inner = rising.gain > 3 * falling.gain ? rising : falling;
  if (inner.gain > 0.01 * outer.gain)
  {
    add(inner.surface);
  }
  return model;
}

std::optional<Ellipsoid>
FindWall(const Evidence & evidence, const Patch & residual, const Ellipsoid & outer)
{
  const SurfaceMatch falling = MatchSurfaces(evidence, residual, outer, 0.65 * outer.radius, outer.radius - 2)[1];
  return falling.gain > 0 ? std::optional(falling.surface) : std::nullopt;
}
} // namespace itk::optics::embryo
