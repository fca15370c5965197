// SPDX-License-Identifier: Apache-2.0
#include "Measurement/detail/Embryo/Contacts.h"

#include <algorithm>
#include <cmath>

namespace itk::optics::embryo
{
namespace
{
/** Those at which two bodies enter each other by a few depths, if their outlines allow that. */
std::vector<double>
GapsToTry(const EmbryoModel & model, const Contact & contact)
{
  const Ellipsoid &   a = model.bodies[contact.first];
  const Ellipsoid &   b = model.bodies[contact.second];
  const auto          heights = model.Heights(contact);
  const double        apart = std::hypot(a.x - b.x, a.y - b.y);
  const bool          isWall = contact.first < model.surfaces;
  std::vector<double> gaps;
  for (const double depth : { 0.04, 0.09, 0.15, 0.22, 0.3, 0.4, 0.52 })
  {
    const double distance =
      isWall ? a.radius - b.radius + depth * b.radius : a.radius + b.radius - 2 * depth * std::min(a.radius, b.radius);
    gaps.push_back(std::sqrt(std::max(distance * distance - apart * apart, 0.0)) * (heights[0] + heights[1]) /
                   (a.radius + b.radius));
  }
  gaps.erase(std::unique(gaps.begin(), gaps.end()), gaps.end());
  return isWall || apart < 1.05 * (a.radius + b.radius) ? gaps : std::vector<double>();
}

void
RenewContact(const Evidence & evidence, const ModelPath & path, Contact contact, EmbryoModel & model, Patch & residual)
{
  const auto lossOf = [&](const Contact & tried) { return Outlines(path.Loss(model, tried), evidence.bulk); };
  auto       gaps = GapsToTry(model, contact);
  const auto old = std::find_if(model.contacts.begin(), model.contacts.end(), [&](const Contact & other) {
    return other.first == contact.first && other.second == contact.second;
  });
  if (old != model.contacts.end())
  {
    gaps.push_back(old->gap);
    residual.Add(lossOf(*old), -1);
    model.contacts.erase(old);
  }
  double  bestGain = 0;
  Contact best;
  for (const double gap : gaps)
  {
    contact.gap = gap;
    const Patch  loss = lossOf(contact);
    const double gain = -(2 * Dot(loss, residual) + Dot(loss, loss)) / evidence.variance - PriceOf(model, contact);
    if (gain > bestGain)
    {
      bestGain = gain;
      best = contact;
    }
  }
  if (bestGain > 0)
  {
    model.contacts.push_back(best);
    residual.Add(lossOf(best), 1);
  }
}
} // namespace

double
PriceOf(const EmbryoModel & model, const Contact & contact)
{
  // The fewer the cells, the wider the faces at which they meet.
  const double usual = 0.14 + 0.3 / std::max(model.Size() - model.surfaces, 2);
  return 1 + std::pow(std::max(model.Penetration(contact), 0.0) / usual, 4);
}

void
RenewContacts(const Evidence & evidence, EmbryoModel & model, const std::vector<int> & bodies)
{
  const auto      isNamed = [&](int body) { return std::count(bodies.begin(), bodies.end(), body) > 0; };
  const ModelPath path(model);
  Patch           residual = evidence.Residual(path.Sum(model, evidence.outlines.box));
  const bool      hasWall = model.surfaces == 2 && model.typicalStep > 0;
  for (int first = model.surfaces - (hasWall ? 1 : 0); first < model.Size(); ++first)
  {
    for (int second = first + 1; second < model.Size(); ++second)
    {
      if (isNamed(first) || isNamed(second))
      {
        RenewContact(evidence, path, { first, second }, model, residual);
      }
    }
  }
}
} // namespace itk::optics::embryo
