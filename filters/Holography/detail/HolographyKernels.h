// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsHolographyKernels_h
#define itkOpticsHolographyKernels_h

#include "Core/detail/Device.h"
#include "Core/detail/Host.h"
#include "Holography/detail/FocusSteps.h"
#include "Holography/detail/FrameSteps.h"
#include "Holography/detail/LinePass.h"
#include "Holography/detail/SidebandSteps.h"
#include "Holography/detail/TwinSteps.h"

#include <variant>

namespace itk::optics
{
/** What a back end provides for holography. All pointers and planes are in its device's memory, and the caller owns
 * all work memory, so that it can keep to a limit. Calls may return before the work is done. */
class HolographyKernels : public Kernels
{
public:
  static constexpr const char * Domain = "Holography";

  /** `host` must outlive the kernels. */
  static std::unique_ptr<Kernels>
  CreateForCpu(const Host & host);

  /** The work memory of Mean and of FindRange. */
  static constexpr std::size_t MeanWorkBytes = 512 * sizeof(WideComplex);
  static constexpr std::size_t RangeWorkBytes = RangeSample::MostPixels * sizeof(float);

  /** The work memory of Transform. It looks at shapes only, so the pointers of `pass` may be null. */
  virtual std::size_t
  WorkBytes(const LinePass & pass) = 0;

  virtual void
  Transform(const LinePass & pass, void * work) = 0;

  virtual void
  Tabulate(const Chirp & chirp, Complex * table) = 0;

  /** Sums in double, in a fixed order. */
  virtual void
  Mean(const Plane & source, Complex * mean, void * work) = 0;

  /** Those of so many frames like `first`, each so many rows below the last. */
  virtual void
  MeanOfEach(const Plane & first, int frames, int frameRows, Complex * means) = 0;

  virtual void
  FindRange(const RangeSample & sample, IntensityRange * range, void * work) = 0;

  /** `range` is null if no threshold is automatic. */
  virtual void
  MapToGrey(const Plane & field, const DisplayMap & map, const IntensityRange * range, const Plane & picture) = 0;

  virtual void
  Place(const TiltedWindow & window, const Plane & target) = 0;

  using Step = std::variant<BinAmplitude,
                            BinField,
                            BlurAlong,
                            CombineFrames,
                            DivideFields,
                            FadeBorders,
                            FinishDepth,
                            ImposeFrame,
                            KeepBand,
                            KeepSharpest,
                            MapPhaseToGrey,
                            MapSharpness,
                            RemoveBlurred,
                            SampleFrames,
                            StartFromFrame,
                            StoreField,
                            SubtractWavefront,
                            SumSpectrumCells,
                            SumWavefrontCells,
                            TakeTransmittance>;
  using Reduction = std::variant<ConstrainObject,
                                 MatchFields,
                                 NormalizeFrame,
                                 SumBorder,
                                 SumMoments,
                                 SumSharpness<Complex>,
                                 SumSharpness<float>>;

  virtual void
  Run(const Lattice & lattice, const Step & step) = 0;

  virtual void
  Reduce(const Lattice & lattice, const Reduction & step, Totals * totals) = 0;
};
} // namespace itk::optics

#endif
