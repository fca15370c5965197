// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsDescription_h
#define itkOpticsDescription_h

#include "Slicer/Modules.h"

namespace itk::optics::slicer
{
/** The XML from which Slicer makes a module's form. */
std::string
DescriptionOf(const Module & module);
} // namespace itk::optics::slicer

#endif
