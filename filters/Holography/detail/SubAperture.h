// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsSubAperture_h
#define itkOpticsSubAperture_h

#include "Core/detail/DataManager.h"
#include "Holography/detail/HolographyKernels.h"
#include "Holography/detail/PropagationSettings.h"

namespace itk::optics
{
/** Moves the aperture of a hologram on to the optical axis, and tilts it so that the object stays in place. */
class SubAperture
{
public:
  LightPath                   light;
  std::array<HologramAxis, 2> axes;

  void
  Validate() const;

  void
  Run(DataManager & data);

private:
  KernelCache<HolographyKernels> m_Kernels;
};
} // namespace itk::optics

#endif
