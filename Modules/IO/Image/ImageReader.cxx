// SPDX-License-Identifier: Apache-2.0
#include "IO/Image/ImageReader.h"

#include "Core/detail/Error.h"
#include "Core/detail/HostDevice.h"
#include "IO/Image/Channels.h"
#include "IO/Image/PixelMemory.h"
#include "IO/Image/RasterImage.h"
#include "IO/Support/ItkErrors.h"
#include "itkOpticsSpectrum.h"

namespace itk::optics::io
{
namespace
{
template <typename TImage>
typename TImage::Pointer
ToImage(const Raster & raster, unsigned int channel)
{
  using Pixel = typename TImage::PixelType;
  constexpr bool isReal = std::is_same_v<Pixel, float>;
  auto           image = ImageOnGridOf<Pixel>(raster);
  if (raster.channels == 1 && raster.type == (isReal ? PixelType::Float32 : PixelType::Complex64))
  {
    image->SetPixelContainer(OpticsPixelContainer<Pixel>::Hold(raster.samples, raster.Pixels()));
    return image;
  }
  raster.RequireMemory(sizeof(Pixel));
  image->SetPixelContainer(
    OpticsPixelContainer<Pixel>::Hold(LeaseForInput(raster.Pixels() * sizeof(Pixel)), raster.Pixels()));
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

double
FullScaleOf(const Raster & raster)
{
  if (raster.fullScale > 0)
  {
    return raster.fullScale;
  }
  return VisitPixelType(raster.type, [](auto pixel) {
    if constexpr (std::is_integral_v<decltype(pixel)>)
    {
      return static_cast<double>(std::numeric_limits<decltype(pixel)>::max());
    }
    return 1.0;
  });
}

/** All but the pixels. */
LoadedImage
FactsOf(const Raster & raster)
{
  LoadedImage image;
  image.dimension = raster.placement.dimension;
  image.hasPitch = raster.HasPitch();
  image.isCalibrated = raster.isCalibrated;
  image.isInteger = IsInteger(raster.type) || raster.wasIntegers;
  image.fullScale = FullScaleOf(raster);
  image.isEightBit = raster.type == PixelType::UInt8 && image.fullScale == 255;
  return image;
}

/** Takes the channels as frames, if that is wanted. */
Raster
OpenChannels(const std::string & path, std::optional<unsigned int> & channel, const Raw & raw)
{
  Raster raster = Open(path, raw);
  if (channel != AllChannels)
  {
    return raster;
  }
  channel.reset();
  return WithChannel(raster, AllChannels);
}

LoadedImage
Load(const std::string & path, Raster raster, std::optional<unsigned int> wantedChannel, bool takesSeries)
{
  if (!takesSeries && raster.layout.isStated && (raster.layout.volumes > 1 || raster.listsVolumes))
  {
    throw Error(raster.listsVolumes ? "it is a series" : "it has 4 axes; the most is three");
  }
  const bool isTwoFloats = IsTwoFloats(raster);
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
  if (isTwoFloats && raster.channels == 2 && !(wantedChannel && (takesSeries || raster.formatHasComplex)))
  {
    raster = TwoFloatsAsComplex(raster);
  }
  raster = wantedChannel ? WithChannel(raster, *wantedChannel) : raster;
  raster = Loaded(raster);
  LoadedImage image = FactsOf(raster);
  image.layout = takesSeries ? raster.layout : FileLayout{};
  const auto [channel, matters, channelWarning] = ChooseChannel(raster, wantedChannel);
  image.chosenChannel = matters ? std::optional(channel) : std::nullopt;
  if (IsComplex(raster.type))
  {
    image.complex = ToImage<ComplexImage>(raster, channel);
  }
  else
  {
    image.real = ToImage<RealImage>(raster, channel);
  }
  for (const std::string & warning : { channelWarning, raster.warning })
  {
    if (!warning.empty())
    {
      image.warnings.push_back(Text(path, ": ", warning));
    }
  }
  return image;
}
} // namespace

LoadedImage
ReadImage(const std::string & path, std::optional<unsigned int> channel, const Raw & raw)
{
  return NamingTheFile(path, [&] {
    Raster raster = OpenChannels(path, channel, raw);
    return Load(path, std::move(raster), channel, false);
  });
}

LoadedImage
ReadSeries(const std::string & path, std::optional<unsigned int> channel, const Raw & raw)
{
  return NamingTheFile(path, [&] {
    Raster raster = OpenChannels(path, channel, raw);
    return Load(path, std::move(raster), channel, true);
  });
}

LoadedImage
ReadFrames(const std::string & path, std::optional<unsigned int> channel, const Raw & raw)
{
  return NamingTheFile(path, [&] {
    Raster     raster = OpenChannels(path, channel, raw);
    const bool isSeries = raster.layout.isStated || (raster.listsVolumes && !IsTwoFloats(raster));
    const bool picks = !IsTwoFloats(raster) || !isSeries;
    return Load(path, std::move(raster), picks ? channel : std::nullopt, isSeries);
  });
}

LoadedImage
ReadPlanesOf(const std::string & path, const Raw & raw)
{
  return NamingTheFile(path, [&] {
    Raster     raster = Open(path, raw);
    const bool isNamed = raster.hasNamedChannels;
    const bool isSpectral = raster.notes.count(OpticsSpectrum::WavelengthsKey) > 0;
    const auto planes = raster.channels - (raster.hasAlpha && !isSpectral ? 1 : 0);
    if (IsComplex(raster.type) || (planes > 1 && raster.size[2] > 1))
    {
      throw Error(IsComplex(raster.type) ? "it is complex"
                                         : "it has both slices and channels; choose one with --channel");
    }
    if (planes > 1)
    {
      raster = ChannelsAsVolumes(raster);
      raster.size[2] = planes;
      raster.placement.dimension = 3;
      raster.layout = {};
      raster.listsVolumes = false;
    }
    LoadedImage image = Load(path, std::move(raster), {}, false);
    image.isColour = planes == 3 && !isSpectral && !isNamed;
    return image;
  });
}

Description
Describe(const std::string & path, std::optional<unsigned int> channel, const Raw & raw)
{
  return NamingTheFile(path, [&] {
    const Raster raster = OpenChannels(path, channel, raw);
    Description  description{ {}, NameOf(raster.type), raster.channels - (raster.hasAlpha ? 1 : 0) };
    channel = raster.hasNamedChannels ? channel.value_or(0) : channel;
    const bool isSeries = raster.layout.isStated && (raster.layout.volumes > 1 || raster.listsVolumes);
    if (!raster.read || raster.listsVolumes || HostMemoryHolds(8 * raster.ClaimedBytes()))
    {
      description.image = Load(path, raster, channel, isSeries);
      description.channels = description.image.complex && IsTwoFloats(raster) ? 1 : description.channels;
      description.image.layout = raster.listsVolumes ? description.image.layout : raster.layout;
      return description;
    }
    LoadedImage & image = description.image;
    image = Load(path, SlicesOf(raster, raster.size[2] - 1, 1), channel, false);
    image.Grid().SetRegions(Size<3>{ raster.size[0], raster.size[1], raster.size[2] });
    image.layout = raster.layout;
    return description;
  });
}

void
RequireFinite(const LoadedImage & image, const std::string & path, float most)
{
  const std::size_t parts = image.real ? 1 : 2;
  const float *     values =
    image.real ? image.real->GetBufferPointer() : reinterpret_cast<const float *>(image.complex->GetBufferPointer());
  const float * end = values + parts * image.Grid().GetBufferedRegion().GetNumberOfPixels();
  const auto    isBad = [=](float value) { return !std::islessequal(std::abs(value), most); };
  // Integers that were stored in 32 bits or less are below any bound that is asked for.
  const bool    isSafe = image.isInteger && image.fullScale > 1 && image.fullScale < most;
  const float * bad = isSafe ? end : std::find_if(values, end, isBad);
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
