// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsMeasurementKernels_h
#define itkOpticsMeasurementKernels_h

#include "Core/detail/Device.h"
#include "Core/detail/Host.h"
#include "Measurement/detail/FieldMap/EchoSteps.h"
#include "Measurement/detail/FieldMap/TissueSteps.h"
#include "Measurement/detail/Particles/SweepSteps.h"

#include <variant>

namespace itk::optics
{
/** What a back end provides for field maps and particles. All pointers are into its device's memory. Calls may return
 * before the work is done. */
class MeasurementKernels : public Kernels
{
public:
  static constexpr const char * Domain = "Measurement";

  /** `host` must outlive the kernels. */
  static std::unique_ptr<Kernels>
  CreateForCpu(const Host & host);

  using Step = std::variant<AddEcho,
                            ApplyForest,
                            CentreIslands,
                            KeepBrightest,
                            MapDoubt,
                            MaskBelow,
                            ProposeGentleEdges,
                            SampleTissue,
                            StartEchoSums,
                            SubtractEchoes>;
  using Reduction = std::variant<CompareOddEchoes, FindExtremes, FollowSlopes, WriteField>;

  virtual void
  Run(const Lattice & lattice, const Step & step) = 0;

  virtual void
  Reduce(const Lattice & lattice, const Reduction & step, Totals * totals) = 0;
};
} // namespace itk::optics

#endif
