// SPDX-License-Identifier: Apache-2.0
#include "IO/Image/Channels.h"

#include "Core/detail/Error.h"

#include <algorithm>
#include <cstring>
#include <vector>

namespace itk::optics::io
{
namespace
{
/** Whether samples that lie a step apart have the same bytes. */
bool
AreSame(const Raster & raster, const char * a, std::size_t aStep, const char * b, std::size_t bStep)
{
  return VisitPixelType(raster.type, [=, count = raster.Pixels()](auto sample) {
    std::size_t i = 0;
    while (i < count && std::memcmp(a + i * aStep, b + i * bStep, sizeof(sample)) == 0)
    {
      ++i;
    }
    return i == count;
  });
}

unsigned int
WithoutAlpha(const Raster & raster)
{
  return raster.channels - (raster.hasAlpha ? 1 : 0);
}

void
RequireChannel(const Raster & raster, unsigned int channel)
{
  if (channel >= raster.channels)
  {
    throw Error(Text("it has no channel ", channel, "; its channels are 0 to ", raster.channels - 1));
  }
}

void
CopyChannelOfSlice(const Raster & raster, std::size_t slice, unsigned int channel, std::uint8_t * to)
{
  const unsigned int    together = raster.channels / raster.parts;
  std::shared_ptr<void> part = raster.samples;
  if (raster.read && together == 1)
  {
    raster.read(slice, 1, channel, to);
    return;
  }
  if (raster.read)
  {
    part = LeaseSamples(raster.SliceBytes() / raster.parts);
    raster.read(slice, 1, channel / together, static_cast<std::uint8_t *>(part.get()));
  }
  const auto   bytes = static_cast<std::ptrdiff_t>(SizeOf(raster.type));
  const auto * from = static_cast<const std::uint8_t *>(part.get()) + (raster.read ? 0 : slice * raster.SliceBytes());
  CopySpaced(from + channel % together * bytes, together * bytes, to, bytes, bytes, raster.size[0] * raster.size[1]);
}

double
Variance(const Raster & raster, unsigned int channel)
{
  double first = 0;
  double sum = 0;
  double squares = 0;
  VisitPixelType(raster.type, [&](auto type) {
    const auto * samples = static_cast<const decltype(type) *>(raster.samples.get()) + channel;
    first = ToComplex(samples[0]).re;
    for (std::size_t i = 0; i < raster.Pixels(); ++i)
    {
      const double offset = ToComplex(samples[i * raster.channels]).re - first;
      sum += offset;
      squares += offset * offset;
    }
  });
  const auto count = static_cast<double>(raster.Pixels());
  return squares / count - (sum / count) * (sum / count);
}
} // namespace

void
ChannelSurvey::Add(const Raster & raster)
{
  m_Channels.resize(WithoutAlpha(raster));
  const std::size_t step = raster.PixelBytes();
  const auto        start = [&](unsigned int channel) {
    return static_cast<const char *>(raster.samples.get()) + channel * SizeOf(raster.type);
  };
  const std::vector<Channel> before = m_Channels;
  for (unsigned int number = 0; number < m_Channels.size(); ++number)
  {
    Channel &  channel = m_Channels[number];
    const auto isLike = [&](unsigned int other) {
      return m_Channels[other].like == other && before[other].like == before[number].like &&
             AreSame(raster, start(other), step, start(number), step);
    };
    while (channel.like < number && !isLike(channel.like))
    {
      ++channel.like;
    }
    if (channel.firstSample.empty())
    {
      channel.firstSample.assign(start(number), SizeOf(raster.type));
    }
    channel.varies = channel.varies || channel.firstSample.size() != SizeOf(raster.type) ||
                     !AreSame(raster, start(number), step, channel.firstSample.data(), 0);
  }
}

std::vector<unsigned int>
ChannelSurvey::InUse() const
{
  std::vector<unsigned int> varying;
  std::vector<unsigned int> lit;
  for (unsigned int number = 0; number < m_Channels.size(); ++number)
  {
    const Channel & channel = m_Channels[number];
    if (channel.like == number && (channel.varies || channel.firstSample.find_first_not_of('\0') != std::string::npos))
    {
      (channel.varies ? varying : lit).push_back(number);
    }
  }
  lit.resize(std::max<std::size_t>(lit.size(), 1));
  return varying.empty() ? lit : varying;
}

bool
ChannelSurvey::AreAllEqual() const
{
  return std::all_of(m_Channels.begin(), m_Channels.end(), [](const Channel & channel) { return channel.like == 0; });
}

ChannelChoice
ChooseChannel(const Raster & raster)
{
  ChannelSurvey survey;
  survey.Add(raster);
  const std::vector<unsigned int> inUse = survey.InUse();
  if (inUse.size() == 1)
  {
    return { inUse[0] };
  }
  if (raster.hasNamedChannels)
  {
    throw Error(Text("it has ",
                     raster.channels,
                     " channels that differ; choose one with `Channel` 0 to ",
                     raster.channels - 1,
                     ", or take them as frames with `Channel` all"));
  }
  std::vector<double> variances(inUse.size());
  std::transform(
    inUse.begin(), inUse.end(), variances.begin(), [&](unsigned int channel) { return Variance(raster, channel); });
  const unsigned int best = inUse[std::max_element(variances.begin(), variances.end()) - variances.begin()];
  return { best,
           Text("its channels differ; using channel ",
                best,
                ", which varies most (choose with `Channel` N, or take `Channel` all as frames)") };
}

Raster
WithChannel(const Raster & raster, unsigned int channel)
{
  if (raster.channels == 1)
  {
    return raster;
  }
  const bool         takesAll = channel == AllChannels;
  const unsigned int stored = raster.alphaIsGuess ? raster.channels : WithoutAlpha(raster);
  const unsigned int count = takesAll ? stored : 1;
  const unsigned int first = takesAll ? 0 : channel;
  RequireChannel(raster, first);
  Raster one = raster;
  one.channels = one.parts = 1;
  one.hasAlpha = one.hasNamedChannels = one.listsVolumes = false;
  one.samples = nullptr;
  if (count > 1)
  {
    AddWarning(one.warning,
               raster.time.volumes > 1 && raster.SlicesPerVolume() > 1
                 ? "its channels, slices and times become one series of frames"
                 : "");
    one.size[2] *= count;
    one.placement.dimension = 3;
    one.placement.spacing[2] = 1;
    one.time = {};
  }
  one.ReadSliceBySlice([=](std::size_t slice, unsigned int, std::uint8_t * to) {
    CopyChannelOfSlice(raster, slice / count, first + slice % count, to);
  });
  return one;
}

Raster
ChannelsAsVolumes(const Raster & raster)
{
  Raster volumes = WithChannel(raster, 0);
  volumes.time = { true, raster.channels, 1, 0, true };
  volumes.size[2] *= raster.channels;
  volumes.listsVolumes = raster.listsVolumes;
  // Interleaved channels would be read once for each volume.
  volumes.ReadSliceBySlice([stored = raster.parts == raster.channels ? raster : Loaded(raster)](
                             std::size_t slice, unsigned int, std::uint8_t * to) {
    CopyChannelOfSlice(stored, slice % stored.size[2], slice / stored.size[2], to);
  });
  return volumes;
}

bool
IsTwoFloats(const Raster & raster)
{
  return raster.channels == 2 && !raster.hasAlpha && !raster.hasNamedChannels && !IsInteger(raster.type) &&
         !raster.wasIntegers && !IsComplex(raster.type);
}

Raster
TwoFloatsAsComplex(Raster raster)
{
  if (raster.parts > 1)
  {
    raster.read = [stored = raster](std::size_t first, std::size_t count, unsigned int, std::uint8_t * to) {
      stored.CopySlices(first, count, to);
    };
    raster.parts = 1;
  }
  raster.type = raster.type == PixelType::Float32 ? PixelType::Complex64 : PixelType::Complex128;
  raster.channels = 1;
  return raster;
}
} // namespace itk::optics::io
