// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsCudaTileCut_h
#define itkOpticsCudaTileCut_h

#include "Core/CudaContext.h"
#include "Speckle/detail/Tiles.h"

namespace itk::optics::cuda
{
void
CutTilesOnGpu(Context & context, const TileCut & cut);
} // namespace itk::optics::cuda

#endif
