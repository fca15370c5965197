// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsFusedLineTransform_h
#define itkOpticsFusedLineTransform_h

#include "Core/CudaContext.h"
#include "Holography/detail/LinePass.h"

namespace itk::optics::cuda
{
/** Whether the pass can be one kernel: its length is a power of two from 256 to 16384, its source has a common pixel
 * type, and the GPU has enough shared memory. */
bool
CanFuse(const Context & context, const LinePass & pass);

/** Reads each line once, does all steps in registers and shared memory, and writes it once. */
void
RunFused(Context & context, const LinePass & pass);

/** Prepares the GPU for RunFused. Throws if the library holds no code for it. */
void
InitializeFused(Context & context);
} // namespace itk::optics::cuda

#endif
