// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsLiveRun_h
#define itkOpticsLiveRun_h

#include "Commands/Invocation.h"

namespace itk::optics::cli
{
/** Takes every frame of a camera or a replay through the command's workflow. Whatever ends the run, the outputs and the
 * recording keep the frames up to then. */
void
RunLive(Invocation & invocation);
} // namespace itk::optics::cli

#endif
