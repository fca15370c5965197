// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsPhaseKernels_h
#define itkOpticsPhaseKernels_h

#include "Core/detail/Device.h"
#include "Core/detail/Host.h"
#include "Phase/detail/BackgroundSteps.h"
#include "Phase/detail/ConjugateGradient.h"
#include "Phase/detail/QuadratureSteps.h"
#include "Phase/detail/ReliabilitySteps.h"
#include "Phase/detail/SeriesSteps.h"

#include <variant>

namespace itk::optics
{
/** What a back end provides for phase. All pointers are into its device's memory. Calls may return before the work is
 * done, and the same calls give the same bits. */
class PhaseKernels : public Kernels
{
public:
  static constexpr const char * Domain = "Phase";

  /** `host` must outlive the kernels. */
  static std::unique_ptr<Kernels>
  CreateForCpu(const Host & host);

  using Step = std::variant<AddSolution,
                            AlignCamera,
                            Calibrate,
                            ClearSums,
                            CompareWithEarlier,
                            ExtractFringe,
                            Fill,
                            FindOffsets,
                            FindRemainder,
                            FlattenForest,
                            NormalizeWeights,
                            PlantForest,
                            Polish,
                            ProposeEdges,
                            RaiseMedians,
                            RememberPhase,
                            Reweight,
                            RoundSolution,
                            Scale,
                            StartFromCycles,
                            SubtractPolynomial,
                            SubtractReference,
                            SumColumnMoments,
                            GatherMoments,
                            SumQuadratures,
                            TakeSamples,
                            WeighByQuality>;
  using Reduction = std::variant<Assess,
                                 FindCycleRange,
                                 JoinParts,
                                 LoadPhase,
                                 MapResidues,
                                 TakeQuantity,
                                 WeighObjects,
                                 WeighOutlines,
                                 CheckInLineObjects,
                                 WriteRadians>;
  using IslandTerm = std::variant<MedianVote, RemainderPhasor>;

  virtual void
  Run(const Lattice & lattice, const Step & step) = 0;

  virtual void
  Reduce(const Lattice & lattice, const Reduction & step, Totals * totals) = 0;

  /** Adds each pixel's term to the sum at its island's root. */
  virtual void
  SumOverIslands(const Lattice & lattice, const IslandTerm & term, const int * label, IslandSum * sums) = 0;

  /** Labels the islands of `phase`, and unwraps it along a spanning tree of each, from zero cycles at the root. If no
   * loop has a charge the tree does not matter; otherwise the cycles are of no use. `forest` is work memory. */
  virtual void
  Integrate(const Lattice & lattice, const float * phase, Link * forest, int * label, float * cycles) = 0;

  /** The size of LinearSystem::work: 16 bytes a pixel or more. Its contents matter only during a solve. */
  virtual std::size_t
  SolverWorkBytes(const Lattice & lattice) const = 0;

  /** Begins a solve from the system's solution. */
  virtual void
  StartSolve(const LinearSystem & system, const SolverState & state) = 0;

  /** Goes on for at least `steps` iterations, unless the state says that the solve has finished. */
  virtual void
  Iterate(const LinearSystem & system, int steps) = 0;
};
} // namespace itk::optics

#endif
