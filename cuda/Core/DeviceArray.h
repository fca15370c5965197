// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsDeviceArray_h
#define itkOpticsDeviceArray_h

#include "Core/CudaContext.h"

#include <memory>
#include <vector>

namespace itk::optics::cuda
{
/** GPU memory that a plan or a table owns. */
template <typename TValue>
class DeviceArray
{
public:
  DeviceArray() = default;

  DeviceArray(Context & context, std::size_t count)
  {
    const DeviceScope scope(context.Ordinal());
    void *            memory = nullptr;
    if (count > 0)
    {
      Check(cudaMalloc(&memory, count * sizeof(TValue)), "hold a table");
    }
    m_Memory.reset(memory);
  }

  /** Returns when any stream may read the values. */
  DeviceArray(Context & context, const std::vector<TValue> & values)
    : DeviceArray(context, values.size())
  {
    const DeviceScope scope(context.Ordinal());
    Check(
      cudaMemcpyAsync(Get(), values.data(), values.size() * sizeof(TValue), cudaMemcpyHostToDevice, context.Stream()),
      "copy a table");
    Check(cudaStreamSynchronize(context.Stream()), "copy a table");
  }

  TValue *
  Get() const
  {
    return static_cast<TValue *>(m_Memory.get());
  }

private:
  std::unique_ptr<void, cudaError_t (*)(void *)> m_Memory{ nullptr, cudaFree };
};
} // namespace itk::optics::cuda

#endif
