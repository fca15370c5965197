// SPDX-License-Identifier: Apache-2.0
#include "Core/CudaContext.h"

#include "Core/detail/Error.h"
#include "Core/detail/System.h"

#include <cuda.h>

namespace itk::optics::cuda
{
namespace
{
bool
ThreadHasContext() noexcept
{
  static const auto getCurrent =
    reinterpret_cast<decltype(&cuCtxGetCurrent)>(os::FindSymbol(os::OpenLibrary(os::CudaDriver), "cuCtxGetCurrent"));
  CUcontext context = nullptr;
  return !getCurrent || getCurrent(&context) != CUDA_SUCCESS || context != nullptr;
}
} // namespace

void
Check(cudaError_t status, const char * action)
{
  if (status == cudaSuccess)
  {
    return;
  }
  cudaGetLastError(); // or the next launch would be blamed for it
  if (status == cudaErrorMemoryAllocation)
  {
    throw OutOfMemory(Text("the GPU has too little free memory to ", action));
  }
  throw Error(Text("CUDA failed to ", action, ": ", cudaGetErrorString(status)));
}

DeviceScope::DeviceScope(int ordinal) noexcept
  : m_Ordinal(ordinal)
{
  cudaGetDevice(&m_Previous);
  if (m_Previous != m_Ordinal)
  {
    if (!ThreadHasContext())
    {
      m_Previous = m_Ordinal; // nothing to go back to, and trying would start a context on GPU 0
    }
    cudaSetDevice(m_Ordinal);
  }
}

DeviceScope::~DeviceScope()
{
  if (m_Previous != m_Ordinal)
  {
    cudaSetDevice(m_Previous);
  }
}
} // namespace itk::optics::cuda
