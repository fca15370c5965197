// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsDeviceImage_h
#define itkOpticsDeviceImage_h

#include "itkImageBase.h"
#include "itkOpticsBackends.h"
#include "itkOpticsCompatibility.h"
#include "itkOpticsImageFilterCommon.h"

namespace itk
{
/** \class OpticsDeviceImage
 * \brief An image whose pixels stay where an optics filter computed them.
 *
 * It has the geometry of an image but no access to pixels, and it is not an itk::Image, so no stock filter can read
 * stale ones. It comes from GetDeviceOutput() of any optics filter, OpticsUploadImageFilter among them, and goes into
 * SetInput() of another. On the CPU back end, and in the low-memory mode, its pixels lie in host memory; code that
 * uses it is the same either way. Other libraries exchange pixels with it, without a copy, through ImportPixels() and
 * ExportPixels().
 *
 * \ingroup Optics
 */
template <typename TPixel, unsigned int VImageDimension = 2>
class ITK_TEMPLATE_EXPORT OpticsDeviceImage : public ImageBase<VImageDimension>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(OpticsDeviceImage);

  using Self = OpticsDeviceImage;
  using Superclass = ImageBase<VImageDimension>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;
  using PixelType = TPixel;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(OpticsDeviceImage);

  /** A stamp that changes when the pixels do, and only then. Zero while there are none. */
  std::uint64_t
  GetGeneration() const
  {
    return m_Pixels.generation;
  }

  /** CUDA if the pixels lie on the GPU, and else CPU. */
  OpticsEnums::Backend
  GetPixelLocation() const
  {
    const bool onGpu = m_Pixels.buffer && !m_Pixels.buffer->GetDevice()->SharesHostMemory();
    return onGpu ? OpticsEnums::Backend::CUDA : OpticsEnums::Backend::CPU;
  }

  /** Takes another library's dense pixels for those of the buffered region. On the GPU, the work that writes them
   * must come before what OpticsBackends::GetCudaStream() is given next. `owner` is held until the last filter has
   * finished with them. They are never written, and copied only if their address is no multiple of 16. */
  void
  ImportPixels(const TPixel * pixels, OpticsEnums::Backend location, std::shared_ptr<void> owner)
  {
    if (!pixels || this->GetBufferedRegion().GetNumberOfPixels() == 0 || location == OpticsEnums::Backend::Auto)
    {
      itkExceptionMacro("Importing needs pixels, a region that is not empty, and CPU or CUDA for their location.");
    }
    try
    {
      m_Pixels.Borrow(
        optics::PlaneOf(this->GetBufferedRegion(), pixels), optics::DeviceFor(location), std::move(owner));
    }
    catch (...)
    {
      optics::RethrowForItk(*this);
    }
    this->Modified();
  }

  /** The pixels, which stay valid for as long as the pointer is held: a later run of the filter writes elsewhere.
   * On the GPU they are ready for what `cudaStream` is given next; with zero this waits for them. With UINTPTR_MAX
   * nothing waits, and the caller orders its work after OpticsBackends::GetCudaStream(). */
  std::shared_ptr<TPixel>
  ExportPixels(std::uintptr_t cudaStream = 0) const
  {
    if (!m_Pixels.buffer || this->GetBufferedRegion().GetNumberOfPixels() == 0)
    {
      itkExceptionMacro("The image holds no pixels; update it first.");
    }
    return { m_Pixels.buffer, static_cast<TPixel *>(m_Pixels.buffer->Lend(cudaStream)) };
  }

  /** For code that queues its own work on the filters' device. */
  const optics::ResidentPixels &
  GetResidentPixels() const
  {
    return m_Pixels;
  }

  optics::ResidentPixels &
  GetResidentPixels()
  {
    return m_Pixels;
  }

  /** Releases the pixels. */
  void
  Initialize() override
  {
    Superclass::Initialize();
    m_Pixels = {};
  }

  /** Shares the pixels and copies the geometry of another device image. */
  void
  Graft(const Superclass * image) override
  {
    const auto * other = dynamic_cast<const Self *>(image);
    if (!other)
    {
      itkExceptionMacro("Only a device image of the same type can be grafted onto a device image.");
    }
    Superclass::Graft(other);
    m_Pixels = other->m_Pixels;
    this->Modified();
  }

protected:
  OpticsDeviceImage() = default;
  ~OpticsDeviceImage() override = default;

  using Superclass::Graft;

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    Superclass::PrintSelf(os, indent);
    const bool resident = m_Pixels.buffer && m_Pixels.buffer->GetDevice();
    os << indent << "Device: " << (resident ? m_Pixels.buffer->GetDevice()->Description() : "(none)") << '\n';
    os << indent << "Generation: " << m_Pixels.generation << '\n';
  }

private:
  template <typename, typename>
  friend class OpticsImageFilter;

  optics::ResidentPixels m_Pixels;
};
} // namespace itk

#endif
