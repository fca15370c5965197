// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsCudaTexture_h
#define itkOpticsCudaTexture_h

#include "Core/CudaContext.h"
#include "Core/detail/Device.h"

namespace itk::optics::cuda
{
/** Null if another renderer, or another GPU, runs the current OpenGL context. */
std::unique_ptr<TextureLink>
LinkOpenGlTexture(Context & context, unsigned int name);
} // namespace itk::optics::cuda

#endif
