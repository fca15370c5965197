// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsPixelMemory_h
#define itkOpticsPixelMemory_h

#include "itkOpticsPixelContainer.h"

/** The host memory of images that are read or written. */
namespace itk::optics::io
{
/** For pixels that a filter is going to take. Throws OutOfMemory. */
std::shared_ptr<void>
LeaseForInput(std::size_t bytes);

/** While it lives, images get the memory of earlier ones, and inputs get memory that `device` copies at full speed.
 * There may be one at a time, made while no other thread reads. */
class RecycledPixels
{
public:
  explicit RecycledPixels(const std::shared_ptr<Device> & device);
  RecycledPixels(const RecycledPixels &) = delete;
  RecycledPixels &
  operator=(const RecycledPixels &) = delete;
  ~RecycledPixels();

private:
  std::shared_ptr<HostPool> m_ForInputs;
  std::shared_ptr<HostPool> m_ForResults;
};

/** In place of image.Allocate(). */
template <typename TImage>
void
AllocatePixels(TImage & image)
{
  image.SetPixelContainer(OpticsPixelContainer<typename TImage::PixelType>::Lease(
    *HostPool::For(DeviceFor(OpticsEnums::Backend::CPU)), image.GetBufferedRegion().GetNumberOfPixels()));
}
} // namespace itk::optics::io

#endif
