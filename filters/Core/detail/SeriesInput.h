// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsSeriesInput_h
#define itkOpticsSeriesInput_h

#include "Core/detail/HostDevice.h"
#include "Core/detail/SeriesHeader.h"
#include "itkOpticsDeviceImage.h"
#include "itkOpticsPixelContainer.h"
#include "itkOpticsSeries.h"

namespace itk::optics
{
/** Frames have three axes throughout a workflow. */
using RealImage = Image<float, 3>;
using ComplexImage = Image<std::complex<float>, 3>;
using MaskImage = Image<unsigned char, 3>;
using DeviceReal = OpticsDeviceImage<float, 3>;
using DeviceField = OpticsDeviceImage<std::complex<float>, 3>;

/** All buffered rows of an image, and where they lie. */
struct StoredPixels
{
  Plane                   plane;
  std::shared_ptr<Device> device;
};

/** Of an Image or an OpticsDeviceImage of any pixel type. Throws an Error for anything else. */
StoredPixels
PixelsOf(const DataObject & image);

/** An image on the grid of `header`, with so many slices of uninitialised pixels. In a batch they are pinned for
 * `device`. Throws OutOfMemory. */
template <typename TImage>
typename TImage::Pointer
ImageOnGrid(const SeriesHeader & header, std::size_t slices, const std::shared_ptr<Device> & device = HostDevice())
{
  const auto pool = HostPool::For(device);
  auto       image = TImage::New();
  header.GiveGrid(*image, slices);
  image->SetPixelContainer(OpticsPixelContainer<typename TImage::PixelType>::Lease(
    pool->KeepsAllBlocks() ? *pool : *HostPool::For(HostDevice()), header.Area() * slices));
  return image;
}

/** An OpticsSeries, or an image of two to four axes and any pixel type, as a row of slices. An image that a filter
 * makes is requested as it is read. */
class SeriesInput
{
public:
  SeriesInput() = default;

  /** `role` names an image in messages. The stamp changes with the pixels, and with `epoch`. */
  SeriesInput(const DataObject & data, const std::string & role, std::uint64_t epoch = 0);

  static std::string
  StampOf(const DataObject & data);

  /** With the colours or bands of a file's one frame as slices. */
  SeriesInput
  AsPlanes() const;

  std::vector<std::string>
  Warnings() const;

  /** Whether another thread may read it, as it may not update a pipeline. */
  bool
  ReadsOnAnyThread() const
  {
    return m_Series || !m_Data->GetSource();
  }

  /** Where a slice and those after it lie on the host, if they stay there. Otherwise null. */
  std::shared_ptr<void>
  InMemory(std::size_t slice) const;

  /** Some slices of an image that lies on that GPU. Otherwise no pixels. */
  Plane
  OnDevice(const std::shared_ptr<Device> & device, std::size_t first, std::size_t count) const;

  /** Writes some slices in the header's type. */
  void
  Read(std::size_t first, std::size_t count, void * pixels) const;

  /** Writes them in another type. A mask is 1 where a value is neither zero nor NaN. */
  template <typename TPixel>
  void
  ReadAs(std::size_t first, std::size_t count, TPixel * pixels, bool isMask = false) const;

  /** All slices and the metadata, in pixels of the caller's own. */
  template <typename TImage>
  typename TImage::Pointer
  ReadAll(const std::shared_ptr<Device> & device = HostDevice()) const
  {
    RequireMemory(header.size[2], sizeof(typename TImage::PixelType));
    auto image = ImageOnGrid<TImage>(header, header.size[2], device);
    header.GiveMetaData(image->GetMetaDataDictionary());
    ReadAs(0, header.size[2], image->GetBufferPointer());
    return image;
  }

  /** The same, or the input itself if it is such an image and holds all its pixels. */
  template <typename TImage>
  typename TImage::ConstPointer
  Whole(const std::shared_ptr<Device> & device) const
  {
    const auto * image = dynamic_cast<const TImage *>(m_Data.GetPointer());
    const bool   isWhole =
      image && !image->GetSource() &&
      image->GetBufferedRegion() == ImageRegion<3>(MakeSize(header.size[0], header.size[1], header.size[2]));
    return isWhole ? typename TImage::ConstPointer(image) : typename TImage::ConstPointer(ReadAll<TImage>(device));
  }

  /** The mean over all sets of so many slices. A pixel that reaches `saturation` in one of them gets that value. */
  RealImage::Pointer
  Mean(std::size_t slices = 1, float saturation = INFINITY) const;

  void
  RequireReal() const;

  /** Throws if a file claims more than memory holds. */
  void
  RequireMemory(std::size_t slices, std::size_t bytesPerPixel) const
  {
    if (m_Series)
    {
      m_Series->RequireMemory(slices, bytesPerPixel);
    }
  }

  const DataObject &
  Data() const
  {
    return *m_Data;
  }

  SeriesHeader header;
  std::string  stamp;

private:
  /** Of an image. */
  StoredPixels
  Request(std::size_t first, std::size_t count) const;

  DataObject::ConstPointer m_Data;
  const OpticsSeries *     m_Series{};
};

/** Throws an Error that names the first pixel on the host that is NaN, or so large that intensities would overflow. */
void
RequireFinite(const Plane & pixels, const SeriesHeader & header, float most = 1e15f);
} // namespace itk::optics

#endif
