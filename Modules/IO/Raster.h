// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsRaster_h
#define itkOpticsRaster_h

#include "Core/detail/Plane.h"
#include "IO/FileLayout.h"
#include "IO/SceneNotes.h"

#include <array>
#include <memory>
#include <string>
#include <vector>

namespace itk::optics::io
{
/** Where an image lies in space, in millimetres. A 2D image is one slice. */
struct Placement
{
  unsigned int                         dimension{ 2 };
  std::array<double, 3>                spacing{ 1, 1, 1 };
  std::array<double, 3>                origin{};
  std::array<std::array<double, 3>, 3> axes{ { { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 } } };
};

/** The samples of a file as it stores them, channel by channel within each pixel, top row first. */
struct Raster
{
  std::array<std::size_t, 3> size{ 0, 0, 1 }; ///< with the slices of all volumes
  unsigned int               channels{ 1 };
  bool                       hasAlpha{};    ///< the last channel is opacity
  bool                       wasIntegers{}; ///< even if `type` is not, as for 64 bits
  PixelType                  type{ PixelType::UInt8 };
  Placement                  placement;
  FileLayout                 layout;
  bool                       listsVolumes{}; ///< the channels are a list, as in 3D Slicer's sequences
  std::shared_ptr<void>      samples;
  std::string                warning;
  std::vector<std::string>   fitsCards;
  Notes                      notes;

  std::size_t
  Pixels() const
  {
    return size[0] * size[1] * size[2];
  }

  std::size_t
  PixelBytes() const
  {
    return channels * SizeOf(type);
  }

  /** Safe from overflow, whatever a header claims. */
  double
  ClaimedBytes() const;

  /** Throws unless memory can hold the samples, and so many more bytes for each pixel. */
  void
  RequireMemory(std::size_t moreBytes) const;

  /** Throws if the image is empty or if memory cannot hold it. The memory is not touched, so a false claim costs
   * nothing until the file runs out. */
  std::uint8_t *
  Allocate();
};

constexpr const char * MosaicWarning = "its pixels are a colour mosaic, and are taken as they are";

/** The decoders throw an Error that names the cause but not the file. */
Raster
Decode(const std::string & name, bool stacksExtensions = false);

/** "a.fits[SCI]" as the file and the extension in it, unless a file has just that name. */
std::pair<std::string, std::string>
SplitExtension(const std::string & name);

Raster
DecodeFits(const std::string & path, const std::string & extension, bool stacksExtensions);

Raster
DecodeSer(const std::string & path);

Raster
DecodeBmp(const std::string & path);

Raster
DecodeJpeg(const std::string & path);

Raster
DecodePng(const std::string & path);

Raster
DecodeTiff(const std::string & path);

Raster
DecodeIsetScene(const std::string & path);

Raster
DecodeEnvi(const std::string & headerPath, const std::string & dataPath);

bool
IsEnviHeader(const std::string & start);

/** The header beside a file of samples, or nothing. Without `anyEnding`, only for the usual names of such files. */
std::string
FindEnviHeader(const std::string & path, bool anyEnding);

std::string
FindEnviData(const std::string & header);

enum class ItkFormat : std::uint8_t
{
  Nrrd,
  MetaImage,
  Nifti
};

Raster
DecodeWithItk(const std::string & path, ItkFormat format);

/** Sets type, channels and samples of a raster that has its size. */
void
ReadNiftiSamples(const std::string & path, Raster & raster);

/** The first bytes of a file, or all of a shorter one. */
std::string
ReadStart(const std::string & path, std::size_t bytes);
} // namespace itk::optics::io

#endif
