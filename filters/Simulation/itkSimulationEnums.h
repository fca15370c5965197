// SPDX-License-Identifier: Apache-2.0
#ifndef itkSimulationEnums_h
#define itkSimulationEnums_h

#include <cstdint>
#include <iosfwd>

namespace itk
{
/** \class SimulationEnums
 * \brief The choices of the simulations.
 * \ingroup Optics
 */
class SimulationEnums
{
public:
  /** The chart has the 24 patches of a ColorChecker. */
  enum class Pattern : std::uint8_t
  {
    Chart,
    Points,
    Edge
  };

  enum class Illuminant : std::uint8_t
  {
    D65,
    EqualEnergy,
    EqualPhotons
  };

  /** The double's companion is half as bright, at (+6, +3) pixels. */
  enum class Sky : std::uint8_t
  {
    Granulation,
    Star,
    DoubleStar,
    Sunspot
  };
};

std::ostream &
operator<<(std::ostream & out, SimulationEnums::Pattern value);
std::ostream &
operator<<(std::ostream & out, SimulationEnums::Illuminant value);
std::ostream &
operator<<(std::ostream & out, SimulationEnums::Sky value);
} // namespace itk

#endif
