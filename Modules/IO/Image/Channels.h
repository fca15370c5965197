// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsChannels_h
#define itkOpticsChannels_h

#include "IO/Image/Raster.h"

#include <optional>

namespace itk::optics::io
{
/** In place of a channel's number: each channel of a frame becomes a frame. */
constexpr unsigned int AllChannels = std::numeric_limits<unsigned int>::max();

/** What tells whether one channel stands for all, over the slices that it has been shown. */
class ChannelSurvey
{
public:
  /** Takes slices in memory, always with the same channels. */
  void
  Add(const Raster & raster);

  /** One of each group of equal channels that varies, or failing that, that is not zero. There is at least one. */
  std::vector<unsigned int>
  InUse() const;

  /** True before any slice. */
  bool
  AreEqual(unsigned int a, unsigned int b) const
  {
    return m_Channels.empty() || m_Channels[a].like == m_Channels[b].like;
  }

  bool
  AreAllEqual() const;

private:
  struct Channel
  {
    unsigned int like{}; ///< the first that is equal to it
    std::string  firstSample;
    bool         varies{};
  };

  std::vector<Channel> m_Channels;
};

struct ChannelChoice
{
  unsigned int channel{};
  std::string  warning{};
};

/** Of a raster in memory: the channel in use. Of several colours in use it is the one that
 * varies most; named channels are refused then. */
ChannelChoice
ChooseChannel(const Raster & raster);

/** One channel, or AllChannels as frames. It reads no more of a file than it needs. A raster of one channel stays as it
 * is, so that one choice serves a colour frame and its grey background. */
Raster
WithChannel(const Raster & raster, unsigned int channel);

/** Makes each channel a volume. */
Raster
ChannelsAsVolumes(const Raster & raster);

/** Not every format can say that pixels are complex; in optics two floats are nothing else. */
bool
IsTwoFloats(const Raster & raster);

Raster
TwoFloatsAsComplex(Raster raster);
} // namespace itk::optics::io

#endif
