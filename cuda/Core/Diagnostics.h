// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsDiagnostics_h
#define itkOpticsDiagnostics_h

#include <cuda_runtime_api.h>

/** The environment variables with which tests reach every kernel on one GPU. */
namespace itk::optics::cuda
{
/** Appends the kernel's name to the file that ITKOPTICS_CUDA_KERNEL_LOG names, if any. */
void
LogKernel(const void * kernel);

/** Holds a block's shared memory to ITKOPTICS_CUDA_SHARED_KIB, and with ITKOPTICS_CUDA_NO_CLUSTERS does
 * without clusters, so that the kernels of a smaller GPU run. */
void
LimitFeatures(cudaDeviceProp & properties);
} // namespace itk::optics::cuda

#endif
