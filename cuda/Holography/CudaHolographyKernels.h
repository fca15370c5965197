// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsCudaHolographyKernels_h
#define itkOpticsCudaHolographyKernels_h

#include "Core/CudaContext.h"
#include "Core/detail/Device.h"

namespace itk::optics::cuda
{
std::unique_ptr<Kernels>
CreateHolographyKernels(Context & context);
} // namespace itk::optics::cuda

#endif
