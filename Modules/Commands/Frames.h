// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsFrames_h
#define itkOpticsFrames_h

#include "Commands/Invocation.h"
#include "IO/Image/PixelMemory.h"

/** The parts of a stack or a series that a command takes one at a time. */
namespace itk::optics::cli
{
/** The size as the file has it, with up to four axes. */
std::vector<std::size_t>
SidesOf(const io::LoadedImage & image);

/** Width and height, for Invocation::Once. */
inline std::string
DescribeFrame(const io::LoadedImage & image)
{
  return DescribeSize({ SidesOf(image)[0], SidesOf(image)[1] });
}

/** All that a file's companions are checked against, for Invocation::Once. */
inline std::string
DescribeShape(const io::LoadedImage & image)
{
  return Text(DescribeSize(SidesOf(image)), " in ", image.layout.volumes);
}

inline SizeValueType
SlicesOf(const ImageBase<3> & image)
{
  return image.GetBufferedRegion().GetSize(2);
}

/** Uninitialised pixels on the grid of another image. */
template <typename TImage>
typename TImage::Pointer
ImageLike(const ImageBase<3> & grid)
{
  auto image = TImage::New();
  image->CopyInformation(&grid);
  image->SetRegions(grid.GetBufferedRegion());
  io::AllocatePixels(*image);
  return image;
}

/** Frame number `frame`, of `slices` slices each. An image that is too short repeats. Where it can, the result borrows
 * the pixels, and `image` must outlive it. */
template <typename TImage>
typename TImage::Pointer
FrameOf(TImage & image, std::size_t frame, SizeValueType slices)
{
  if (SlicesOf(image) == slices)
  {
    return &image;
  }
  const auto          size = image.GetBufferedRegion().GetSize();
  const SizeValueType area = size[0] * size[1];
  const auto slice = [&](SizeValueType i) { return image.GetBufferPointer() + (frame * slices + i) % size[2] * area; };
  auto       part = TImage::New();
  part->CopyInformation(&image);
  part->SetRegions(MakeSize(size[0], size[1], slices));
  if (size[2] % slices == 0)
  {
    part->GetPixelContainer()->SetImportPointer(slice(0), area * slices);
    return part;
  }
  io::AllocatePixels(*part);
  for (SizeValueType i = 0; i < slices; ++i)
  {
    std::copy_n(slice(i), area, part->GetBufferPointer() + i * area);
  }
  return part;
}

/** An image of two axes as the one slice of three, or the other way round. They share pixels and metadata. */
template <unsigned int VTo, unsigned int VFrom>
typename Image<float, VTo>::Pointer
WithAxes(Image<float, VFrom> & from)
{
  auto       to = Image<float, VTo>::New();
  auto       size = Size<VTo>::Filled(1);
  auto       spacing = to->GetSpacing();
  auto       origin = to->GetOrigin();
  auto       direction = to->GetDirection();
  const bool isInPlane = VFrom == 2 || std::abs(from.GetDirection()(VFrom - 1, VFrom - 1)) > 0.999;
  for (unsigned int axis = 0; axis < 2; ++axis)
  {
    size[axis] = from.GetBufferedRegion().GetSize(axis);
    spacing[axis] = from.GetSpacing()[axis];
    origin[axis] = from.GetOrigin()[axis];
    std::copy_n(from.GetDirection()[axis], isInPlane ? 2 : 0, direction[axis]);
  }
  to->SetRegions(size);
  to->SetSpacing(spacing);
  to->SetOrigin(origin);
  to->SetDirection(direction);
  to->SetPixelContainer(from.GetPixelContainer());
  to->SetMetaDataDictionary(from.GetMetaDataDictionary());
  return to;
}

/** Where frame number `frame`, of the size of `part`, starts in `whole`. */
template <typename TImage>
auto *
PlaceOf(TImage & whole, const ImageBase<3> & part, std::size_t frame)
{
  return whole.GetBufferPointer() + frame * part.GetBufferedRegion().GetNumberOfPixels();
}

/** Reads a file that goes with `main`, whose path is `mainPath`: it has the size of the whole, of one volume or of one
 * slice. Throws an Error that names both files otherwise. */
io::LoadedImage
ReadCompanion(Invocation &            invocation,
              const std::string &     path,
              const io::LoadedImage & main,
              const std::string &     mainPath);

/** Reads any number of real frames of the width and height of `main`. */
io::LoadedImage
ReadExposures(Invocation &            invocation,
              const std::string &     path,
              const io::LoadedImage & main,
              const std::string &     mainPath);

Error
SizeError(const std::string &     path,
          const io::LoadedImage & image,
          const std::string &     mainPath,
          const io::LoadedImage & main);

/** The mean of a stack's slices. A pixel that reaches `saturation` in one of them gets that value. */
io::RealImage::Pointer
MeanSlice(io::RealImage & stack, float saturation);

/** A complex field as it is, or the field of a phase in radians, wrapped or not. */
io::ComplexImage::Pointer
AsField(const io::LoadedImage & image, const std::string & path);

/** The layout for results on the grid of `main`. With --pitch a NIfTI header no longer holds. */
io::FileLayout
ResultLayout(const Arguments & arguments, const io::LoadedImage & main);

/** Throws unless the image is real. */
io::RealImage::Pointer
RequireReal(const io::LoadedImage & image, const std::string & path);
} // namespace itk::optics::cli

#endif
