// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsPitch_h
#define itkOpticsPitch_h

#include "Options/Arguments.h"

/** Slicer makes a volume's spacing from a file's dpi, and does not tell a module where a spacing came from. So the
 * spacing is taken for the pitch only on the user's word. */
namespace itk::optics::slicer
{
/** Puts the switch for that after the parameter `pitch`, and returns its name. */
std::string
AddSpacingSwitch(cli::Parameters & parameters);

/** Throws a UsageError unless either a pitch is given or that switch is on. `volume` is Slicer's file. */
void
RequirePitch(const cli::Arguments & arguments, const std::string & volume);
} // namespace itk::optics::slicer

#endif
