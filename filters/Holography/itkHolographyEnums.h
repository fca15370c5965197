// SPDX-License-Identifier: Apache-2.0
#ifndef itkHolographyEnums_h
#define itkHolographyEnums_h

#include <cstdint>
#include <iosfwd>

namespace itk
{
/** \class HolographyEnums
 * \brief The enumerations of the holography filters.
 * \ingroup Optics
 */
class HolographyEnums
{
public:
  /** \sa FresnelPropagationImageFilter for the equations. */
  enum class Method : std::uint8_t
  {
    AngularSpectrum,
    Convolution,
    Direct
  };
};

std::ostream &
operator<<(std::ostream & out, HolographyEnums::Method value);
} // namespace itk

#endif
