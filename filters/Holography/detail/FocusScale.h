// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsFocusScale_h
#define itkOpticsFocusScale_h

#include "Holography/detail/PropagationSettings.h"

#include <algorithm>
#include <cmath>

namespace itk::optics
{
/** Counts distance in depths of field, so that an even scan misses no focus and wastes no plane.
 *
 * A depth of field is 1.5 wavelengths over the square of the numerical aperture. Near the sensor the bandwidth limits
 * that aperture, and further off the sensor's size does. The direct method knows the second alone. */
class FocusScale
{
public:
  /** For a hologram that is binned, or for the direct method cropped, by `reduction`. */
  FocusScale(const PropagationSettings & settings, int reduction)
    : m_IsDirect(settings.method == PropagationSettings::Method::Direct)
    , m_Curvature(settings.sourceDistance > 0 ? 1 / settings.sourceDistance : 0)
  {
    const auto & [x, y] = settings.axes;
    const double wavelength = settings.light.WavelengthInMedium();
    const double halfWidth = std::max(x.size * x.pitch, y.size * y.pitch) / (m_IsDirect ? 2 * reduction : 2);
    const double aperture =
      std::min(1.0, wavelength * std::min(settings.bandwidth, 0.5 / reduction) / std::min(x.pitch, y.pitch));
    m_Knee = halfWidth / aperture;
    m_AtKnee = m_Knee * aperture * aperture / (1.5 * wavelength);
  }

  double
  Depths(double distance) const
  {
    const double ratio = distance / (1 + m_Curvature * distance) / m_Knee;
    if (m_IsDirect)
    {
      return -m_AtKnee / ratio;
    }
    return m_AtKnee * (std::abs(ratio) <= 1 ? ratio : std::copysign(2, ratio) - 1 / ratio);
  }

  double
  Distance(double depths) const
  {
    const double part = depths / m_AtKnee;
    const double beyondKnee = 1 / ((m_IsDirect ? 0 : std::copysign(2, part)) - part);
    const double scaled = m_Knee * (!m_IsDirect && std::abs(part) <= 1 ? part : beyondKnee);
    return scaled / (1 - m_Curvature * scaled);
  }

private:
  bool   m_IsDirect;
  double m_Curvature; ///< of the illumination
  double m_Knee;
  double m_AtKnee;
};
} // namespace itk::optics

#endif
