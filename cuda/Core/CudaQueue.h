// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsCudaQueue_h
#define itkOpticsCudaQueue_h

#include "Core/CudaContext.h"
#include "Core/Staging.h"
#include "Core/detail/Device.h"

namespace itk::optics::cuda
{
/** A stream that does not wait for the default stream, and so not for the calling program's own work. */
class CudaQueue final : public Queue
{
public:
  explicit CudaQueue(int ordinal);
  CudaQueue(const CudaQueue &) = delete;
  CudaQueue &
  operator=(const CudaQueue &) = delete;
  ~CudaQueue() override;

  void
  Upload(const Plane & host, const Plane & device) override;

  void
  Download(const Plane & device, const Plane & host) override;

  void
  Copy(const Plane & from, const Plane & to) override;

  void
  WaitFor(Queue & other) override;

  void
  Finish() override;

  void
  GiveWay() override;

  std::uintptr_t
  Handle() const override
  {
    return reinterpret_cast<std::uintptr_t>(m_Stream);
  }

  void
  Precede(std::uintptr_t handle) override;

  cudaStream_t
  Stream() const
  {
    return m_Stream;
  }

private:
  void
  Enqueue(const Plane & from, const Plane & to, cudaMemcpyKind kind);

  void
  Order(cudaStream_t earlier, cudaStream_t later) const;

  int          m_Ordinal;
  cudaStream_t m_Stream{};
  bool         m_GivesWay{};
  Mailbox      m_Mailbox;
};
} // namespace itk::optics::cuda

#endif
