// SPDX-License-Identifier: Apache-2.0
#include "Core/detail/Plugin.h"
#include "IO/Formats/Decoders.h"
#include "IO/Formats/Video/Video.h"
#include "IO/Support/ReadLog.h"

namespace itk::optics::io
{
const VideoPlugin &
Video()
{
  static const void * plugin =
    PluginSymbol("libITKOpticsVideo.so", ITK_OPTICS_NAME_OF(ITK_OPTICS_VIDEO_PLUGIN), "FFmpeg");
  return *static_cast<const VideoPlugin *>(plugin);
}

Raster
OpenVideo(const std::string & path, const char * container)
{
  ReadLog::Note(path);
  const std::shared_ptr<VideoReader> video = Video().read(path, container);
  Raster                             raster;
  raster.size = { video->width, video->height, video->frames };
  raster.channels = video->channels;
  raster.type = video->bits > 8 ? PixelType::UInt16 : PixelType::UInt8;
  raster.fullScale = (1U << video->bits) - 1;
  raster.placement.dimension = 3;
  raster.time.volumes = video->frames;
  raster.warning = video->warning;
  AddWarning(raster.warning, video->isMosaic ? MosaicWarning : "");
  if (video->interval > 0)
  {
    raster.notes[FrameIntervalKey] = NoteOf(video->interval);
  }
  raster.RequireSlice();
  raster.ReadSliceBySlice([video](std::size_t slice, unsigned int, std::uint8_t * to) { video->Read(slice, to); });
  return raster;
}
} // namespace itk::optics::io
