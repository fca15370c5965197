// SPDX-License-Identifier: Apache-2.0
#include "Core/Diagnostics.h"

#include "Core/CudaContext.h"
#include "Core/detail/Error.h"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <cstring>
#include <fstream>

namespace itk::optics::cuda
{
namespace
{
/** What every GPU has, and what kernels without a smaller variant rely on. */
constexpr std::size_t LeastSharedKib = 48;

const char *
NameOf([[maybe_unused]] const void * kernel)
{
#if CUDART_VERSION >= 12030
  const char * name = nullptr;
  Check(cudaFuncGetName(&name, kernel), "name a kernel");
  return name;
#else
  throw Error("ITKOPTICS_CUDA_KERNEL_LOG needs a build with CUDA 12.3 or later");
#endif
}
} // namespace

void
LogKernel(const void * kernel)
{
  static const char * const path = std::getenv("ITKOPTICS_CUDA_KERNEL_LOG");
  if (path && *path && !(std::ofstream(path, std::ios::app) << Text(NameOf(kernel), '\n') << std::flush))
  {
    throw Error(Text("cannot write ", path, ", which ITKOPTICS_CUDA_KERNEL_LOG names"));
  }
}

void
LimitFeatures(cudaDeviceProp & properties)
{
  if (const char * const off = std::getenv("ITKOPTICS_CUDA_NO_CLUSTERS"); off && *off)
  {
    properties.clusterLaunch = 0;
  }
  const char * const text = std::getenv("ITKOPTICS_CUDA_SHARED_KIB");
  if (!text || !*text)
  {
    return;
  }
  const char * const end = text + std::strlen(text);
  unsigned int       kib = 0;
  if (std::from_chars(text, end, kib).ptr != end || kib < LeastSharedKib)
  {
    throw Error(
      Text("ITKOPTICS_CUDA_SHARED_KIB must be a whole number from ", LeastSharedKib, " up, not '", text, "'"));
  }
  properties.sharedMemPerBlockOptin = std::min(properties.sharedMemPerBlockOptin, std::size_t{ kib } << 10);
}
} // namespace itk::optics::cuda
