// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsLiveInput_h
#define itkOpticsLiveInput_h

#include "Commands/Invocation.h"
#include "itkOpticsLiveSource.h"

/** A camera, or a replay, as a command's input. */
namespace itk::optics::cli
{
Parameters
LiveParameters();

/** Whether IN is camera:NAME, or is to be replayed. */
bool
IsLive(const Arguments & arguments);

/** The source that the options describe, which has not been started. Call it before the workflow is configured. Without
 * --count, a replay goes on for ever if it `loops`. */
OpticsLiveSource::Pointer
OpenLiveSource(Invocation & invocation, bool loops);
} // namespace itk::optics::cli

#endif
