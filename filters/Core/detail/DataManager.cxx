// SPDX-License-Identifier: Apache-2.0
#include "Core/detail/DataManager.h"

#include "Core/detail/HostDevice.h"

#include <atomic>

namespace itk::optics
{
namespace
{
std::uint64_t
NextGeneration()
{
  // Counts from far above ITK's modification times, which stamp host images.
  static std::atomic<std::uint64_t> last{ std::uint64_t{ 1 } << 63 };
  return ++last;
}

void
Transfer(const Plane & from, Device & fromDevice, const Plane & to, Device & toDevice)
{
  if (&fromDevice == &toDevice)
  {
    toDevice.ThreadQueue()->Copy(from, to);
  }
  else if (fromDevice.SharesHostMemory())
  {
    toDevice.ThreadQueue()->Upload(from, to);
  }
  else
  {
    fromDevice.ThreadQueue()->Download(from, to);
  }
}
} // namespace

void *
ResidentPixels::Overwrite(const std::shared_ptr<Device> & device, std::size_t bytes)
{
  if (buffer.use_count() != 1 || buffer->IsShared())
  {
    buffer = std::make_shared<Buffer>();
  }
  buffer->Resize(device, bytes);
  generation = NextGeneration();
  return buffer->Write();
}

void
ResidentPixels::Borrow(const Plane & pixels, const std::shared_ptr<Device> & device, std::shared_ptr<void> owner)
{
  constexpr std::uintptr_t widestLoad = 16;
  auto                     borrowed = std::make_shared<Buffer>();
  borrowed->Borrow(device, pixels.data, pixels.DenseBytes(), std::move(owner));
  if (reinterpret_cast<std::uintptr_t>(pixels.data) % widestLoad != 0)
  {
    device->ThreadQueue()->Copy(pixels, pixels.At(Overwrite(device, pixels.DenseBytes())));
    return;
  }
  buffer = std::move(borrowed);
  generation = NextGeneration();
}

void
ResidentPixels::DownloadTo(const Plane & host) const
{
  Transfer(host.At(buffer->Read()), *buffer->GetDevice(), host, *HostDevice());
}

void
ResidentPixels::UploadFrom(const Plane & host, const std::shared_ptr<Device> & device)
{
  Transfer(host, *HostDevice(), host.At(Overwrite(device, host.DenseBytes())), *device);
}

void
InputPort::Bind(const Plane & host, std::uint64_t stamp)
{
  m_Resident.reset();
  Identify(host, stamp);
}

void
InputPort::Bind(const Plane & shape, const ResidentPixels & pixels, std::uint64_t modified)
{
  m_Resident = pixels.buffer;
  Identify(shape.At(m_Resident->Read()), m_Resident->IsShared() ? modified : pixels.generation);
}

void
InputPort::Identify(const Plane & plane, std::uint64_t stamp)
{
  const bool sameShape = plane.width == m_Plane.width && plane.height == m_Plane.height;
  if (!sameShape || stamp != m_Stamp || plane.data != m_Plane.data)
  {
    m_Generation = NextGeneration();
  }
  if (!sameShape)
  {
    Release();
  }
  m_Plane = plane;
  m_Stamp = stamp;
}

void
InputPort::Unbind() noexcept
{
  m_Resident.reset();
}

const std::shared_ptr<Device> &
InputPort::Home() const
{
  return m_Resident ? m_Resident->GetDevice() : HostDevice();
}

std::size_t
InputPort::BytesOn(const std::shared_ptr<Device> & device) const
{
  return device == Home() ? 0 : m_Plane.DenseBytes();
}

Plane
InputPort::On(const std::shared_ptr<Device> & device)
{
  if (device == Home())
  {
    Release();
    return m_Plane;
  }
  if (!m_Copy.Resize(device, m_Plane.DenseBytes()) || m_CopyGeneration != m_Generation)
  {
    m_CopyGeneration = 0;
    CopyTo(m_Plane.At(m_Copy.Write()), device);
    m_CopyGeneration = m_Generation;
  }
  return m_Plane.At(m_Copy.Read());
}

void
InputPort::CopyTo(const Plane & target, const std::shared_ptr<Device> & device) const
{
  Transfer(m_Plane, *Home(), target, *device);
}

void
OutputPort::Bind(const Plane & shape, ResidentPixels & resident, std::function<void *()> hostPixels)
{
  m_Resident = &resident;
  if (shape.DenseBytes() != m_Shape.DenseBytes())
  {
    resident = {};
  }
  m_Shape = shape;
  m_HostPixels = std::move(hostPixels);
}

std::size_t
OutputPort::BytesOn(const std::shared_ptr<Device> & device) const
{
  return m_HostPixels && device->SharesHostMemory() ? 0 : m_Shape.DenseBytes();
}

Plane
OutputPort::On(const std::shared_ptr<Device> & device)
{
  if (BytesOn(device) == 0)
  {
    // The device image gets no share: an in-place filter downstream may overwrite the host image.
    *m_Resident = {};
    return m_Shape.At(m_HostPixels());
  }
  return m_Shape.At(m_Resident->Overwrite(device, m_Shape.DenseBytes()));
}

void
OutputPort::ReleaseDeviceMemory() noexcept
{
  if (m_Resident->buffer && m_Resident->buffer->GetDevice() != HostDevice())
  {
    *m_Resident = {};
  }
}

void
OutputPort::Deliver()
{
  if (m_HostPixels && m_Resident->buffer)
  {
    m_Resident->DownloadTo(m_Shape.At(m_HostPixels()));
  }
}

void
DataManager::ForgetInputs() noexcept
{
  input.Forget();
  for (auto & [name, port] : furtherInputs)
  {
    port.Forget();
  }
}

void
DataManager::UnbindInputs() noexcept
{
  input.Unbind();
  for (auto & [name, port] : furtherInputs)
  {
    port.Unbind();
  }
}
} // namespace itk::optics
