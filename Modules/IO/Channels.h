// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsChannels_h
#define itkOpticsChannels_h

#include "IO/Raster.h"

#include <optional>

namespace itk::optics::io
{
/** Calls use(pixel, value) for one channel. */
template <typename TUse>
void
ForEachSample(const Raster & raster, unsigned int channel, const TUse & use)
{
  VisitPixelType(raster.type, [&, count = raster.Pixels()](auto type) {
    const auto * samples = static_cast<const decltype(type) *>(raster.samples.get()) + channel;
    const auto   visit = [&](auto step) {
      for (std::size_t i = 0; i < count; ++i)
      {
        use(i, ToComplex(samples[i * step]));
      }
    };
    // A constant step lets the usual case be vectorised.
    raster.channels == 1 ? visit(std::integral_constant<std::size_t, 1>()) : visit(std::size_t{ raster.channels });
  });
}

struct ChannelChoice
{
  unsigned int channel{};
  bool         matters{}; ///< it was picked from several that differ
  std::string  warning{};
};

/** The wanted channel, or else the one that varies most. */
ChannelChoice
ChooseChannel(const Raster & raster, std::optional<unsigned int> wanted);

/** Makes each channel a volume. */
Raster
ChannelsAsVolumes(const Raster & raster);
} // namespace itk::optics::io

#endif
