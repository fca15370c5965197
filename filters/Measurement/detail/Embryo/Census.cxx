// SPDX-License-Identifier: Apache-2.0
#include "Measurement/detail/Embryo/Census.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace itk::optics::embryo
{
namespace
{
/** In proportion to its dry mass. */
double
MassOf(const Ellipsoid & body)
{
  return body.step * std::pow(body.radius, 3);
}

/** Whether a body only makes up for what a greater one differs from an ellipsoid by. */
bool
IsPartOf(const EmbryoModel & model, int part, int cell)
{
  const Ellipsoid & body = model.bodies[part];
  const Ellipsoid & whole = model.bodies[cell];
  const double      reach = whole.Reach(body.x, body.y);
  const bool        isCore = reach < 0.25 && body.blur > std::max(3 * whole.blur, 0.1 * body.radius);
  const bool        isFaint = reach < 0.6 && body.step < 0.56 * model.typicalStep;
  const bool        isBulge = std::any_of(model.contacts.begin(), model.contacts.end(), [&](const Contact & contact) {
    return std::minmax(part, cell) == std::minmax(contact.first, contact.second) && body.radius > 0.6 * whole.radius &&
           model.Penetration(contact) > 0.72;
  });
  return isCore || isFaint || isBulge;
}

/** The surface that is a cell, as the outline of a zygote is, or else -1. */
int
SurfaceThatIsCell(const EmbryoModel & model)
{
  if (model.surfaces == 0)
  {
    return -1;
  }
  const Ellipsoid & outer = model.bodies[0];
  const Ellipsoid & inner = model.bodies[model.surfaces - 1];
  const double      step = outer.step + (model.surfaces > 1 ? inner.step : 0);
  double            cellsMass = 0;
  double            greatest = 0;
  for (int body = model.surfaces; body < model.Size(); ++body)
  {
    cellsMass += MassOf(model.bodies[body]);
    greatest = std::max(greatest, model.bodies[body].radius);
  }
  const bool holdsLittle = cellsMass < 0.15 * step * std::pow(inner.radius, 3);
  const bool isLikeThem = step > 0.6 * model.typicalStep && inner.radius < 1.3 * greatest && inner.step > 0;
  if (step < 0.6 * outer.step || !(holdsLittle || isLikeThem))
  {
    return -1;
  }
  return inner.step > 0.3 * outer.step ? model.surfaces - 1 : 0;
}
} // namespace

Census
TakeCensus(const EmbryoModel & model, double embryoRadius)
{
  std::vector<int> bodies(model.Size() - model.surfaces);
  std::iota(bodies.begin(), bodies.end(), model.surfaces);
  double    step = model.typicalStep;
  const int surface = SurfaceThatIsCell(model);
  if (surface >= 0)
  {
    bodies.push_back(surface);
    step = model.bodies[0].step + (surface > 0 ? model.bodies[surface].step : 0);
  }
  // The radius of a sphere of the same mass tells more than the outline, of a body that is flat or faint.
  const auto sizeOf = [&](int body) {
    return body == surface ? model.bodies[body].radius : std::cbrt(MassOf(model.bodies[body]) / step);
  };
  std::stable_sort(bodies.begin(), bodies.end(), [&](int a, int b) { return sizeOf(a) > sizeOf(b); });

  Census census;
  census.step = step;
  for (const int body : bodies)
  {
    const auto whole =
      std::find_if(census.cells.begin(), census.cells.end(), [&](int cell) { return IsPartOf(model, body, cell); });
    if (whole != census.cells.end() && body != surface)
    {
      census.parts.emplace_back(body, *whole);
      continue;
    }
    // A division makes a radius 0.79 of what it was, and cells are seldom two divisions apart. But what is too great
    // for a polar body is a cell, unless it is small beside the greatest.
    double least = 0;
    if (!census.cells.empty())
    {
      least = 0.62 * sizeOf(census.cells[census.cells.size() / 2]);
      least = std::max(least, 0.76 * sizeOf(census.cells.back()));
      least = std::max(std::min(least, 0.23 * embryoRadius), 0.42 * sizeOf(census.cells[0]));
      census.sizeMargin = std::min(census.sizeMargin, std::abs(std::log(sizeOf(body) / least)));
    }
    if (sizeOf(body) > least)
    {
      census.cells.push_back(body);
    }
    else if (census.polarBodies.size() < 2 && model.bodies[body].step > 0.65 * step)
    {
      census.polarBodies.push_back(body);
    }
  }
  return census;
}
} // namespace itk::optics::embryo
