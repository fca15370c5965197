// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsRaster_h
#define itkOpticsRaster_h

#include "Core/detail/SeriesHeader.h"
#include "IO/Formats/StoredNotes.h"
#include "IO/Image/RawFormat.h"

#include <array>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace itk::optics::io
{
/** Memory that a batch uses again. Throws OutOfMemory. */
std::shared_ptr<void>
LeaseSamples(std::size_t bytes);

/** The samples of a file as it stores them, channel by channel within each pixel, top row first. They are either in
 * memory, or `read` fetches them. */
struct Raster : SeriesHeader
{
  /** Writes one part of some slices. Copies of a raster share its open file, so one thread may read at a time. */
  using Read = std::function<void(std::size_t first, std::size_t count, unsigned int part, std::uint8_t * to)>;

  unsigned int          channels{ 1 };
  unsigned int          parts{ 1 };         ///< equal groups of channels that are stored apart
  bool                  hasNamedChannels{}; ///< they are measurements of their own, as in ImageJ, and no colours
  bool                  hasAlpha{};         ///< the last channel is opacity
  bool                  alphaIsGuess{};     ///< from an array's shape alone, so it may as well be a fourth frame
  bool                  statesComplex{};    ///< the two channels are a complex number's parts
  bool                  listsVolumes{};     ///< the channels are a list, as in 3D Slicer's sequences
  bool                  endsWithinFrame{};  ///< whose first planes are left out
  std::shared_ptr<void> samples;
  Read                  read;
  std::string           warning;

  std::size_t
  PixelBytes() const
  {
    return channels * SizeOf(type);
  }

  std::size_t
  SliceBytes() const
  {
    return size[0] * size[1] * PixelBytes();
  }

  /** Safe from overflow, whatever a header claims. */
  double
  ClaimedBytes() const;

  /** Throws unless there are pixels, and memory can hold one slice. After that no count of bytes overflows. */
  void
  RequireSlice() const;

  /** Throws unless memory can hold the samples, and so many more bytes for each pixel. */
  void
  RequireMemory(std::size_t moreBytes) const;

  /** Throws if the image is empty or if memory cannot hold it. The memory is not touched, so a false claim costs
   * nothing until the file runs out. */
  std::uint8_t *
  Allocate();

  /** Sets `read`. */
  void
  ReadSliceBySlice(std::function<void(std::size_t slice, unsigned int part, std::uint8_t * to)> readSlice);

  /** Writes all channels of some slices, wherever they are. */
  void
  CopySlices(std::size_t first, std::size_t count, std::uint8_t * to) const;
};

/** Appends to those that there are. */
inline void
AddWarning(std::string & warnings, const std::string & more)
{
  warnings += warnings.empty() || more.empty() ? more : "; " + more;
}

/** Of a recording that was stopped or split. */
std::string
SayMissing(std::size_t held, std::size_t described, const char * things);

/** The raster with its samples in memory. */
Raster
Loaded(const Raster & raster);

/** Some of the slices, as a single volume. */
Raster
SlicesOf(const Raster & raster, std::size_t first, std::size_t count);

/** Copies `count` runs of bytes that start a step apart. */
void
CopySpaced(const std::uint8_t * from,
           std::ptrdiff_t       fromStep,
           std::uint8_t *       to,
           std::ptrdiff_t       toStep,
           std::size_t          runBytes,
           std::size_t          count);

/** As in NumPy. */
const char *
NameOf(PixelType type);

std::optional<PixelType>
TypeNamed(const std::string & name);

/** Tells a file's format by its content, checks its header against its length, and leaves the samples in the file if
 * the format allows. `raw` describes a file that has no header. It throws an Error that names the cause but not the
 * file. */
Raster
Open(const std::string & name, const Raw & raw = {});

/** The command whose result a file says that it is; empty for any other file. */
std::string
MakerOf(const std::string & path);

/** Whether Open knows the format. */
bool
IsImageFile(const std::string & path);

/** "a.fits[SCI]" as the file and the extension in it, unless a file has just that name. */
std::pair<std::string, std::string>
SplitExtension(const std::string & name);

/** The first bytes of a file, or all of a shorter one. */
std::string
ReadStart(const std::string & path, std::size_t bytes);

/** The same of what a gzipped file holds, or of any other. Nothing if it cannot be read. */
std::string
ReadUnpackedStart(const std::string & path, std::size_t bytes);
} // namespace itk::optics::io

#endif
