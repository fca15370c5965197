// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsUnits_h
#define itkOpticsUnits_h

namespace itk
{
/** \class OpticsUnits
 * \brief Millimetres and radians, the units of every filter: `SetWavelength(632.8 * OpticsUnits::nm)`.
 * \ingroup Optics
 */
struct OpticsUnits
{
  static constexpr double nm = 1e-6;
  static constexpr double um = 1e-3;
  static constexpr double mm = 1.0;
  static constexpr double m = 1e3;
  static constexpr double arcsec = 3.14159265358979323846 / 648000;
};
} // namespace itk

#endif
