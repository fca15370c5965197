// SPDX-License-Identifier: Apache-2.0
#include "Measurement/detail/Embryo/EmbryoCount.h"

#include "Measurement/detail/Embryo/EmbryoView.h"

#include <algorithm>

namespace itk::optics::embryo
{
namespace
{
/** The most pixels across the embryo at which noise is a small part of its outlines. */
double
PixelsAcrossFor(const PathMap & path, const PathMap * dic, const Silhouette & silhouette)
{
  double across = 100;
  while (across > 50 && EmbryoView(path, dic, silhouette, across).NoiseShare() > 0.1)
  {
    across /= 1.15;
  }
  return across;
}

/** The outline of a whole cluster can pass for a cell, and then sets the size that is expected of the others. So the
 * search starts several times, each with another limit on the radius. Returns the models, with the best first. */
std::vector<EmbryoModel>
SearchFromScratch(const EmbryoView & view, const EmbryoModel & shell)
{
  const CellSearch         blank = view.SearchFrom(shell);
  std::vector<EmbryoModel> models;
  double                   best = INFINITY;
  for (const double limit : { 1.0, 0.5, 0.33 })
  {
    CellSearch search = blank;
    search.Grow(limit * view.Bounds().radius);
    search.Revise(2);
    models.insert(search.Rating() < best ? models.begin() : models.end(), search.Model());
    best = std::min(best, search.Rating());
  }
  return models;
}

CountDiagnosis
Diagnose(const EmbryoView &                     view,
         const CellSearch &                     search,
         const std::vector<EmbryoModel> &       earlier,
         const std::vector<CellSearch::Rival> & rivals)
{
  const EmbryoModel & model = search.Model();
  const Census        census = TakeCensus(model, view.Bounds().radius);
  const auto          differs = [&](const EmbryoModel & other) {
    return TakeCensus(other, view.Bounds().radius).cells.size() != census.cells.size();
  };
  CountDiagnosis diagnosis{ static_cast<int>(census.cells.size()), INFINITY, census.sizeMargin };
  for (const auto & [rival, margin] : rivals)
  {
    diagnosis.rivalMargin = differs(rival) ? std::min(diagnosis.rivalMargin, margin) : diagnosis.rivalMargin;
  }
  diagnosis.dissent =
    static_cast<double>(std::count_if(earlier.begin(), earlier.end(), differs)) / static_cast<double>(earlier.size());
  EmbryoModel withoutCells = model.Shell();
  diagnosis.rimWidth = census.cells.empty() ? 0 : 1;
  for (const int cell : census.cells)
  {
    diagnosis.rimWidth = std::min(diagnosis.rimWidth, model.bodies[cell].blur / model.bodies[cell].radius);
    if (cell < model.surfaces)
    {
      withoutCells.Remove(cell);
    }
    else
    {
      diagnosis.oddestStep = std::max(diagnosis.oddestStep, std::abs(std::log(model.bodies[cell].step / census.step)));
    }
  }
  diagnosis.outlinesLeft =
    search.OutlinesLeftBy(model) / search.OutlinesLeftBy(census.cells.empty() ? EmbryoModel() : withoutCells);
  diagnosis.isHollow =
    model.surfaces == 2 && !census.cells.empty() && model.bodies[0].step + model.bodies[1].step < -0.3 * census.step;
  diagnosis.pathLeft = view.PathLeftBy(model);
  return diagnosis;
}

/** Within an ellipse, if there is one. */
double
RmsDifference(const PathMap & path, const std::vector<float> & model, const Ellipsoid * ellipse)
{
  double      sum = 0;
  double      count = 0;
  std::size_t at = 0;
  for (int y = 0; y < path.height; ++y)
  {
    for (int x = 0; x < path.width; ++x, ++at)
    {
      if (!std::isnan(path.values[at]) && (!ellipse || ellipse->Reach(x * path.pitch[0], y * path.pitch[1]) < 1))
      {
        sum += std::pow(path.values[at] - model[at], 2);
        ++count;
      }
    }
  }
  return std::sqrt(sum / count);
}
} // namespace

EmbryoCount
CountCells(const PathMap & path, const PathMap * dic, std::vector<float> & modelPath)
{
  EmbryoCount count;
  const auto  silhouette = FindSilhouette(path);
  if (!silhouette)
  {
    modelPath.assign(path.values.size(), 0);
    count.residual = RmsDifference(path, modelPath, nullptr);
    return count;
  }
  const double     across = PixelsAcrossFor(path, dic, *silhouette);
  const EmbryoView fine(path, dic, *silhouette, across);
  const EmbryoView coarse(path, dic, *silhouette, std::max(0.7 * across, 44.0));

  EmbryoModel shell = fine.Shell();
  shell.Scale(fine.Pitch() / coarse.Pitch());
  std::vector<EmbryoModel> earlier = SearchFromScratch(coarse, shell);
  for (EmbryoModel & model : earlier)
  {
    model.Scale(coarse.Pitch() / fine.Pitch());
  }
  CellSearch search = fine.SearchFrom(earlier.front());
  search.Grow(INFINITY);
  search.Revise(3);
  earlier.push_back(search.Model());
  search.Rebuild(3 * search.Model().Size() / 4);
  const auto rivals = search.Revise(6);

  count.diagnosis = Diagnose(fine, search, earlier, rivals);
  count.diagnosis->touchesBorder = silhouette->touchesBorder;
  count.diagnosis->othersArea = silhouette->othersArea;
  count.model = fine.InFrame(search.Model());
  count.bodies = MeasureCells(count.model, TakeCensus(search.Model(), fine.Bounds().radius));
  count.dicAngle = fine.Guide() ? fine.Guide()->angle : NAN;
  modelPath = PathInFrame(count.model, path);
  count.residual = RmsDifference(path, modelPath, &silhouette->ellipse);
  return count;
}
} // namespace itk::optics::embryo
