// SPDX-License-Identifier: Apache-2.0
#include "Measurement/detail/Embryo/CellMeasures.h"

#include "Measurement/detail/Embryo/ModelPath.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace itk::optics::embryo
{
namespace
{
/** The pitch at which the greatest body has a radius of so many pixels. */
double
PitchForRadius(const EmbryoModel & model, double pixels)
{
  double greatest = 0;
  for (const Ellipsoid & body : model.bodies)
  {
    greatest = std::max(greatest, body.radius);
  }
  return greatest / pixels;
}

double
IntegralOf(const Patch & patch)
{
  return std::accumulate(patch.values.begin(), patch.values.end(), 0.0);
}
} // namespace

std::vector<CellMeasures>
MeasureCells(const EmbryoModel & model, const Census & census)
{
  const double pitch = PitchForRadius(model, 50);
  EmbryoModel  inPixels = model;
  inPixels.Scale(1 / pitch);
  const ModelPath  path(inPixels);
  std::vector<int> bodies = census.cells;
  bodies.insert(bodies.end(), census.polarBodies.begin(), census.polarBodies.end());
  std::vector<CellMeasures> measures;
  const auto stepOf = [&](int body) { return body < model.surfaces ? census.step : model.bodies[body].step; };
  const auto integralOf = [&](int body) {
    const Ellipsoid & shape = inPixels.bodies[body];
    double            integral = 2 * stepOf(body) * shape.radius * IntegralOf(shape.Dome());
    for (const Contact & contact : inPixels.contacts)
    {
      if (body >= model.surfaces && (contact.first == body || contact.second == body))
      {
        integral -= IntegralOf(path.Loss(inPixels, contact)) * (contact.first < model.surfaces ? 1 : 0.5);
      }
    }
    return integral;
  };
  for (const int body : bodies)
  {
    double integral = integralOf(body);
    for (const auto & [part, whole] : census.parts)
    {
      integral += whole == body ? integralOf(part) : 0;
    }
    const double opticalVolume = std::max(integral, 0.0) * std::pow(pitch, 3);
    const bool   isPolarBody = measures.size() >= census.cells.size();
    measures.push_back({ model.bodies[body], opticalVolume, opticalVolume / census.step, isPolarBody });
    measures.back().shape.step = stepOf(body);
  }
  std::stable_sort(measures.begin(), measures.end(), [](const CellMeasures & a, const CellMeasures & b) {
    return std::pair(a.isPolarBody, -a.volume) < std::pair(b.isPolarBody, -b.volume);
  });
  return measures;
}

std::vector<float>
PathInFrame(const EmbryoModel & model, const PathMap & frame)
{
  std::vector<float> values(frame.values.size());
  const double       pitch = std::max(std::min(frame.pitch[0], frame.pitch[1]), PitchForRadius(model, 250));
  EmbryoModel        inPixels = model;
  inPixels.Scale(1 / pitch);
  const ModelPath domes(inPixels);
  const Patch     path = domes.Sum(inPixels, domes.Extent());
  for (int row = 0; row < frame.height; ++row)
  {
    for (int column = 0; column < frame.width; ++column)
    {
      const double x = column * frame.pitch[0] / pitch;
      const double y = row * frame.pitch[1] / pitch;
      if (x >= path.box.left && y >= path.box.top && x < path.box.right - 1 && y < path.box.bottom - 1)
      {
        const auto   left = static_cast<int>(x);
        const auto   top = static_cast<int>(y);
        const auto   along = [&](const float * at) { return at[0] + (x - left) * (at[1] - at[0]); };
        const double between = (top + 1 - y) * along(path.At(left, top)) + (y - top) * along(path.At(left, top + 1));
        values[static_cast<std::size_t>(row) * frame.width + column] = static_cast<float>(pitch * between);
      }
    }
  }
  return values;
}
} // namespace itk::optics::embryo
