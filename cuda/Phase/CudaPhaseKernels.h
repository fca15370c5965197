// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsCudaPhaseKernels_h
#define itkOpticsCudaPhaseKernels_h

#include "Core/CudaContext.h"
#include "Core/detail/Device.h"

namespace itk::optics::cuda
{
std::unique_ptr<Kernels>
CreatePhaseKernels(Context & context);
} // namespace itk::optics::cuda

#endif
