// SPDX-License-Identifier: Apache-2.0
#include "Measurement/detail/Embryo/EmbryoModel.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace itk::optics::embryo
{
namespace
{
/** Of values and their weights. */
double
WeightedMedian(std::vector<std::array<double, 2>> samples)
{
  std::sort(samples.begin(), samples.end());
  double left = 0;
  for (const auto & sample : samples)
  {
    left += sample[1] / 2;
  }
  const auto middle = std::find_if(
    samples.begin(), samples.end() - 1, [&](const std::array<double, 2> & sample) { return (left -= sample[1]) <= 0; });
  return (*middle)[0];
}
} // namespace

void
EmbryoModel::Remove(int body)
{
  bodies.erase(bodies.begin() + body);
  surfaces -= body < surfaces ? 1 : 0;
  const auto touches = [body](const Contact & contact) { return contact.first == body || contact.second == body; };
  contacts.erase(std::remove_if(contacts.begin(), contacts.end(), touches), contacts.end());
  for (Contact & contact : contacts)
  {
    contact.first -= contact.first > body ? 1 : 0;
    contact.second -= contact.second > body ? 1 : 0;
  }
}

void
EmbryoModel::SetInnerSurface(const Ellipsoid & surface)
{
  if (surfaces == 2)
  {
    Remove(1);
  }
  bodies.insert(bodies.begin() + surfaces++, surface);
  for (Contact & contact : contacts)
  {
    ++contact.first;
    ++contact.second;
  }
}

EmbryoModel
EmbryoModel::Shell() const
{
  EmbryoModel shell = *this;
  shell.bodies.resize(surfaces);
  shell.contacts.clear();
  return shell;
}

void
EmbryoModel::UpdateTypical()
{
  std::vector<std::array<double, 2>> steps;
  std::vector<std::array<double, 2>> blurs;
  std::vector<std::array<double, 2>> radii;
  for (int body = surfaces; body < Size(); ++body)
  {
    const Ellipsoid & cell = bodies[body];
    steps.push_back({ cell.step, cell.Height() * cell.Height() });
    radii.push_back({ cell.radius, cell.Height() * cell.Height() });
    blurs.push_back({ cell.blur, cell.Height() * cell.Height() });
  }
  typicalStep = steps.empty() ? 0 : std::max(WeightedMedian(steps), leastStep);
  typicalRadius = radii.empty() ? 0 : WeightedMedian(radii);
  typicalBlur = blurs.empty() ? typicalBlur : std::max(WeightedMedian(blurs), 0.2);
}

std::vector<int>
EmbryoModel::CellsNear(const Ellipsoid & place, std::size_t count) const
{
  std::vector<int> cells(Size() - surfaces);
  std::iota(cells.begin(), cells.end(), surfaces);
  std::stable_sort(cells.begin(), cells.end(), [&](int a, int b) {
    return OutlineDistance(bodies[a], place) < OutlineDistance(bodies[b], place);
  });
  cells.resize(std::min(cells.size(), count));
  return cells;
}

int
EmbryoModel::Smallest() const
{
  const auto isSmaller = [](const Ellipsoid & a, const Ellipsoid & b) { return a.radius < b.radius; };
  return static_cast<int>(std::min_element(bodies.begin() + surfaces, bodies.end(), isSmaller) - bodies.begin());
}

void
EmbryoModel::Scale(double factor)
{
  for (Ellipsoid & body : bodies)
  {
    body = body.Scaled(factor);
  }
  for (Contact & contact : contacts)
  {
    contact.gap *= factor;
  }
  typicalBlur *= factor;
  typicalRadius *= factor;
}

double
EmbryoModel::Penetration(const Contact & contact) const
{
  const Ellipsoid & a = bodies[contact.first];
  const Ellipsoid & b = bodies[contact.second];
  const auto        heights = Heights(contact);
  const double      depth = contact.gap * (a.radius + b.radius) / std::max(heights[0] + heights[1], 1e-20f);
  const double      distance = std::hypot(a.x - b.x, a.y - b.y, depth);
  return contact.first < surfaces ? (distance + b.radius - a.radius) / (2 * b.radius)
                                  : (a.radius + b.radius - distance) / (2 * std::min(a.radius, b.radius));
}

std::array<float, 2>
EmbryoModel::Heights(const Contact & contact) const
{
  const Ellipsoid & first = bodies[contact.first];
  return { static_cast<float>(contact.first < surfaces ? typicalStep * first.radius : first.Height()),
           static_cast<float>(bodies[contact.second].Height()) };
}
} // namespace itk::optics::embryo
