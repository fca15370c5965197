// SPDX-License-Identifier: Apache-2.0
#include "Core/CudaContext.h"

#include "Core/detail/Error.h"

namespace itk::optics::cuda
{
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
