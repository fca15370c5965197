// SPDX-License-Identifier: Apache-2.0
// The moves by which a CellSearch leaves a model that it has grown.
#include "Measurement/detail/Embryo/CellSearch.h"
#include "Measurement/detail/Embryo/Contacts.h"
#include "Measurement/detail/Embryo/ShellSearch.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace itk::optics::embryo
{
namespace
{
/** With two cells in the place of one: either one above the other, or side by side and pressed together. */
EmbryoModel
WithSplit(EmbryoModel model, int body, bool arePressed)
{
  const Ellipsoid whole = model.bodies[body];
  const auto [longer, shorter] = whole.SemiAxes();
  model.Remove(body);
  for (const double side : { -1, 1 })
  {
    const double shift = side * std::max(longer - shorter, arePressed ? 0.25 * shorter : 0.7);
    Ellipsoid    half{ whole.x + shift * std::cos(whole.Angle()), whole.y + shift * std::sin(whole.Angle()) };
    half.radius = std::min(shorter, longer - std::abs(shift));
    half.blur = model.typicalBlur;
    half.step = arePressed ? whole.step : (whole.step / 2 + model.typicalStep) / 2;
    model.bodies.push_back(half);
  }
  if (arePressed)
  {
    model.contacts.push_back({ model.Size() - 2, model.Size() - 1, 0.2 * whole.Height() });
  }
  return model;
}
} // namespace

bool
CellSearch::Try(EmbryoModel trial, const Ellipsoid & place)
{
  std::vector<int> loose = trial.CellsNear(place, 4);
  const auto       cells = loose;
  if (place.radius > 0.6 * m_Bounds.radius)
  {
    for (int surface = 0; surface < trial.surfaces; ++surface)
    {
      loose.push_back(surface);
    }
  }
  double score = FitBodies(m_Evidence, trial, loose, 3) + PricesOf(trial);
  // A trial that is far behind is given up, unless its cells are so great that one contact could make up for it.
  for (const double hope : { 150, 30 })
  {
    if (score - m_Score > hope && trial.typicalRadius < 0.42 * m_Bounds.radius)
    {
      break;
    }
    RenewContacts(m_Evidence, trial, cells);
    score = FitBodies(m_Evidence, trial, loose, 4) + PricesOf(trial);
  }
  if (score < m_Score - 1)
  {
    m_Rivals.push_back({ std::exchange(m_Model, std::move(trial)), m_Score - score });
    m_Score = score;
    return true;
  }
  m_Rivals.push_back({ std::move(trial), score - m_Score });
  return false;
}

bool
CellSearch::TryRemovals()
{
  bool hasChanged = false;
  for (int body = m_Model.Size() - 1; body >= 0; --body)
  {
    if (body >= m_Model.surfaces || body == m_Model.surfaces - 1)
    {
      EmbryoModel trial = m_Model;
      trial.Remove(body);
      hasChanged |= Try(std::move(trial), Ellipsoid(m_Model.bodies[body]));
    }
  }
  return hasChanged;
}

bool
CellSearch::TryWall()
{
  if (m_Model.surfaces == 0 || (m_Model.surfaces == 2 && m_Model.bodies[1].step < 0))
  {
    return false;
  }
  const auto wall = FindWall(m_Evidence, m_Evidence.Residual(m_Model), m_Model.bodies[0]);
  if (!wall)
  {
    return false;
  }
  EmbryoModel trial = m_Model;
  trial.SetInnerSurface(*wall);
  if (Try(trial, *wall))
  {
    return true;
  }
  if (m_Model.surfaces == 1)
  {
    return false;
  }
  // What was taken for the inner surface may be a cell that nearly fills the shell.
  trial.bodies.push_back(m_Model.bodies[1]);
  return Try(trial, *wall);
}

bool
CellSearch::TrySplits()
{
  bool hasChanged = false;
  for (int body = m_Model.Size() - 1; body >= m_Model.surfaces && m_Model.Size() < MostBodies; --body)
  {
    const Ellipsoid whole = m_Model.bodies[body];
    const bool      mayBeStacked =
      whole.step > 1.15 * m_Model.typicalStep || whole.Elongation() > 1.25 || whole.blur > 2 * m_Model.typicalBlur;
    const bool mayBePressed = whole.radius > 0.55 * m_Bounds.radius;
    hasChanged |= (mayBeStacked && Try(WithSplit(m_Model, body, false), whole)) ||
                  (mayBePressed && Try(WithSplit(m_Model, body, true), whole));
  }
  return hasChanged;
}

bool
CellSearch::TryAdditions()
{
  bool hasChanged = false;
  auto candidates = Candidates(m_Model, CirclesPerRound);
  candidates.resize(std::min(candidates.size(), CirclesPerRound / 2));
  for (const auto & [gain, body] : candidates)
  {
    EmbryoModel trial = m_Model;
    trial.bodies.push_back(body);
    if (m_Model.Size() < MostBodies && Try(trial, body))
    {
      hasChanged = true;
      continue;
    }
    const auto nearest = m_Model.CellsNear(body, 1);
    if (!nearest.empty() && OutlineDistance(m_Model.bodies[nearest[0]], body) < 0.7 * body.radius)
    {
      trial.Remove(nearest[0]);
      hasChanged |= Try(trial, body);
    }
  }
  return hasChanged;
}

Ellipsoid
CellSearch::WorstPlace(const std::vector<Ellipsoid> & visited) const
{
  Patch squares = m_Evidence.Residual(m_Model);
  squares.Multiply(squares);
  Ellipsoid place;
  double    worst = -1;
  for (int body = m_Model.surfaces; body < m_Model.Size(); ++body)
  {
    const Ellipsoid & e = m_Model.bodies[body];
    double            misfit = Dot(squares, e.Dome()) / (e.radius * e.radius);
    for (const Ellipsoid & earlier : visited)
    {
      misfit *= std::min(0.3 + 0.5 * OutlineDistance(e, earlier) / e.radius, 1.0);
    }
    if (misfit > worst)
    {
      worst = misfit;
      place = e;
    }
  }
  return place;
}

void
CellSearch::Rebuild(int places)
{
  std::vector<Ellipsoid> visited;
  for (int turn = 0; turn < places && m_Model.Size() > m_Model.surfaces; ++turn)
  {
    const Ellipsoid place = WorstPlace(visited);
    visited.push_back(place);
    auto cleared = m_Model.CellsNear(place, 3 + turn % 3);
    std::sort(cleared.rbegin(), cleared.rend());
    EmbryoModel trial = m_Model;
    for (const int body : cleared)
    {
      trial.Remove(body);
    }
    const int        kept = trial.Size();
    std::vector<int> fresh;
    for (int round = 0; round < 5 && AddCandidates(trial, CirclesPerRound / 2); ++round)
    {
      fresh.resize(trial.Size() - kept);
      std::iota(fresh.begin(), fresh.end(), kept);
      RenewContacts(m_Evidence, trial, fresh);
      FitBodies(m_Evidence, trial, fresh, 3);
    }
    const auto loose = trial.CellsNear(place, 9);
    FitBodies(m_Evidence, trial, loose, 4);
    RenewContacts(m_Evidence, trial, loose);
    const double score = FitBodies(m_Evidence, trial, loose, 4) + PricesOf(trial);
    if (score < m_Score)
    {
      m_Score = score;
      m_Model = trial;
    }
  }
}

std::vector<CellSearch::Rival>
CellSearch::Revise(int mostRounds)
{
  bool hasChanged = true;
  for (int round = 0; round < mostRounds && hasChanged; ++round)
  {
    Settle(10);
    if (DropFaintBodies())
    {
      Settle(4);
    }
    m_Rivals.clear();
    hasChanged = TryWall();
    hasChanged |= TryRemovals();
    hasChanged |= TrySplits();
    hasChanged |= TryAdditions();
  }
  return std::move(m_Rivals);
}
} // namespace itk::optics::embryo
