// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsCudaSpeckleKernels_h
#define itkOpticsCudaSpeckleKernels_h

#include "Core/CudaContext.h"
#include "Core/detail/Device.h"

namespace itk::optics::cuda
{
std::unique_ptr<Kernels>
CreateSpeckleKernels(Context & context);
} // namespace itk::optics::cuda

#endif
