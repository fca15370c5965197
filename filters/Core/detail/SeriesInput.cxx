// SPDX-License-Identifier: Apache-2.0
#include "Core/detail/SeriesInput.h"

namespace itk::optics
{
namespace
{
template <typename TPixel, unsigned int VDimension>
bool
FindPixelsAs(const DataObject & data, StoredPixels & found)
{
  const auto * onHost = dynamic_cast<const Image<TPixel, VDimension> *>(&data);
  const auto * onDevice = dynamic_cast<const OpticsDeviceImage<TPixel, VDimension> *>(&data);
  if (!onHost && !onDevice)
  {
    return false;
  }
  const auto & region = static_cast<const ImageBase<VDimension> &>(data).GetBufferedRegion();
  const auto   buffer = onDevice ? onDevice->GetResidentPixels().buffer : nullptr;
  const void * pixels = buffer ? buffer->Read() : nullptr;
  if (onHost && onHost->GetPixelContainer()->Size() >= region.GetNumberOfPixels())
  {
    pixels = onHost->GetBufferPointer();
  }
  found.plane.type = PixelTypeOf<TPixel>();
  found.plane = region.GetNumberOfPixels() > 0 ? PlaneOf(region, static_cast<const TPixel *>(pixels)) : found.plane;
  found.device = buffer ? buffer->GetDevice() : HostDevice();
  return true;
}

template <typename... TPixels>
bool
FindPixels(const DataObject & data, StoredPixels & found)
{
  return ((FindPixelsAs<TPixels, 3>(data, found) || FindPixelsAs<TPixels, 2>(data, found) ||
           FindPixelsAs<TPixels, 4>(data, found)) ||
          ...);
}

/** Calls visit with the ImageBase of an image that PixelsOf takes. */
template <typename TVisit>
auto
VisitGrid(const DataObject & data, const TVisit & visit)
{
  auto & image = const_cast<DataObject &>(data);
  if (auto * flat = dynamic_cast<ImageBase<2> *>(&image))
  {
    return visit(*flat);
  }
  auto * stack = dynamic_cast<ImageBase<3> *>(&image);
  return stack ? visit(*stack) : visit(dynamic_cast<ImageBase<4> &>(image));
}

template <unsigned int VDimension>
SeriesHeader
HeaderOfImage(const ImageBase<VDimension> & image)
{
  const auto & region = image.GetLargestPossibleRegion();
  const auto   first = image.template TransformIndexToPhysicalPoint<double>(region.GetIndex());
  SeriesHeader header;
  Placement &  placement = header.placement;
  placement.dimension = std::min(VDimension, 3U);
  for (unsigned int axis = 0; axis < placement.dimension; ++axis)
  {
    header.size[axis] = region.GetSize(axis);
    placement.spacing[axis] = image.GetSpacing()[axis];
    placement.origin[axis] = first[axis];
    for (unsigned int i = 0; i < placement.dimension; ++i)
    {
      placement.axes[axis][i] = image.GetDirection()(i, axis);
    }
  }
  header.TakeMetaData(image.GetMetaDataDictionary());
  if constexpr (VDimension == 4)
  {
    header.time = { true, region.GetSize(3), image.GetSpacing()[3], first[3] };
    header.size[2] *= header.time.volumes;
  }
  return header;
}

/** Has the image hold some slices, and returns how many pixels into its buffer they start. */
template <unsigned int VDimension>
std::size_t
RequestSlices(ImageBase<VDimension> & image, std::size_t first, std::size_t count)
{
  constexpr unsigned int last = VDimension - 1;
  auto                   region = image.GetLargestPossibleRegion();
  const std::size_t      together = VDimension == 4 ? region.GetSize(std::min(2U, last)) : 1;
  if constexpr (VDimension > 2)
  {
    region.SetIndex(last, region.GetIndex(last) + static_cast<IndexValueType>(first / together));
    region.SetSize(last, (first + count - 1) / together - first / together + 1);
  }
  if (image.GetSource())
  {
    image.SetRequestedRegion(region);
    image.PropagateRequestedRegion();
    image.UpdateOutputData();
  }
  if (!image.GetBufferedRegion().IsInside(region) || !PixelsOf(image).plane.data)
  {
    throw Error("it holds no pixels: it was not allocated, or its data was released");
  }
  return image.ComputeOffset(region.GetIndex()) + first % together * region.GetSize(0) * region.GetSize(1);
}
} // namespace

StoredPixels
PixelsOf(const DataObject & image)
{
  StoredPixels found;
  if (!FindPixels<float,
                  std::complex<float>,
                  std::uint8_t,
                  std::uint16_t,
                  std::int16_t,
                  double,
                  std::complex<double>,
                  std::int8_t,
                  std::uint32_t,
                  std::int32_t>(image, found))
  {
    throw Error("it must have two to four axes, and a real or complex number of at most 32-bit integers in each pixel");
  }
  return found;
}

SeriesInput::SeriesInput(const DataObject & data, const std::string & role, std::uint64_t epoch)
  : stamp(Text(StampOf(data), ' ', epoch))
  , m_Data(&data)
  , m_Series(dynamic_cast<const OpticsSeries *>(&data))
{
  if (m_Series)
  {
    header = m_Series->GetHeader();
    return;
  }
  NamingTheFile(role, [&] {
    const PixelType type = PixelsOf(data).plane.type;
    header = VisitGrid(data, [](const auto & image) { return HeaderOfImage(image); });
    header.type = type;
    header.name = role;
    if (header.Pixels() == 0)
    {
      throw Error("it is empty");
    }
  });
}

std::string
SeriesInput::StampOf(const DataObject & data)
{
  // An image that is streamed counts as modified with each piece, but only an edit comes after its update.
  const bool isEdited = data.GetUpdateMTime() > 0 && data.GetMTime() > data.GetUpdateMTime();
  return Text(&data, ' ', data.GetPipelineMTime(), ' ', !data.GetSource() || isEdited ? data.GetMTime() : 0);
}

SeriesInput
SeriesInput::AsPlanes() const
{
  SeriesInput planes = m_Series ? SeriesInput(*m_Series->WithChannelsAsSlices(), header.name) : *this;
  planes.stamp = stamp;
  return planes;
}

std::vector<std::string>
SeriesInput::Warnings() const
{
  return m_Series ? m_Series->GetWarnings() : std::vector<std::string>{};
}

std::shared_ptr<void>
SeriesInput::InMemory(std::size_t slice) const
{
  if (m_Series || m_Data->GetSource() || PixelsOf(*m_Data).device != HostDevice())
  {
    return nullptr;
  }
  const auto        request = [&](auto & image) { return RequestSlices(image, slice, header.size[2] - slice); };
  const std::size_t offset = NamingTheFile(header.name, [&] { return VisitGrid(*m_Data, request); });
  return { static_cast<char *>(PixelsOf(*m_Data).plane.data) + offset * SizeOf(header.type),
           [held = m_Data](void *) {} };
}

StoredPixels
SeriesInput::Request(std::size_t first, std::size_t count) const
{
  const std::size_t offset = VisitGrid(*m_Data, [&](auto & image) { return RequestSlices(image, first, count); });
  const auto [all, device] = PixelsOf(*m_Data);
  return { all.Crop(0, static_cast<int>(offset / all.width), all.width, static_cast<int>(count * header.size[1])),
           device };
}

Plane
SeriesInput::OnDevice(const std::shared_ptr<Device> & device, std::size_t first, std::size_t count) const
{
  return m_Series || PixelsOf(*m_Data).device != device ? Plane{} : Request(first, count).plane;
}

void
SeriesInput::Read(std::size_t first, std::size_t count, void * pixels) const
{
  if (m_Series)
  {
    m_Series->ReadStored(header, first, count, pixels);
    return;
  }
  const auto [slices, device] = Request(first, count);
  device->ThreadQueue()->Download(slices, slices.At(pixels));
}

template <typename TPixel>
void
SeriesInput::ReadAs(std::size_t first, std::size_t count, TPixel * pixels, bool isMask) const
{
  if (header.type == PixelTypeOf<TPixel>() && !isMask)
  {
    Read(first, count, pixels);
    return;
  }
  const auto stored = HostPool::For(HostDevice())->Lease(header.Area() * SizeOf(header.type));
  for (std::size_t slice = first; slice < first + count; ++slice, pixels += header.Area())
  {
    Read(slice, 1, stored.get());
    VisitPixelType(header.type, [&](auto type) {
      const auto * from = static_cast<const decltype(type) *>(stored.get());
      std::transform(from, from + header.Area(), pixels, [&](const auto & sample) {
        const Complex value = ToComplex(sample);
        if constexpr (std::is_same_v<decltype(type), WideComplex>)
        {
          if (const double size = std::hypot(sample.re, sample.im);
              std::isfinite(size) && !std::isfinite(std::max(std::abs(value.re), std::abs(value.im))))
          {
            throw Error(Text(header.name, " holds ", size, ", which float32 cannot; scale its values first"));
          }
        }
        if constexpr (std::is_arithmetic_v<TPixel>)
        {
          return isMask ? static_cast<TPixel>(std::abs(value.re) > 0) : static_cast<TPixel>(value.re);
        }
        else
        {
          return TPixel(value.re, value.im);
        }
      });
    });
  }
}

template void
SeriesInput::ReadAs(std::size_t, std::size_t, std::uint8_t *, bool) const;
template void
SeriesInput::ReadAs(std::size_t, std::size_t, std::uint16_t *, bool) const;
template void
SeriesInput::ReadAs(std::size_t, std::size_t, std::int16_t *, bool) const;
template void
SeriesInput::ReadAs(std::size_t, std::size_t, float *, bool) const;
template void
SeriesInput::ReadAs(std::size_t, std::size_t, std::complex<float> *, bool) const;

RealImage::Pointer
SeriesInput::Mean(std::size_t slices, float saturation) const
{
  RequireReal();
  auto                mean = ImageOnGrid<RealImage>(header, slices);
  float *             pixels = mean->GetBufferPointer();
  const std::size_t   sets = header.size[2] / slices;
  std::vector<double> sums(header.Area() * slices);
  for (std::size_t set = 0; set < sets; ++set)
  {
    ReadAs(set * slices, slices, pixels);
    std::transform(sums.begin(), sums.end(), pixels, sums.begin(), [&](double sum, float value) {
      return sum + (value >= saturation ? INFINITY : value);
    });
  }
  std::transform(sums.begin(), sums.end(), pixels, [&](double sum) {
    return std::min(static_cast<float>(sum / static_cast<double>(sets)), saturation);
  });
  return mean;
}

void
SeriesInput::RequireReal() const
{
  if (IsComplex(header.type))
  {
    throw Error(header.name + " is a complex field, where real values belong");
  }
}

void
RequireFinite(const Plane & pixels, const SeriesHeader & header, float most)
{
  const std::size_t count = IsInteger(pixels.type) ? 0 : static_cast<std::size_t>(pixels.width) * pixels.height;
  VisitPixelType(pixels.type, [&](auto type) {
    const auto * first = static_cast<const decltype(type) *>(pixels.data);
    const auto * bad = std::find_if_not(first, first + count, [=](const auto & sample) {
      return std::abs(ToComplex(sample).re) <= most && std::abs(ToComplex(sample).im) <= most;
    });
    if (bad != first + count)
    {
      throw Error(
        Text(header.name,
             " has ",
             std::isnan(ToComplex(*bad).re) || std::isnan(ToComplex(*bad).im) ? "NaN" : "infinite or absurdly large",
             " pixels, the first at x = ",
             (bad - first) % header.size[0],
             ", y = ",
             (bad - first) / header.size[0] % header.size[1]));
    }
  });
}
} // namespace itk::optics
