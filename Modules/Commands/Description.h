// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsDescription_h
#define itkOpticsDescription_h

#include "Commands/Invocation.h"

namespace itk::optics::cli
{
/** The commands and their parameters as JSON, from which napari's forms and the manual's list of options are made. */
std::string
DescriptionOf(const std::vector<Command> & commands);
} // namespace itk::optics::cli

#endif
