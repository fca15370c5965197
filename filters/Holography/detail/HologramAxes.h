// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsHologramAxes_h
#define itkOpticsHologramAxes_h

#include "Holography/detail/PropagationSettings.h"
#include "itkOpticsImageFilter.h"

namespace itk::optics
{
/** Checks a pitch and an aperture against a hologram's geometry, and makes the pitch its spacing unless it is zero. */
template <typename TGeometry>
std::array<HologramAxis, 2>
ResolveAxes(TGeometry & geometry, const Vector<double, 2> & pitch, const ImageRegion<2> & aperture)
{
  const auto & region = geometry.region;
  RequireSinglePlane(region);
  if ((aperture.GetSize(0) == 0) != (aperture.GetSize(1) == 0))
  {
    throw Error("the aperture has no area");
  }
  std::array<HologramAxis, 2> axes;
  for (unsigned int i = 0; i < 2; ++i)
  {
    geometry.spacing[i] = pitch[i] != 0 ? pitch[i] : geometry.spacing[i];
    axes[i] = HologramAxis::Checked(
      "xy"[i], region.GetSize(i), geometry.spacing[i], aperture.GetIndex(i) - region.GetIndex(i), aperture.GetSize(i));
  }
  return axes;
}
} // namespace itk::optics

#endif
