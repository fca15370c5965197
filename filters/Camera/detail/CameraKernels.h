// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsCameraKernels_h
#define itkOpticsCameraKernels_h

#include "Camera/detail/ColourSteps.h"
#include "Camera/detail/Convolution.h"
#include "Camera/detail/DepthSteps.h"
#include "Camera/detail/PupilOverlap.h"
#include "Camera/detail/SensorSteps.h"
#include "Camera/detail/SpectrumMix.h"
#include "Camera/detail/SpreadSteps.h"
#include "Core/detail/Device.h"
#include "Core/detail/Host.h"

#include <variant>

namespace itk::optics
{
/** What a back end provides for camera optics. All pointers are into its device's memory. Calls may return before the
 * work is done, and the same calls give the same bits. */
class CameraKernels : public Kernels
{
public:
  static constexpr const char * Domain = "Camera";

  /** `host` must outlive the kernels. */
  static std::unique_ptr<Kernels>
  CreateForCpu(const Host & host);

  using Step = std::variant<AddErrors,
                            AddLayer,
                            BandsToColours,
                            BlendPsfs,
                            CollectLight,
                            ColoursToBands,
                            CoverLayer,
                            CutLayer,
                            DecodeColours,
                            Develop,
                            Distort,
                            EncodeBytes,
                            EncodeSrgb,
                            FillHidden,
                            FindFills,
                            FindPlaces,
                            FindTurns,
                            FloodNearest,
                            Irradiate,
                            NormaliseNearest,
                            NormaliseSources,
                            PassEdges,
                            ReadOut,
                            ShrinkColours,
                            SmoothPsfs,
                            SpreadNearest,
                            ToFloat>;
  using RowStep = std::variant<CompareRows, JoinSurveys, MeasureBends, SumKernels, SumSceneRows, SurveyRows>;

  virtual void
  Run(const Lattice & lattice, const Step & step) = 0;

  virtual void
  Run(int rows, const RowStep & step) = 0;

  /** A step too, but with much work for each node. */
  virtual void
  Integrate(const Lattice & nodes, const IntegrateOverlap & step) = 0;

  /** The work memory for a convolution of these sizes; its pointers do not count. */
  virtual std::size_t
  WorkBytes(const Convolution & convolution) = 0;

  virtual void
  Convolve(const Convolution & convolution, void * work) = 0;

  /** `work` is that of a convolution of three bands of its lengths. */
  virtual void
  Mix(const SpectrumMix & mix, void * work) = 0;

  /** Sets the strides of a table that has its sizes. */
  virtual void
  LayOut(KernelTable & table) const = 0;

  /** May read up to 8 quads beyond the stack. */
  virtual void
  MakeKernels(const KernelMaking & making) = 0;

  virtual void
  Spread(const Spreading & spreading) = 0;
};
} // namespace itk::optics

#endif
