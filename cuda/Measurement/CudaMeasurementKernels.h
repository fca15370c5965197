// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsCudaMeasurementKernels_h
#define itkOpticsCudaMeasurementKernels_h

#include "Core/CudaContext.h"
#include "Core/detail/Device.h"

namespace itk::optics::cuda
{
std::unique_ptr<Kernels>
CreateMeasurementKernels(Context & context);
} // namespace itk::optics::cuda

#endif
