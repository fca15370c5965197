// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsSpeckleKernels_h
#define itkOpticsSpeckleKernels_h

#include "Core/detail/Device.h"
#include "Core/detail/Host.h"
#include "Speckle/detail/Film/DestretchSteps.h"
#include "Speckle/detail/ImageSteps.h"
#include "Speckle/detail/NarrowBandSteps.h"
#include "Speckle/detail/SurveySteps.h"

#include <variant>

namespace itk::optics
{
/** What a back end provides for speckle. All pointers are into its device's memory. Calls may return before the work is
 * done, and the same calls give the same bits. */
class SpeckleKernels : public Kernels
{
public:
  static constexpr const char * Domain = "Speckle";

  /** `host` must outlive the kernels. */
  static std::unique_ptr<Kernels>
  CreateForCpu(const Host & host);

  using Step = std::variant<AddTile,
                            ApplyModuli,
                            AssembleSpectra,
                            CentreShifts,
                            ClearValues,
                            CrossWithFrame,
                            ExpectLinks,
                            FindSteps,
                            FinishMosaic,
                            InvertPowers,
                            KeepLowBand,
                            MakeRamps,
                            ProjectCrossPower,
                            RemoveMeans,
                            RoundShifts,
                            ShrinkStill,
                            SumCrossPower,
                            UndoShifts,
                            WarpStill>;
  using RowStep = std::variant<AverageRings,
                               AverageShifts,
                               FindPeaks,
                               FindPulls,
                               FitShifts,
                               LinkFrequencies,
                               MatchPatches,
                               MeasureBias,
                               PoolNeighbours,
                               RecoverPhase,
                               RefinePhase,
                               SampleRoughness,
                               SumCalibration,
                               SumEnergyRows,
                               SurveyPatches,
                               WeighLowBand>;

  virtual void
  Run(const Lattice & lattice, const Step & step) = 0;

  virtual void
  Run(int rows, const RowStep & step) = 0;

  virtual void
  Cut(const TileCut & cut) = 0;

  /** The memory that the transforms of `count` squares take besides their input and output. */
  virtual std::size_t
  TransformWorkBytes(const HalfPlane & plane, int count) const = 0;

  /** Both transforms are unnormalised. */
  virtual void
  Forward(const HalfPlane & plane, int count, const float * squares, Complex * spectra) = 0;

  /** Spoils the spectra. */
  virtual void
  Inverse(const HalfPlane & plane, int count, Complex * spectra, float * squares) = 0;

  virtual void
  Sum(const MomentSum & sum) = 0;

  virtual void
  Sum(const BispectrumSum & sum) = 0;
};
} // namespace itk::optics

#endif
