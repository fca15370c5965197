// SPDX-License-Identifier: Apache-2.0
#include "Commands/Frames.h"

#include "Commands/Quantities.h"

namespace itk::optics::cli
{
std::vector<std::size_t>
SidesOf(const io::LoadedImage & image)
{
  const auto               size = image.Grid().GetBufferedRegion().GetSize();
  std::vector<std::size_t> sides{ size[0], size[1], size[2] / image.layout.volumes, image.layout.volumes };
  if (image.layout.volumes > 1 && sides[2] == 1)
  {
    return { size[0], size[1], size[2] };
  }
  sides.resize(image.layout.volumes > 1 ? 4 : image.dimension);
  return sides;
}

io::LoadedImage
ReadCompanion(Invocation &            invocation,
              const std::string &     path,
              const io::LoadedImage & main,
              const std::string &     mainPath)
{
  io::LoadedImage image = invocation.ReadSeries(path);
  const auto      size = image.Grid().GetBufferedRegion().GetSize();
  const auto      wanted = main.Grid().GetBufferedRegion().GetSize();
  if (size[0] != wanted[0] || size[1] != wanted[1] ||
      (size[2] != 1 && size[2] != wanted[2] && size[2] != wanted[2] / main.layout.volumes))
  {
    throw SizeError(path, image, mainPath, main);
  }
  return image;
}

io::LoadedImage
ReadExposures(Invocation &            invocation,
              const std::string &     path,
              const io::LoadedImage & main,
              const std::string &     mainPath)
{
  io::LoadedImage image = invocation.Read(path);
  const auto      size = RequireReal(image, path)->GetBufferedRegion().GetSize();
  const auto      wanted = main.Grid().GetBufferedRegion().GetSize();
  if (size[0] != wanted[0] || size[1] != wanted[1])
  {
    throw SizeError(path, image, mainPath, main);
  }
  return image;
}

Error
SizeError(const std::string &     path,
          const io::LoadedImage & image,
          const std::string &     mainPath,
          const io::LoadedImage & main)
{
  return Error(Text(
    path, " has a size of ", DescribeSize(SidesOf(image)), ", but ", mainPath, " has ", DescribeSize(SidesOf(main))));
}

io::RealImage::Pointer
MeanSlice(io::RealImage & stack, float saturation)
{
  auto                mean = ImageLike<io::RealImage>(*FrameOf(stack, 0, 1));
  const SizeValueType area = mean->GetBufferedRegion().GetNumberOfPixels();
  std::vector<double> sums(area);
  for (SizeValueType slice = 0; slice < SlicesOf(stack); ++slice)
  {
    std::transform(sums.begin(), sums.end(), PlaceOf(stack, *mean, slice), sums.begin(), [&](double sum, float value) {
      return sum + (value >= saturation ? INFINITY : value);
    });
  }
  std::transform(sums.begin(), sums.end(), mean->GetBufferPointer(), [&](double sum) {
    return std::min(static_cast<float>(sum / static_cast<double>(SlicesOf(stack))), saturation);
  });
  return mean;
}

io::ComplexImage::Pointer
AsField(const io::LoadedImage & image, const std::string & path)
{
  if (image.isInteger)
  {
    throw Error(path + " holds integers, where a complex field or a phase in radians belongs");
  }
  const auto phasor = [](float phase) { return std::complex<float>(std::cos(phase), std::sin(phase)); };
  return image.real ? MapPixels(*image.real, phasor) : image.complex;
}

io::FileLayout
ResultLayout(const Arguments & arguments, const io::LoadedImage & main)
{
  io::FileLayout layout = main.layout;
  if (arguments.Has("pitch"))
  {
    layout.niftiHeader.clear();
  }
  return layout;
}

io::RealImage::Pointer
RequireReal(const io::LoadedImage & image, const std::string & path)
{
  if (!image.real)
  {
    throw Error(path + " is a complex field, where real values belong");
  }
  return image.real;
}
} // namespace itk::optics::cli
