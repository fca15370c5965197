// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsDeviceImage_h
#define itkOpticsDeviceImage_h

#include "Core/detail/DataManager.h"
#include "itkImageBase.h"

namespace itk
{
/** \class OpticsDeviceImage
 * \brief An image whose pixels stay where an optics filter computed them.
 *
 * It has the geometry of an image but no access to pixels, and it is not an itk::Image, so no stock filter can read
 * stale ones. It comes from GetDeviceOutput() of any optics filter, OpticsUploadImageFilter among them, and goes into
 * SetInput() of another. On the CPU back end, and in the low-memory mode, its pixels lie in host memory; code that
 * uses it is the same either way.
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

  /** For code that hands the pixels to another library on their device. */
  const optics::ResidentPixels &
  GetResidentPixels() const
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
