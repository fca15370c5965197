// SPDX-License-Identifier: Apache-2.0
#include "Holography/detail/SubAperture.h"

#include "Core/detail/Error.h"

namespace itk::optics
{
void
SubAperture::Validate() const
{
  light.Validate();
  if (light.distance == 0)
  {
    throw Error("a sub-aperture has no direction of view at zero distance");
  }
}

void
SubAperture::Run(DataManager & data)
{
  std::array<int, 2>    corner{};
  std::array<double, 2> slope{};
  double                turnsAtCorner = 0;
  for (int i = 0; i < 2; ++i)
  {
    const HologramAxis & axis = axes[i];
    const int            half = axis.apertureSize / 2;
    corner[i] = axis.size / 2 - half;
    slope[i] =
      (axis.apertureStart - corner[i]) * axis.pitch * axis.pitch / (light.WavelengthInMedium() * light.distance);
    turnsAtCorner -= slope[i] * half;
  }
  const auto & [x, y] = axes;
  const Plane window =
    data.input.On(data.device).Crop(x.apertureStart, y.apertureStart, x.apertureSize, y.apertureSize);
  m_Kernels.For(data.device, data.host)
    .Place({ window, corner[0], corner[1], slope[0], slope[1], turnsAtCorner }, data.output.On(data.device));
}
} // namespace itk::optics
