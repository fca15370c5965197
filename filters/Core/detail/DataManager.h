// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsDataManager_h
#define itkOpticsDataManager_h

#include "Core/detail/Buffer.h"
#include "Core/detail/Host.h"

#include <functional>
#include <map>

namespace itk::optics
{
/** The pixels of an OpticsDeviceImage. */
struct ResidentPixels
{
  std::shared_ptr<Buffer> buffer;
  std::uint64_t           generation{}; ///< unique in the process, and new with every write

  /** Memory to write new pixels to. The buffer is reused unless another image or library has seen it. */
  void *
  Overwrite(const std::shared_ptr<Device> & device, std::size_t bytes);

  /** See Buffer::Borrow. Pixels that are not aligned as the kernels need are copied. */
  void
  Borrow(const Plane & pixels, const std::shared_ptr<Device> & device, std::shared_ptr<void> owner);

  void
  DownloadTo(const Plane & host) const;

  void
  UploadFrom(const Plane & host, const std::shared_ptr<Device> & device);
};

/** A filter's input. It moves the pixels to where the algorithm asks for them, once for each new content. */
class InputPort
{
public:
  /** `stamp` must change whenever the pixels do. */
  void
  Bind(const Plane & host, std::uint64_t stamp);

  /** `modified` is the stamp of pixels that another library can write. */
  void
  Bind(const Plane & shape, const ResidentPixels & pixels, std::uint64_t modified);

  /** Lets go of the caller's pixels, and keeps the copy. */
  void
  Unbind() noexcept;

  /** Takes the next pixels for new ones, whatever their stamp. */
  void
  Forget() noexcept
  {
    m_Stamp = 0;
  }

  /** Frees the copy. */
  void
  Release() noexcept
  {
    m_Copy.Release();
  }

  Plane
  Shape() const
  {
    return m_Plane.At(nullptr);
  }

  /** Stays the same for as long as the content does, so that what was derived from it can be reused. */
  std::uint64_t
  Generation() const
  {
    return m_Generation;
  }

  /** The memory that On(device) takes there. */
  std::size_t
  BytesOn(const std::shared_ptr<Device> & device) const;

  /** The pixels, to be read only, on the host or on the filter's device. */
  Plane
  On(const std::shared_ptr<Device> & device);

  /** Writes the pixels to memory of `device`, and keeps no copy. */
  void
  CopyTo(const Plane & target, const std::shared_ptr<Device> & device) const;

private:
  void
  Identify(const Plane & plane, std::uint64_t stamp);

  const std::shared_ptr<Device> &
  Home() const;

  Plane                   m_Plane;
  std::shared_ptr<Buffer> m_Resident;
  std::uint64_t           m_Stamp{};
  std::uint64_t           m_Generation{};
  Buffer                  m_Copy;
  std::uint64_t           m_CopyGeneration{};
};

/** A filter's output. The algorithm writes it wherever it likes; it is downloaded only if the host asked for it. */
class OutputPort
{
public:
  /** `hostPixels` gives the host image's memory. It is empty when only the device image was asked for. */
  void
  Bind(const Plane & shape, ResidentPixels & resident, std::function<void *()> hostPixels);

  const Plane &
  Shape() const
  {
    return m_Shape;
  }

  /** The memory that On(device) takes there, beyond the host image. */
  std::size_t
  BytesOn(const std::shared_ptr<Device> & device) const;

  /** Memory to write the result to, on the host or on the filter's device. The last call counts. */
  Plane
  On(const std::shared_ptr<Device> & device);

  /** Frees the memory, unless it is the host's. */
  void
  ReleaseDeviceMemory() noexcept;

  /** Completes the host image, if it was asked for. */
  void
  Deliver();

private:
  Plane                   m_Shape;
  ResidentPixels *        m_Resident{};
  std::function<void *()> m_HostPixels;
};

/** All that an algorithm sees of its filter. */
struct DataManager
{
  std::shared_ptr<Device> device;
  Host                    host;
  InputPort               input;
  OutputPort              output;

  std::map<std::string, InputPort> furtherInputs;

  /** Reports a fraction from 0 to 1. Throws when the user has aborted. */
  std::function<void(double)> progress;

  void
  ForgetInputs() noexcept;

  void
  UnbindInputs() noexcept;

  /** Copies a few values from the device, once the queued work has made them. */
  template <typename TValue>
  void
  Fetch(const TValue * from, TValue * to, int count = 1) const
  {
    const Plane bytes = Plane::Dense(to, PixelType::UInt8, sizeof(TValue), count);
    device->ThreadQueue()->Download(bytes.At(const_cast<TValue *>(from)), bytes);
  }

  /** Copies a table to the device, for the work that is queued next. */
  template <typename TValue>
  void
  Send(const std::vector<TValue> & from, TValue * to) const
  {
    const Plane bytes = Plane::Dense(
      const_cast<TValue *>(from.data()), PixelType::UInt8, static_cast<int>(sizeof(TValue) * from.size()), 1);
    if (!from.empty())
    {
      device->ThreadQueue()->Upload(bytes, bytes.At(to));
    }
  }
};

/** Keeps a domain's kernels, with their plans, for as long as the device stays the same. */
template <typename TKernels>
class KernelCache
{
public:
  TKernels &
  For(const std::shared_ptr<Device> & device, const Host & host)
  {
    if (device != m_Device)
    {
      m_Device.reset();
      m_Kernels = device->CreateKernels(TKernels::Domain);
      if (!m_Kernels)
      {
        m_Kernels = TKernels::CreateForCpu(host);
      }
      m_Device = device;
    }
    return static_cast<TKernels &>(*m_Kernels);
  }

private:
  std::shared_ptr<Device>  m_Device;
  std::unique_ptr<Kernels> m_Kernels;
};
} // namespace itk::optics

#endif
