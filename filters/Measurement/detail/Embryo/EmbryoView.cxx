// SPDX-License-Identifier: Apache-2.0
#include "Measurement/detail/Embryo/EmbryoView.h"

#include "Core/detail/Quantile.h"
#include "Measurement/detail/Embryo/ShellSearch.h"

namespace itk::optics::embryo
{
EmbryoView::EmbryoView(const PathMap & path, const PathMap * dic, const Silhouette & silhouette, double pixelsAcross)
  : m_IsRound(silhouette.raggedness < 0.025 && silhouette.ellipse.Elongation() < 2)
{
  m_Grid.origin = { silhouette.ellipse.x, silhouette.ellipse.y };
  m_Grid.pitch = std::max({ 2 * silhouette.extent / pixelsAcross, path.pitch[0], path.pitch[1] });
  const double extent = silhouette.extent / m_Grid.pitch;
  m_Grid.box = Box::Around(0, 0, extent + 2 * OutlineReach, extent + 2 * OutlineReach);
  m_Bounds = m_IsRound ? silhouette.ellipse.Scaled(1 / m_Grid.pitch) : Ellipsoid{ 0, 0, extent };
  m_Bounds.x = m_Bounds.y = 0;
  m_Path = Patch(m_Grid.box);
  m_Path.Add(m_Grid.Sample(path), 1 / m_Grid.pitch);
  if (dic)
  {
    m_Guide = GuideFrom(m_Grid.Sample(*dic), m_Path, m_Bounds);
  }
}

double
EmbryoView::NoiseShare() const
{
  Patch outlines = WithoutBorder(Outlines(m_Path, 0));
  if (m_Guide)
  {
    outlines.Add(m_Guide->correction, 1);
  }
  return MeanProduct(outlines, outlines, m_Bounds, false) / MeanProduct(outlines, outlines, m_Bounds, true);
}

EmbryoModel
EmbryoView::Shell() const
{
  return m_IsRound ? FindShell(EvidenceOf(m_Path, 0), m_Bounds) : EmbryoModel();
}

CellSearch
EmbryoView::SearchFrom(EmbryoModel start) const
{
  // Without a floor, twice as many cells of half the step explain a tightly packed embryo about as well.
  const EmbryoModel shell = start.Shell();
  const Ellipsoid & room = shell.surfaces > 0 ? shell.bodies.back() : m_Bounds;
  Patch             ofCells = m_Path;
  ofCells.Add(ModelPath(shell).Sum(shell, m_Grid.box), -1);
  std::vector<double> steps;
  for (int y = m_Grid.box.top; y < m_Grid.box.bottom; ++y)
  {
    for (int x = m_Grid.box.left; x < m_Grid.box.right; ++x)
    {
      if (const double reach = room.Reach(x, y); reach < 0.7)
      {
        steps.push_back(*ofCells.At(x, y) / (2 * room.radius * std::sqrt(1 - reach * reach)));
      }
    }
  }
  start.leastStep = std::max(0.9 * Quantile(steps, 0.9), 0.0);

  constexpr double Bulk = 0.01;
  Evidence         evidence = EvidenceOf(m_Path, Bulk);
  if (m_Guide)
  {
    evidence.outlines.Add(m_Guide->correction, 1);
  }
  return { std::move(evidence), m_Guide ? m_Guide->hints : Patch(), m_Bounds, std::move(start) };
}

EmbryoModel
EmbryoView::InFrame(EmbryoModel model) const
{
  model.Scale(m_Grid.pitch);
  for (Ellipsoid & body : model.bodies)
  {
    body.x += m_Grid.origin[0];
    body.y += m_Grid.origin[1];
  }
  return model;
}

double
EmbryoView::PathLeftBy(const EmbryoModel & model) const
{
  Patch left = m_Path;
  left.Add(ModelPath(model).Sum(model, m_Grid.box), -1);
  return std::sqrt(MeanProduct(left, left, m_Bounds, true) / MeanProduct(m_Path, m_Path, m_Bounds, true));
}
} // namespace itk::optics::embryo
