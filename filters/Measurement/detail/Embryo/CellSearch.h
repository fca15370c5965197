// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsEmbryoCellSearch_h
#define itkOpticsEmbryoCellSearch_h

#include "Measurement/detail/Embryo/CircleSearch.h"
#include "Measurement/detail/Embryo/ModelFit.h"

#include <cmath>

namespace itk::optics::embryo
{
/** Looks for the model of the lowest score: its misfit, plus a price for each body and each contact. */
class CellSearch
{
public:
  /** A model that a change has led to, and by how much it scores worse than the best. */
  struct Rival
  {
    EmbryoModel model;
    double      margin{};
  };

  /** Cells lie within `bounds`. `hints` are outlines beyond those of the evidence, where cells are looked for too. */
  CellSearch(Evidence evidence, Patch hints, const Ellipsoid & bounds, EmbryoModel start);

  /** Adds the cells that stand out of the residual, and fits all, until no more do. */
  void
  Grow(double greatestRadius);

  /** Tries to remove, split, add and replace cells, until none of it helps. Returns what it tried last. */
  std::vector<Rival>
  Revise(int mostRounds);

  /** Clears each of the places that are explained worst, and grows the cells there anew. */
  void
  Rebuild(int places);

  const EmbryoModel &
  Model() const
  {
    return m_Model;
  }

  /** The score, in a form that compares searches of the same evidence that have come to different variances. */
  double
  Rating() const;

  /** As a sum of squares. */
  double
  OutlinesLeftBy(const EmbryoModel & model) const;

private:
  /** In units of the misfit, for a surface, or a cell with a quarter of the embryo's radius. */
  static constexpr double BodyPrice = 18;

  /** Of the embryo's radius. */
  static constexpr double SmallestBody = 0.07;

  static constexpr int         MostBodies = 48;
  static constexpr std::size_t CirclesPerRound = 16;

  /** Renews the contacts, fits all, and takes the variance from what is left. */
  void
  Settle(int iterations);

  double
  PricesOf(const EmbryoModel & model) const;

  /** The sum of squares of the residual, with what no model is expected to explain. */
  double
  Scatter() const;

  /** How many independent numbers the residual has. */
  double
  Freedom() const;

  /** Each fitted on its own, with what it gains. The best is first. */
  std::vector<std::pair<double, Ellipsoid>>
  Candidates(const EmbryoModel & model, std::size_t count) const;

  /** Returns whether it has added any. */
  bool
  AddCandidates(EmbryoModel & model, std::size_t count) const;

  bool
  DropFaintBodies();

  /** Fits the bodies whose outlines are nearest to `place`, and takes the trial if it then scores best. */
  bool
  Try(EmbryoModel trial, const Ellipsoid & place);

  bool
  TryRemovals();

  /** The cell that is explained worst. Those near a visited place count less. */
  Ellipsoid
  WorstPlace(const std::vector<Ellipsoid> & visited) const;

  /** Looks for the shell's inner surface, which cells that are pressed against it may have hidden. */
  bool
  TryWall();

  bool
  TrySplits();

  bool
  TryAdditions();

  Evidence           m_Evidence;
  Patch              m_Hints;
  Ellipsoid          m_Bounds;
  CircleSearch       m_Circles;
  EmbryoModel        m_Model;
  double             m_GreatestRadius{ INFINITY };
  double             m_Score{};
  std::vector<Rival> m_Rivals;
};
} // namespace itk::optics::embryo

#endif
