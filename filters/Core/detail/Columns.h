// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsColumns_h
#define itkOpticsColumns_h

#include "Core/detail/Plane.h"

/** Moves a narrow block of columns to contiguous lines and back, on the CPU. Column x is `lines + x * stride`. */
namespace itk::optics
{
void
GatherColumns(Plane source, Complex * lines, std::ptrdiff_t stride);

/** `target` is Complex64. */
void
ScatterColumns(const Complex * lines, std::ptrdiff_t stride, Plane target);
} // namespace itk::optics

#endif
