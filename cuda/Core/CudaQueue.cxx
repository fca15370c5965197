// SPDX-License-Identifier: Apache-2.0
#include "Core/CudaQueue.h"

#include <utility>

namespace itk::optics::cuda
{
CudaQueue::CudaQueue(int ordinal)
  : m_Ordinal(ordinal)
{
  const DeviceScope scope(m_Ordinal);
  Check(cudaStreamCreateWithPriority(&m_Stream, cudaStreamNonBlocking, -1), "create a stream");
}

void
CudaQueue::GiveWay()
{
  if (!m_GivesWay)
  {
    const DeviceScope scope(m_Ordinal);
    cudaStream_t      lower{};
    Finish();
    Check(cudaStreamCreateWithPriority(&lower, cudaStreamNonBlocking, 0), "create a stream");
    cudaStreamDestroy(std::exchange(m_Stream, lower));
    m_GivesWay = true;
  }
}

CudaQueue::~CudaQueue()
{
  cudaStreamDestroy(m_Stream);
}

void
CudaQueue::Enqueue(const Plane & from, const Plane & to, cudaMemcpyKind kind)
{

  const DeviceScope scope(m_Ordinal);
  const std::size_t pixel = SizeOf(from.type);
  const bool        dense = from.stride == from.width && to.stride == to.width;
  if (dense && (kind == cudaMemcpyDeviceToDevice
                  ? CopyByKernel(to.data, from.data, from.DenseBytes(), m_Stream)
                  : CopyInStages(m_Ordinal, to.data, from.data, from.DenseBytes(), kind, m_Stream)))
  {
    return;
  }
  Check(
    dense
      ? cudaMemcpyAsync(to.data, from.data, from.DenseBytes(), kind, m_Stream)
      : cudaMemcpy2DAsync(
          to.data, pixel * to.stride, from.data, pixel * from.stride, pixel * from.width, from.height, kind, m_Stream),
    "copy an image");
}

void
CudaQueue::Upload(const Plane & host, const Plane & device)
{
  Enqueue(host, device, cudaMemcpyHostToDevice);
  Finish();
}

void
CudaQueue::Download(const Plane & device, const Plane & host)
{
  const DeviceScope scope(m_Ordinal);
  if (device.stride == device.width && host.stride == host.width &&
      m_Mailbox.Fetch(host.data, device.data, device.DenseBytes(), m_Stream))
  {
    return;
  }
  Enqueue(device, host, cudaMemcpyDeviceToHost);
  Finish();
}

void
CudaQueue::Copy(const Plane & from, const Plane & to)
{
  Enqueue(from, to, cudaMemcpyDeviceToDevice);
}

void
CudaQueue::WaitFor(Queue & other)
{
  Order(static_cast<CudaQueue &>(other).m_Stream, m_Stream);
}

void
CudaQueue::Precede(std::uintptr_t handle)
{
  Order(m_Stream, reinterpret_cast<cudaStream_t>(handle)); // NOLINT(performance-no-int-to-ptr)
}

void
CudaQueue::Order(cudaStream_t earlier, cudaStream_t later) const
{
  const DeviceScope scope(m_Ordinal);
  cudaEvent_t       event{};
  Check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "create an event");
  const std::unique_ptr<CUevent_st, cudaError_t (*)(cudaEvent_t)> owner(event, cudaEventDestroy);
  Check(cudaEventRecord(event, earlier), "record an event");
  Check(cudaStreamWaitEvent(later, event, 0), "order two streams");
}

void
CudaQueue::Finish()
{
  Check(cudaStreamSynchronize(m_Stream), "finish its work");
}
} // namespace itk::optics::cuda
