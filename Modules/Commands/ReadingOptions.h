// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsReadingOptions_h
#define itkOpticsReadingOptions_h

#include "Commands/Arguments.h"
#include "IO/Image/RawFormat.h"

/** What a file does not say itself. */
namespace itk::optics::cli
{
Parameter
ChannelParameter();

std::optional<unsigned int>
ChannelOf(const Arguments & arguments);

/** --raw, and what goes with it. */
Parameters
RawParameters();

/** Throws UsageError. */
io::Raw
RawOf(const Arguments & arguments);
} // namespace itk::optics::cli

#endif
