// SPDX-License-Identifier: Apache-2.0
#include "Core/CudaDevice.h"

#include "Core/Diagnostics.h"
#include "Core/detail/Error.h"

#include <cufft.h>

namespace itk::optics::cuda
{
namespace
{
std::string
CudaVersion(int version)
{
  return Text(version / 1000, '.', version % 1000 / 10);
}
} // namespace

CudaDevice::CudaDevice(int turn)
{
  int               count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaErrorInsufficientDriver)
  {
    int driver = 0;
    cudaDriverGetVersion(&driver);
    throw Error(Text("the NVIDIA driver is for CUDA ",
                     CudaVersion(driver),
                     ", and the back end for ",
                     CudaVersion(CUDART_VERSION),
                     "; update the driver, or build with an older toolkit"));
  }
  if (status == cudaErrorInitializationError)
  {
    throw Error("CUDA does not start, as in a process that was forked after its parent had used it; spawn the workers");
  }
  if (status != cudaSuccess)
  {
    throw Error(Text("the NVIDIA driver does not start (",
                     cudaGetErrorString(status),
                     "); see what nvidia-smi says, and restart the machine if the driver was updated"));
  }
  if (turn >= 0)
  {
    Check(cudaSetDevice(turn % count), "select a GPU");
  }
  Check(cudaGetDevice(&m_Ordinal), "select a GPU");
  Check(cudaGetDeviceProperties(&m_Properties, m_Ordinal), "query the GPU");
  LimitFeatures(m_Properties);
  Check(cudaFree(nullptr), "start");
}

std::string
CudaDevice::Description() const
{
  int driver = 0;
  int cufft = 0;
  cudaDriverGetVersion(&driver);
  cufftGetVersion(&cufft);
  return Text(m_Properties.name,
              " (compute capability ",
              m_Properties.major,
              '.',
              m_Properties.minor,
              ", ",
              m_Properties.totalGlobalMem >> 20,
              " MiB), CUDA ",
              CudaVersion(CUDART_VERSION),
              ", driver for ",
              CudaVersion(driver),
              ", cuFFT ",
              cufft / 1000,
              '.',
              cufft % 1000 / 100);
}

std::size_t
CudaDevice::FreeBytes() const
{
  const DeviceScope scope(m_Ordinal);
  std::size_t       free = 0;
  std::size_t       total = 0;
  Check(cudaMemGetInfo(&free, &total), "query the free memory");
  return free;
}

void *
CudaDevice::Allocate(std::size_t bytes)
{
  const DeviceScope scope(m_Ordinal);
  void *            memory = nullptr;
  Check(cudaMalloc(&memory, bytes), Text("allocate another ", (bytes - 1) / 1000000 + 1, " MB").c_str());
  return memory;
}

void
CudaDevice::Free(void * memory) noexcept
{
  const DeviceScope scope(m_Ordinal);
  cudaFree(memory);
}

void *
CudaDevice::AllocatePinned(std::size_t bytes)
{
  const DeviceScope scope(m_Ordinal);
  void *            memory = nullptr;
  if (cudaHostAlloc(&memory, bytes, cudaHostAllocPortable) != cudaSuccess)
  {
    cudaGetLastError();
    return nullptr;
  }
  return memory;
}

void
CudaDevice::FreePinned(void * memory) noexcept
{
  const DeviceScope scope(m_Ordinal);
  cudaFreeHost(memory);
}

const std::shared_ptr<CudaQueue> &
CudaDevice::OwnQueue() const
{
  // Buffers share the queue that last used them, so it outlives its thread for as long as it may be waited for.
  thread_local const auto queue = std::make_shared<CudaQueue>(m_Ordinal);
  return queue;
}
} // namespace itk::optics::cuda
