// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsPhaseKernels_h
#define itkOpticsPhaseKernels_h

#include "Core/detail/Device.h"
#include "Core/detail/Host.h"
#include "Phase/detail/BackgroundSteps.h"
#include "Phase/detail/ConjugateGradient.h"
#include "Phase/detail/DisplaySteps.h"
#include "Phase/detail/LocalSteps.h"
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
                            AverageAboutJumps,
                            Calibrate,
                            ClearSums,
                            CompareWithEarlier,
                            ExtractFringe,
                            Fill,
                            FindOffsets,
                            FindRemainder,
                            FlattenForest,
                            FollowSmoothed,
                            LoadField,
                            MarkResidues,
                            MeasureCuts,
                            NormalizeWeights,
                            PickValues,
                            PlantForest,
                            Polish,
                            ProposeEdges,
                            QuantizeValues,
                            RaiseMedians,
                            RelaxMarked,
                            RememberPhase,
                            ReplacePhase,
                            Reweight,
                            RoundSolution,
                            Scale<float>,
                            Scale<std::int16_t>,
                            Scale<std::uint8_t>,
                            Scale<std::uint16_t>,
                            ScaleAny,
                            SmoothMarked,
                            StartFromCycles,
                            SubtractPolynomial,
                            SubtractReference,
                            SubtractSurface,
                            SumColumnMoments,
                            GatherMoments,
                            SumQuadratures,
                            TakeSamples,
                            ThinOut,
                            WeighByQuality>;
  using Reduction = std::variant<Assess,
                                 CountSumsAbove,
                                 FindCycleRange,
                                 FindGreatestSum,
                                 FollowCoarse,
                                 JoinParts,
                                 LoadPhase,
                                 MapResidues,
                                 TakeQuantity,
                                 WeighObjects,
                                 WeighOutlines,
                                 CheckInLineObjects,
                                 WriteRadians,
                                 WriteWhole>;
  using IslandTerm = std::variant<MedianVote, RemainderPhasor, WholeNumber>;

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

  /** Integrates up the first pixels of the slices, down those of the rows, and along each row. That is right if nothing
   * is masked and no loop has a charge. From a masked pixel on, the cycles are NaN. */
  virtual void
  IntegrateRows(const Lattice & lattice, const float * phase, float * cycles) = 0;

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

/** The step that writes a dense plane, times a factor, as floats. */
inline PhaseKernels::Step
Scaling(const Plane & source, double factor, float * target)
{
  switch (source.type)
  {
    case PixelType::Float32:
      return Scale<float>{ source.Row<float>(0), factor, target };
    case PixelType::UInt8:
      return Scale<std::uint8_t>{ source.Row<std::uint8_t>(0), factor, target };
    case PixelType::Int16:
      return Scale<std::int16_t>{ source.Row<std::int16_t>(0), factor, target };
    case PixelType::UInt16:
      return Scale<std::uint16_t>{ source.Row<std::uint16_t>(0), factor, target };
    default:
      return ScaleAny{ source, factor, target };
  }
}
} // namespace itk::optics

#endif
