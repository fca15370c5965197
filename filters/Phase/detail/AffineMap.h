// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsAffineMap_h
#define itkOpticsAffineMap_h

#include "Core/detail/Lattice.h"

#include <string>

namespace itk::optics
{
constexpr int CameraCount = 4;

/** Takes an output pixel (x, y) to the camera's pixel (m[0] x + m[1] y + m[2], m[3] x + m[4] y + m[5]). */
using AffineMap = std::array<double, 6>;
constexpr AffineMap IdentityMap{ 1, 0, 0, 0, 1, 0 };

/** `second` after `first`. */
AffineMap
Chain(const AffineMap & second, const AffineMap & first);

AffineMap
InverseOf(const AffineMap & map);

/** Throws unless `map` is finite and regular, and shows some of the camera. `name` says whose it is. */
void
ValidateAffineMap(const AffineMap & map, const Lattice & lattice, const std::string & name);
} // namespace itk::optics

#endif
