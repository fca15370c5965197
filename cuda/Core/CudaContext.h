// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsCudaContext_h
#define itkOpticsCudaContext_h

#include <cuda_runtime_api.h>

namespace itk::optics::cuda
{
/** Throws OutOfMemory or Error, naming `action`, unless `status` is success. */
void
Check(cudaError_t status, const char * action);

/** Makes our GPU current for as long as it lives, and then gives the calling program its own choice back. */
class DeviceScope
{
public:
  explicit DeviceScope(int ordinal) noexcept;
  DeviceScope(const DeviceScope &) = delete;
  DeviceScope &
  operator=(const DeviceScope &) = delete;
  ~DeviceScope();

private:
  int m_Ordinal;
  int m_Previous{};
};

/** What a domain's kernels need to know of the device. */
class Context
{
public:
  virtual ~Context() = default;

  virtual int
  Ordinal() const = 0;

  virtual const cudaDeviceProp &
  Properties() const = 0;

  /** The stream of the calling thread's queue. */
  virtual cudaStream_t
  Stream() = 0;
};
} // namespace itk::optics::cuda

#endif
