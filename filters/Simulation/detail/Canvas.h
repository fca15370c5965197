// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsCanvas_h
#define itkOpticsCanvas_h

#include "Core/detail/SeriesInput.h"

namespace itk::optics
{
/** The header of a simulated image of floats. Throws unless memory holds `bytes` for each of its pixels. */
inline SeriesHeader
CanvasOf(const Size<2> & size, std::size_t slices, double bytes)
{
  SeriesHeader header;
  header.size = { size[0], size[1], slices };
  header.type = PixelType::Float32;
  header.placement.dimension = slices > 1 ? 3 : 2;
  if (size[0] == 0 || size[1] == 0 || slices == 0)
  {
    throw UsageError("a simulation needs some pixels");
  }
  if (!HostMemoryHolds(bytes * static_cast<double>(size[0]) * static_cast<double>(size[1]) *
                       static_cast<double>(slices)))
  {
    throw Error(Text("memory cannot hold a simulation of ", DescribeSize(header.Sides()), " pixels"));
  }
  return header;
}

/** So many of those images as a time series. An interval of zero is none. */
inline SeriesHeader
SeriesOf(SeriesHeader image, std::size_t frames, double interval = 0)
{
  image.size[2] = image.time.volumes = frames;
  image.placement.dimension = frames > 1 ? 3 : image.placement.dimension;
  if (interval > 0)
  {
    image.notes[FrameIntervalKey] = NoteOf(interval);
  }
  return image;
}

/** One slice on that grid, with value(x, y) in each pixel, row by row. */
template <typename TImage, typename TValue>
typename TImage::Pointer
Paint(const SeriesHeader & header, const TValue & value)
{
  auto   image = ImageOnGrid<TImage>(header, 1);
  auto * pixel = image->GetBufferPointer();
  for (std::size_t y = 0; y < header.size[1]; ++y)
  {
    for (std::size_t x = 0; x < header.size[0]; ++x)
    {
      *pixel++ = static_cast<typename TImage::PixelType>(value(static_cast<double>(x), static_cast<double>(y)));
    }
  }
  return image;
}
} // namespace itk::optics

#endif
