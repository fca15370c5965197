// SPDX-License-Identifier: Apache-2.0
#include "IO/Image/BurstReader.h"

#include "IO/Image/Channels.h"
#include "IO/Image/RasterImage.h"
#include "IO/Support/ItkErrors.h"

#include <set>

namespace itk::optics::io
{
namespace
{
bool
IsKept(PixelType type)
{
  return type == PixelType::UInt8 || type == PixelType::UInt16 || type == PixelType::Int16 ||
         type == PixelType::Float32;
}

/** Writes one channel as `type`, which is the raster's own or float. */
void
CopyChannel(const Raster & raster, unsigned int channel, PixelType type, void * to)
{
  VisitPixelType(raster.type, [&, count = raster.Pixels()](auto stored) {
    const auto * from = static_cast<const decltype(stored) *>(raster.samples.get()) + channel;
    for (std::size_t i = 0; i < count; ++i, from += raster.channels)
    {
      if (type == raster.type)
      {
        static_cast<decltype(stored) *>(to)[i] = *from;
      }
      else
      {
        static_cast<float *>(to)[i] = ToComplex(*from).re;
      }
    }
  });
}

/** The frames so far, with room for more. Only memory that is written to is taken. */
class Stack
{
public:
  /** `filesLeft` counts this one. */
  void
  Append(const Raster & raster, unsigned int channel, std::size_t filesLeft)
  {
    const PixelType own = IsKept(raster.type) ? raster.type : PixelType::Float32;
    if (!whole.samples)
    {
      whole = raster;
      whole.channels = 1;
      whole.type = own;
      if (filesLeft == 1 && raster.channels == 1 && own == raster.type)
      {
        return;
      }
      whole.size[2] = 0;
    }
    const PixelType type = own == whole.type ? own : PixelType::Float32;
    if (whole.size[2] + raster.size[2] > m_Room || type != whole.type)
    {
      Raster larger = whole;
      larger.type = type;
      larger.size[2] = m_Room = whole.size[2] + raster.size[2] * filesLeft;
      CopyChannel(whole, 0, type, larger.Allocate());
      whole.type = type;
      whole.samples = larger.samples;
    }
    CopyChannel(raster, channel, type, static_cast<char *>(whole.samples.get()) + whole.Pixels() * SizeOf(type));
    whole.size[2] += raster.size[2];
  }

  Raster whole;

private:
  std::size_t m_Room{};
};

/** One channel for all files of a burst: the first that matters. */
class BurstChannel
{
public:
  ChannelChoice
  Choose(const Raster & frames)
  {
    ChannelChoice own = ChooseChannel(frames, m_IsGuess ? chosen : std::nullopt);
    if (!own.matters)
    {
      return own;
    }
    const unsigned int channel = chosen.value_or(own.channel);
    if (own.channel != channel && own.warning.empty())
    {
      throw Error(Text(
        "it uses channel ", own.channel, ", and the files before it channel ", channel, "; choose one with --channel"));
    }
    m_IsGuess = m_IsGuess || !own.warning.empty();
    if (own.channel != channel)
    {
      own = ChooseChannel(frames, channel);
      own.warning = Text("its channels differ; using channel ", channel, ", as before (choose with --channel)");
    }
    chosen = channel;
    return own;
  }

  std::optional<unsigned int> chosen;

private:
  bool m_IsGuess{};
};

/** A list axis counts frames. The three planes of a FITS file among others are colours. */
Raster
AsFrames(Raster raster, bool isOneOfSeveral, std::optional<unsigned int> channel)
{
  if (IsComplex(raster.type) || (raster.layout.volumes > 1 && raster.layout.volumes < raster.size[2]))
  {
    throw Error(IsComplex(raster.type) ? "its pixels are complex" : "it has 4 axes; a burst has x, y and frame");
  }
  if (isOneOfSeveral && !raster.fitsCards.empty() && raster.size[2] == 3 && channel != AllChannels)
  {
    if (channel > 2U)
    {
      throw Error(Text("it has no channel ", channel.value_or(0), "; its channels are 0 to 2"));
    }
    raster = SlicesOf(raster, channel.value_or(1), 1);
    raster.warning = channel ? "" : "its three planes are taken as colours; using green (choose with --channel)";
  }
  if (channel)
  {
    return Loaded(WithChannel(raster, *channel));
  }
  return raster.listsVolumes ? ChannelsAsVolumes(raster) : Loaded(raster);
}

template <typename TPixel>
BurstPointer<TPixel>
AsImage(const Raster & raster)
{
  auto image = ImageOnGridOf<TPixel>(raster);
  image->SetPixelContainer(OpticsPixelContainer<TPixel>::Hold(raster.samples, raster.Pixels()));
  return image;
}
} // namespace

LoadedBurst
ReadBurst(const std::vector<std::string> & paths, std::optional<unsigned int> channel, const Raw & raw)
{
  LoadedBurst           burst;
  Stack                 stack;
  BurstChannel          chooser;
  std::set<std::string> warned;
  for (std::size_t file = 0; file < paths.size(); ++file)
  {
    NamingTheFile(paths[file], [&] {
      const Raster raster = Open(paths[file], raw, true);
      if (const auto & size = stack.whole.size; file > 0 && (raster.size[0] != size[0] || raster.size[1] != size[1]))
      {
        throw Error(Text("its frames have ",
                         raster.size[0],
                         " x ",
                         raster.size[1],
                         " pixels, but those of ",
                         paths[0],
                         " have ",
                         size[0],
                         " x ",
                         size[1]));
      }
      const Raster        frames = AsFrames(raster, paths.size() > 1, channel);
      const ChannelChoice choice = chooser.Choose(frames);
      for (const std::string & warning : { choice.warning, frames.warning })
      {
        if (!warning.empty() && warned.insert(warning).second)
        {
          burst.warnings.push_back(paths[file] + ": " + warning);
        }
      }
      stack.Append(frames, choice.channel, paths.size() - file);
    });
  }
  burst.chosenChannel = chooser.chosen;
  switch (stack.whole.type)
  {
    case PixelType::UInt8:
      burst.frames = AsImage<std::uint8_t>(stack.whole);
      break;
    case PixelType::UInt16:
      burst.frames = AsImage<std::uint16_t>(stack.whole);
      break;
    case PixelType::Int16:
      burst.frames = AsImage<std::int16_t>(stack.whole);
      break;
    default:
      burst.frames = AsImage<float>(stack.whole);
  }
  return burst;
}
} // namespace itk::optics::io
