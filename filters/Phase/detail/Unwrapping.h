// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsUnwrapping_h
#define itkOpticsUnwrapping_h

#include "Phase/detail/Unwrapper.h"

namespace itk::optics
{
/** One run over one image. */
class Unwrapping
{
public:
  Unwrapping(DataManager & data, PhaseKernels & kernels, Buffer & memory, Lattice lattice, UnwrapSettings settings);

  /** `earlier` is null outside a series, and `coarse` unless it is oversampled. `lastMedian` only saves time if it is
   * right again. */
  UnwrapFindings
  Run(const PhaseInput & input, EarlierPhase * earlier, bool isFirst, float & lastMedian, CoarseGrid * coarse);

private:
  /** All that the host reads back, in one copy. */
  struct Status
  {
    Totals      totals;
    SolverState solver;
  };

  void
  Do(const PhaseKernels::Step & step);

  /** Also fetches the solver's state. */
  Totals
  Reduce(const PhaseKernels::Reduction & step);

  Totals
  Judge(const float * phase, const float * cycles, const float * remainder);

  void
  PolishCycles(float * cycles, int sweeps);

  /** Leaves each island's median in m_PerIsland. `say` is optional, and weighs the pixels. */
  void
  FindMedians(const float * cycles, const float * say);

  /** Gives each its offset, and writes the radians. With `isSmooth` those are the solution's. */
  void
  WriteIslands(bool isSmooth, EarlierPhase * earlier, bool isFirst);

  std::size_t
  CountLargeIslands();

  // Without the solver, in LocalUnwrapping.cxx

  /** Most frames have no residue and no masked pixel, and need neither islands nor more than one look from the host. */
  bool
  UnwrapWhole(float & median);

  /** Writes the result from m_Cycles, for an image without masked pixels. False if it has some after all, or jumps that
   * it may not have. */
  bool
  WriteAboutMedian(float & median, bool mayJump);

  /** Smooths the phase ever more widely about the residues that are left. Returns it once there is none, or null if
   * they stay, as they do along a cliff. */
  const float *
  SmoothedWithoutResidues(float * marks);

  /** Smoothing can also wipe out a steep rim, with the level within it. That leaves far more jumps than residues there,
   * which much noise elsewhere would hide; so each patch is judged alone. */
  bool
  AreCutsShort(const float * marks);

  /** Noise makes residues in close pairs, which need no solver over the whole image. False if there are others. */
  bool
  MendLocally();

  // In CoarseUnwrapping.cxx

  /** Oversampled noise has its residues far apart. On a coarse grid they are neighbours, and there is less to solve.
   * False if a pixel is masked. */
  bool
  FollowCoarseGrid(CoarseGrid & coarse);

  // With it, in LpNormUnwrapping.cxx

  /** The jumps, each weighted by the quality of the ground that it crosses. */
  double
  SmoothGroundCut(const float * cycles);

  void
  PrepareWeights(const PhaseInput & input, const Totals & loaded);

  void
  WeighEdges(double p);

  /** Improves the solution. `done` and `share` place that in the progress. */
  void
  Solve(int limit, double reference, double done, double share);

  /** Gives each island of the solution its constant, and writes the nearest congruent result. */
  void
  Round(float * cycles);

  void
  SolveLeastSquares();

  void
  MinimizeLpNorm();

  /** The fewest jumps may take a short cut across smooth ground, where the true ones follow a long cliff. The most
   * reliable tree keeps to the cliff, and if it does much better the solver starts again from it. */
  void
  TryReliableTree();

  /** The method's own end: a remainder without residues is unwrapped exactly, and added to the solution. */
  bool
  UnwrapRemainder();

  /** The rounded cost does not always fall from one iteration to the next. */
  void
  KeepIfBest(double cost);

  DataManager &  m_Data;
  PhaseKernels & m_Kernels;
  Lattice        m_Lattice;
  UnwrapSettings m_Settings;
  UnwrapFindings m_Findings;
  Status         m_Status{};
  double         m_LeastCost{ INFINITY };
  double         m_CostSlack{}; ///< what the pixels without weight may change, and not count as change

  Plane        m_Result;
  float *      m_Best; ///< the cycles of the best result so far, in the output's memory
  Status *     m_OnDevice{};
  float *      m_Phase{};
  float *      m_Weight{};
  float *      m_Quality{}; ///< the weights times the smoothness of the phase
  bool         m_HasQuality{};
  Link *       m_Joined{};
  int *        m_Label{};
  LinearSystem m_System{};
  Link *       m_Forest{};
  IslandSum *  m_Sums{};
  float *      m_Cycles{};
  float *      m_Remainder{};
  float *      m_PerIsland{};
};
} // namespace itk::optics

#endif
