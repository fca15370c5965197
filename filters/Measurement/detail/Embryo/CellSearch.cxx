// SPDX-License-Identifier: Apache-2.0
#include "Measurement/detail/Embryo/CellSearch.h"

#include "Core/detail/Complex.h"
#include "Measurement/detail/Embryo/Contacts.h"

#include <algorithm>
#include <cmath>

namespace itk::optics::embryo
{
CellSearch::CellSearch(Evidence evidence, Patch hints, const Ellipsoid & bounds, EmbryoModel start)
  : m_Evidence(std::move(evidence))
  , m_Hints(std::move(hints))
  , m_Bounds(bounds)
  , m_Circles(std::max(static_cast<int>(0.09 * bounds.radius), 3),
              std::max(static_cast<int>(0.95 * bounds.radius), 3),
              m_Evidence.bulk)
  , m_Model(std::move(start))
{
  Settle(8);
}

double
CellSearch::OutlinesLeftBy(const EmbryoModel & model) const
{
  const Patch residual = m_Evidence.Residual(model);
  return Dot(residual, residual);
}

double
CellSearch::Scatter() const
{
  constexpr double NeverExplained = 0.004;
  return OutlinesLeftBy(m_Model) + NeverExplained * Dot(m_Evidence.outlines, m_Evidence.outlines) + 1e-30;
}

double
CellSearch::Freedom() const
{
  constexpr double PixelsAlike = 8;
  return Pi * m_Bounds.radius * m_Bounds.radius / PixelsAlike;
}

double
CellSearch::PricesOf(const EmbryoModel & model) const
{
  double sum = 0;
  for (int body = 0; body < model.Size(); ++body)
  {
    // A great body gains more from what is amiss with others, the more so the more pixels it has.
    const double size = std::clamp(4 * model.bodies[body].radius / m_Bounds.radius, 0.9, 2.4);
    sum += BodyPrice * (body < model.surfaces ? 1 : 1 + (size * size - 1) * std::pow(m_Bounds.radius / 50, 2));
  }
  for (const Contact & contact : model.contacts)
  {
    sum += PriceOf(model, contact);
  }
  return sum;
}

double
CellSearch::Rating() const
{
  return m_Score - OutlinesLeftBy(m_Model) / m_Evidence.variance + Freedom() * std::log(Scatter());
}

void
CellSearch::Settle(int iterations)
{
  m_Evidence.variance = Scatter() / Freedom();
  m_Model.UpdateTypical();
  FitAllBodies(m_Evidence, m_Model, iterations / 2);
  RenewContacts(m_Evidence, m_Model, m_Model.CellsNear(m_Bounds, MostBodies));
  m_Evidence.variance = Scatter() / Freedom();
  m_Score = FitAllBodies(m_Evidence, m_Model, iterations / 2) + PricesOf(m_Model);
}

std::vector<std::pair<double, Ellipsoid>>
CellSearch::Candidates(const EmbryoModel & model, std::size_t count) const
{
  Evidence left = m_Evidence;
  left.outlines = m_Evidence.Residual(model);
  auto circles = m_Circles.Find(left.outlines, m_Bounds, m_GreatestRadius, count);
  if (!m_Hints.values.empty())
  {
    Patch hinted = left.outlines;
    hinted.Add(m_Hints, 1);
    for (const Ellipsoid & circle : m_Circles.Find(hinted, m_Bounds, m_GreatestRadius, count))
    {
      if (std::none_of(circles.begin(), circles.end(), [&](const auto & c) { return OutlineDistance(c, circle) < 2; }))
      {
        circles.push_back(circle);
      }
    }
  }
  const bool hasPolarBody =
    model.Size() > model.surfaces && model.bodies[model.Smallest()].radius < 0.65 * model.typicalRadius;
  const double                              without = Dot(left.outlines, left.outlines) / left.variance;
  std::vector<std::pair<double, Ellipsoid>> candidates;
  for (Ellipsoid & circle : circles)
  {
    circle.blur = model.typicalBlur;
    EmbryoModel alone{ { circle }, 0, {}, model.typicalStep, model.typicalBlur, model.typicalRadius, 0, !hasPolarBody };
    const double gain = without - FitAllBodies(left, alone, 8);
    if (alone.bodies[0].step > 0 && alone.bodies[0].radius > SmallestBody * m_Bounds.radius)
    {
      candidates.emplace_back(gain, alone.bodies[0]);
    }
  }
  std::stable_sort(
    candidates.begin(), candidates.end(), [](const auto & a, const auto & b) { return a.first > b.first; });
  return candidates;
}

bool
CellSearch::AddCandidates(EmbryoModel & model, std::size_t count) const
{
  const auto candidates = Candidates(model, count);
  const int  before = model.Size();
  double     misfit = FitBodies(m_Evidence, model, {}, 0);
  for (const auto & [gainAlone, body] : candidates)
  {
    // Those that went before may have taken what it explains. A weak one may be an echo of a strong one still to come.
    EmbryoModel trial = model;
    trial.bodies.push_back(body);
    const double reached = FitBodies(m_Evidence, trial, {}, 0);
    if (model.Size() < MostBodies &&
        misfit - reached > std::max({ BodyPrice / 2, 0.6 * gainAlone, 0.4 * candidates[0].first }))
    {
      model = std::move(trial);
      misfit = reached;
    }
  }
  return model.Size() > before;
}

bool
CellSearch::DropFaintBodies()
{
  const int before = m_Model.Size();
  for (int body = before - 1; body >= m_Model.surfaces; --body)
  {
    const Ellipsoid & e = m_Model.bodies[body];
    if (e.step <= 0.25 * m_Model.typicalStep || e.radius < SmallestBody * m_Bounds.radius)
    {
      m_Model.Remove(body);
    }
  }
  return m_Model.Size() < before;
}

void
CellSearch::Grow(double greatestRadius)
{
  m_GreatestRadius = greatestRadius;
  for (int round = 0, idle = 0; round < 20 && idle < 2; ++round)
  {
    const int before = m_Model.Size();
    if (!AddCandidates(m_Model, CirclesPerRound))
    {
      break;
    }
    Settle(6);
    if (DropFaintBodies())
    {
      Settle(4);
    }
    idle += m_Model.Size() > before ? 0 : 1;
  }
  m_GreatestRadius = INFINITY;
  Settle(2);
}
} // namespace itk::optics::embryo
