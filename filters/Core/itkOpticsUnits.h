// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsUnits_h
#define itkOpticsUnits_h

namespace itk
{
/** \class OpticsUnits
 * \brief Lengths in millimetres, the unit of every filter: `SetWavelength(632.8 * OpticsUnits::nm)`.
 * \ingroup Optics
 */
struct OpticsUnits
{
  static constexpr double nm = 1e-6;
  static constexpr double um = 1e-3;
  static constexpr double mm = 1.0;
  static constexpr double m = 1e3;
};
} // namespace itk

#endif
