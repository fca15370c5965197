// SPDX-License-Identifier: Apache-2.0
#include "IO/ImageReader.h"

#include "Core/detail/Error.h"
#include "IO/ItkErrors.h"
#include "IO/Raster.h"
#include "itkOpticsPixelContainer.h"

#include <filesystem>

namespace itk::optics::io
{
namespace
{
Raster
Decode(const std::string & path)
{
  if (std::error_code ignored;
      std::filesystem::exists(path, ignored) && !std::filesystem::is_regular_file(path, ignored))
  {
    throw Error("it is not a regular file");
  }
  using namespace std::string_literals;
  const std::string start = ReadStart(path, 4096);
  const auto        has = [&](const std::string & magic, std::size_t at = 0) {
    return start.size() >= at && start.compare(at, magic.size(), magic) == 0;
  };
  if (has("\xff\xd8\xff"))
  {
    return DecodeJpeg(path);
  }
  if (has("II*\0"s) || has("MM\0*"s) || has("II+\0"s) || has("MM\0+"s))
  {
    return DecodeTiff(path);
  }
  if (has("BM"))
  {
    return DecodeBmp(path);
  }
  if (has("\x89PNG"))
  {
    if (start.substr(0, start.find("IDAT")).find("\0\0\0\x08"s + "acTL") != std::string::npos)
    {
      throw Error("animated PNG is not supported");
    }
    return DecodeWithItk(path, ItkFormat::Png);
  }
  if (has("NRRD"))
  {
    return DecodeWithItk(path, ItkFormat::Nrrd);
  }
  if (has("n+1\0"s, 344) || has("\x1f\x8b"))
  {
    return DecodeWithItk(path, ItkFormat::Nifti);
  }
  if (start.find("NDims") != std::string::npos)
  {
    return DecodeWithItk(path, ItkFormat::MetaImage);
  }
  throw Error(start.empty() ? "it is empty"
                            : "it is not a TIFF, PNG, JPEG, BMP, NRRD, MetaImage or single NIfTI-1 file");
}

/** Calls use(pixel, value) for one channel. */
template <typename TUse>
void
ForEachSample(const Raster & raster, unsigned int channel, const TUse & use)
{
  VisitPixelType(raster.type, [&, count = raster.Pixels()](auto type) {
    const auto * samples = static_cast<const decltype(type) *>(raster.samples.get()) + channel;
    for (std::size_t i = 0; i < count; ++i)
    {
      use(i, ToComplex(samples[i * raster.channels]));
    }
  });
}

bool
ChannelsAreEqual(const Raster & raster, unsigned int a, unsigned int b)
{
  const std::size_t bytes = SizeOf(raster.type);
  const auto *      pixel = static_cast<const char *>(raster.samples.get());
  for (std::size_t i = raster.Pixels(); i > 0; --i, pixel += bytes * raster.channels)
  {
    if (!std::equal(pixel + a * bytes, pixel + (a + 1) * bytes, pixel + b * bytes))
    {
      return false;
    }
  }
  return true;
}

/** The variance of a channel; exactly zero if it is blank. */
double
Variance(const Raster & raster, unsigned int channel)
{
  double first = 0;
  double sum = 0;
  double squares = 0;
  ForEachSample(raster, channel, [&](std::size_t i, const Complex & value) {
    first = i == 0 ? value.re : first;
    sum += value.re - first;
    squares += (value.re - first) * (value.re - first);
  });
  const auto count = static_cast<double>(raster.Pixels());
  return squares / count - (sum / count) * (sum / count);
}

unsigned int
ChooseChannel(const Raster & raster, std::optional<unsigned int> wanted, LoadedImage & image)
{
  const unsigned int count = raster.channels - (raster.hasAlpha ? 1 : 0);
  if (raster.channels == 1)
  {
    return 0; // so that one --channel serves a colour frame and its grey background
  }
  if (wanted)
  {
    if (*wanted >= raster.channels)
    {
      throw Error(Text("it has no channel ", *wanted, "; its channels are 0 to ", raster.channels - 1));
    }
    return *wanted;
  }
  std::vector<double> variances(count);
  for (unsigned int channel = 0; channel < count; ++channel)
  {
    variances[channel] = Variance(raster, channel);
  }
  const auto best = static_cast<unsigned int>(std::max_element(variances.begin(), variances.end()) - variances.begin());
  bool       ambiguous = false;
  for (unsigned int channel = 0; channel < count; ++channel)
  {
    if (channel != best && !ChannelsAreEqual(raster, channel, best))
    {
      image.chosenChannel = best;
      ambiguous = ambiguous || variances[channel] != 0;
    }
  }
  if (ambiguous)
  {
    image.warnings.push_back(
      Text("its channels differ; using channel ", best, ", which varies most (choose with --channel)"));
  }
  return best;
}

template <typename TImage>
typename TImage::Pointer
ToImage(const Raster & raster, unsigned int channel)
{
  using Pixel = typename TImage::PixelType;
  constexpr bool                 isReal = std::is_same_v<Pixel, float>;
  auto                           image = TImage::New();
  typename TImage::DirectionType direction;
  for (unsigned int i = 0; i < 9; ++i)
  {
    direction(i % 3, i / 3) = raster.placement.axes[i / 3][i % 3];
  }
  image->SetRegions(Size<3>{ raster.size[0], raster.size[1], raster.size[2] });
  image->SetSpacing(raster.placement.spacing.data());
  image->SetOrigin(raster.placement.origin.data());
  image->SetDirection(direction);
  if (raster.channels == 1 && raster.type == (isReal ? PixelType::Float32 : PixelType::Complex64))
  {
    image->SetPixelContainer(OpticsPixelContainer<Pixel>::Hold(raster.samples, raster.Pixels()));
    return image;
  }
  image->Allocate();
  ForEachSample(raster, channel, [pixels = image->GetBufferPointer()](std::size_t i, const Complex & value) {
    if constexpr (isReal)
    {
      pixels[i] = value.re;
    }
    else
    {
      pixels[i] = { value.re, value.im };
    }
  });
  return image;
}

/** Makes each channel a volume. */
Raster
ChannelsAsVolumes(const Raster & raster)
{
  Raster volumes = raster;
  volumes.layout = { true, raster.channels, 1, 0, true };
  volumes.size[2] *= raster.channels;
  volumes.channels = 1;
  volumes.hasAlpha = false;
  const std::size_t bytes = SizeOf(raster.type);
  const auto *      from = static_cast<const std::uint8_t *>(raster.samples.get());
  std::uint8_t *    to = volumes.Allocate();
  for (std::size_t i = 0; i < volumes.Pixels(); ++i)
  {
    std::memcpy(to + (i % raster.channels * raster.Pixels() + i / raster.channels) * bytes, from + i * bytes, bytes);
  }
  return volumes;
}

LoadedImage
Load(const std::string & path, std::optional<unsigned int> wantedChannel, bool takesSeries)
try
{
  Raster raster = Decode(path);
  if (!takesSeries && raster.layout.isStated && (raster.layout.volumes > 1 || raster.listsVolumes))
  {
    throw Error(raster.listsVolumes ? "it is a series" : "it has 4 axes; the most is three");
  }
  const bool isTwoFloats =
    raster.channels == 2 && !raster.hasAlpha && !IsInteger(raster.type) && !IsComplex(raster.type);
  if (takesSeries && raster.listsVolumes && !wantedChannel)
  {
    if (isTwoFloats && !raster.layout.isStated)
    {
      raster.warning = "its list of two is taken as real and imaginary parts; --channel picks one of them";
    }
    else
    {
      raster = ChannelsAsVolumes(raster);
    }
  }
  if (isTwoFloats && raster.channels == 2 && !(takesSeries && wantedChannel))
  {
    // Not every format can say that pixels are complex; in optics two floats are nothing else.
    raster.type = raster.type == PixelType::Float32 ? PixelType::Complex64 : PixelType::Complex128;
    raster.channels = 1;
  }
  LoadedImage image;
  image.dimension = raster.placement.dimension;
  image.hasPitch = raster.placement.spacing[0] != 1 && raster.placement.spacing[1] != 1;
  image.isEightBit = raster.type == PixelType::UInt8;
  image.isInteger = IsInteger(raster.type) || raster.wasIntegers;
  image.layout = takesSeries ? raster.layout : FileLayout{};
  const unsigned int channel = ChooseChannel(raster, wantedChannel, image);
  if (IsComplex(raster.type))
  {
    image.complex = ToImage<ComplexImage>(raster, channel);
  }
  else
  {
    image.real = ToImage<RealImage>(raster, channel);
  }
  if (!raster.warning.empty())
  {
    image.warnings.push_back(raster.warning);
  }
  for (std::string & warning : image.warnings)
  {
    warning.insert(0, path + ": ");
  }
  return image;
}
catch (const ExceptionObject & error)
{
  throw Error(Text("cannot read ", path, ": ", CauseOf(error)));
}
catch (const std::exception & error)
{
  throw Error(Text("cannot read ", path, ": ", error.what()));
}
} // namespace

LoadedImage
ReadImage(const std::string & path, std::optional<unsigned int> channel)
{
  return Load(path, channel, false);
}

LoadedImage
ReadSeries(const std::string & path, std::optional<unsigned int> channel)
{
  return Load(path, channel, true);
}

void
RequireFinite(const LoadedImage & image, const std::string & path)
{
  const std::size_t parts = image.real ? 1 : 2;
  const float *     values =
    image.real ? image.real->GetBufferPointer() : reinterpret_cast<const float *>(image.complex->GetBufferPointer());
  const float * end = values + parts * image.Grid().GetBufferedRegion().GetNumberOfPixels();
  const float * bad =
    std::find_if(values, end, [](float value) { return std::isnan(value) || std::abs(value) > 1e15f; });
  if (bad != end)
  {
    const auto index = image.Grid().ComputeIndex(static_cast<OffsetValueType>((bad - values) / parts));
    throw Error(Text(path,
                     " has ",
                     std::isnan(*bad) ? "NaN" : "infinite or absurdly large",
                     " pixels, the first at x = ",
                     index[0],
                     ", y = ",
                     index[1]));
  }
}
} // namespace itk::optics::io
