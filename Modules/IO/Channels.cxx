// SPDX-License-Identifier: Apache-2.0
#include "IO/Channels.h"

#include "Core/detail/Error.h"

#include <algorithm>
#include <vector>

namespace itk::optics::io
{
namespace
{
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
} // namespace

ChannelChoice
ChooseChannel(const Raster & raster, std::optional<unsigned int> wanted)
{
  const unsigned int count = raster.channels - (raster.hasAlpha ? 1 : 0);
  if (raster.channels == 1)
  {
    return {}; // so that one --channel serves a colour frame and its grey background
  }
  if (wanted)
  {
    if (*wanted >= raster.channels)
    {
      throw Error(Text("it has no channel ", *wanted, "; its channels are 0 to ", raster.channels - 1));
    }
    return { *wanted };
  }
  std::vector<double> variances(count);
  for (unsigned int channel = 0; channel < count; ++channel)
  {
    variances[channel] = Variance(raster, channel);
  }
  const auto best = static_cast<unsigned int>(std::max_element(variances.begin(), variances.end()) - variances.begin());
  ChannelChoice choice{ best };
  bool          ambiguous = false;
  for (unsigned int channel = 0; channel < count; ++channel)
  {
    if (channel != best && !ChannelsAreEqual(raster, channel, best))
    {
      choice.matters = true;
      ambiguous = ambiguous || variances[channel] != 0;
    }
  }
  if (ambiguous)
  {
    choice.warning = Text("its channels differ; using channel ", best, ", which varies most (choose with --channel)");
  }
  return choice;
}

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
} // namespace itk::optics::io
