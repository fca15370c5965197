// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsColourMaps_h
#define itkOpticsColourMaps_h

#include <vtkLookupTable.h>

#include <cstdint>

namespace itk::optics::view
{
enum class ColourMap : std::uint8_t
{
  Grey,
  Rising, ///< from dark blue through green to yellow, ever lighter
  Cyclic  ///< round the hues, for a wrapped phase
};

/** The cyclic map as a GLSL expression of a float `value` between 0 and 1. */
constexpr const char * CyclicColourInGlsl = "0.52 + 0.4 * cos(6.2831853 * (value - vec3(0.0, 0.3333333, 0.6666667)))";

/** Maps `lower` to `upper`, with the fraction between them raised to `gamma`. NaN is black. */
void
FillTable(vtkLookupTable & table, ColourMap map, double lower, double upper, double gamma);
} // namespace itk::optics::view

#endif
