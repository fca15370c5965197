// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsPixelContainer_h
#define itkOpticsPixelContainer_h

#include "Core/detail/HostPool.h"
#include "itkImage.h"
#include "itkOpticsBackends.h"
#include "itkOpticsCompatibility.h"

namespace itk
{
/** \class OpticsPixelContainer
 * \brief A pixel container that holds a lease on host memory, pinned if a GPU is in use.
 *
 * The lease ends with the container, whichever image has it by then.
 *
 * \ingroup Optics
 */
template <typename TPixel>
class ITK_TEMPLATE_EXPORT OpticsPixelContainer : public ImportImageContainer<SizeValueType, TPixel>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(OpticsPixelContainer);

  using Self = OpticsPixelContainer;
  using Superclass = ImportImageContainer<SizeValueType, TPixel>;
  using Pointer = SmartPointer<Self>;

  itkFactorylessNewMacro(Self);
  itkOverrideGetNameOfClassMacro(OpticsPixelContainer);

  /** A container of `size` pixels that keeps `memory` alive. */
  static Pointer
  Hold(std::shared_ptr<void> memory, SizeValueType size)
  {
    const Pointer container = New();
    container->m_Lease = std::move(memory);
    container->SetImportPointer(static_cast<TPixel *>(container->m_Lease.get()), size, false);
    return container;
  }

  /** A container of `size` uninitialised pixels. */
  static Pointer
  Lease(optics::HostPool & pool, SizeValueType size)
  {
    return Hold(pool.Lease(size * sizeof(TPixel)), size);
  }

protected:
  OpticsPixelContainer() = default;
  ~OpticsPixelContainer() override = default;

  void
  DeallocateManagedMemory() override
  {
    if (this->GetImportPointer() == m_Lease.get())
    {
      m_Lease.reset();
    }
    Superclass::DeallocateManagedMemory();
  }

private:
  std::shared_ptr<void> m_Lease;
};

/** Takes the place of image->Allocate() for a frame that will be uploaded: a GPU copies pinned memory several times
 * faster. Without a GPU, or once 1 GiB is pinned, the memory is ordinary. The pixels are not initialised. */
template <typename TPixel, unsigned int VImageDimension>
void
OpticsAllocatePinned(Image<TPixel, VImageDimension> * image)
{
  const bool cpuOnly = OpticsBackends::GetDefault() == OpticsEnums::Backend::CPU;
  const auto pool =
    optics::HostPool::For(optics::DeviceFor(cpuOnly ? OpticsEnums::Backend::CPU : OpticsEnums::Backend::Auto));
  image->SetPixelContainer(OpticsPixelContainer<TPixel>::Lease(*pool, image->GetBufferedRegion().GetNumberOfPixels()));
}
} // namespace itk

#endif
