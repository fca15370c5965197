// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsPhaseInput_h
#define itkOpticsPhaseInput_h

#include "Core/detail/Arena.h"
#include "Core/detail/DataManager.h"
#include "Phase/detail/PhaseKernels.h"

namespace itk::optics
{
/** The pixels of an optional input on a device; without data if there is none. */
inline Plane
OptionalPlane(InputPort * port, const std::shared_ptr<Device> & device)
{
  return port ? port->On(device) : Plane{};
}

/** How a filter's input is to be read as wrapped phase. */
struct PhaseInput
{
  /** Radians may go from 0 to 2 pi, be the difference of two phases, or overshoot a little. */
  static constexpr double MostTurns = 1.1;

  Lattice     lattice;   ///< squeezed
  double      minimum{}; ///< the value of -pi; equal to `maximum` for radians
  double      maximum{};
  InputPort * mask{};
  InputPort * weights{};

  /** Throws unless the range suits pixels of this type. */
  void
  Validate(PixelType type) const;

  /** Fills `phase` and the optional `weight`, checks the values, and returns the totals of LoadPhase. */
  Totals
  Load(DataManager & data, PhaseKernels & kernels, float * phase, float * weight, Totals * onDevice) const;
};
} // namespace itk::optics

#endif
