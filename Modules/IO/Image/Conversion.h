// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsConversion_h
#define itkOpticsConversion_h

#include "Core/detail/Plane.h"

namespace itk::optics::io
{
/** One that holds the values of both. */
PixelType
CommonType(PixelType a, PixelType b);

/** Floating point may round. Anything else that would change a value throws an Error. */
void
ConvertSamples(const void * from, PixelType fromType, std::size_t count, void * to, PixelType toType);
} // namespace itk::optics::io

#endif
