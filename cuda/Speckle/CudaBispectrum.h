// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsCudaBispectrum_h
#define itkOpticsCudaBispectrum_h

#include "Core/CudaContext.h"
#include "Speckle/detail/Tiles.h"

namespace itk::optics::cuda
{
void
SumBispectrumOnGpu(Context & context, const BispectrumSum & sum);
} // namespace itk::optics::cuda

#endif
