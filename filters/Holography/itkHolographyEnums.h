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

  /** What shows that an object is in focus. \sa HologramAutofocusImageFilter */
  enum class ObjectType : std::uint8_t
  {
    Amplitude,
    Phase,
    Speckle
  };

  /** What is known of the object. \sa TwinImageRemovalImageFilter */
  enum class Constraint : std::uint8_t
  {
    Absorbing,
    NonNegativePhase,
    Support
  };
};

std::ostream &
operator<<(std::ostream & out, HolographyEnums::Method value);

std::ostream &
operator<<(std::ostream & out, HolographyEnums::ObjectType value);

std::ostream &
operator<<(std::ostream & out, HolographyEnums::Constraint value);
} // namespace itk

#endif
