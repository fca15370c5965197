// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsImageReader_h
#define itkOpticsImageReader_h

#include "IO/Image/FileLayout.h"
#include "IO/Image/RawFormat.h"
#include "itkImage.h"
#include "itkOpticsCompatibility.h"

#include <complex>
#include <optional>

namespace itk::optics::io
{
/** A 2D file is one slice. */
using RealImage = Image<float, 3>;
using ComplexImage = Image<std::complex<float>, 3>;

/** A file's image: either `real` or `complex` is set. */
struct LoadedImage
{
  RealImage::Pointer          real;
  ComplexImage::Pointer       complex;
  unsigned int                dimension{ 2 }; ///< of the file, without a fourth axis
  bool                        hasPitch{};     ///< whether the spacing is a length that the file states
  bool                        isCalibrated{}; ///< by ImageJ or OME, of which ITK knows nothing
  bool                        isEightBit{};
  bool                        isInteger{};    ///< as stored
  bool                        isColour{};     ///< the slices are red, green and blue
  double                      fullScale{ 1 }; ///< the greatest value that could be stored, or 1 for floats
  FileLayout                  layout;
  std::optional<unsigned int> chosenChannel; ///< if the reader picked one of several that differ
  std::vector<std::string>    warnings;

  ImageBase<3> &
  Grid() const
  {
    return real ? static_cast<ImageBase<3> &>(*real) : *complex;
  }
};

/** The one reader of every command. It goes by a file's content, not by its name, and either returns the samples as
 * they are stored or throws an Error that names the file and the cause.
 *
 * Alpha is dropped. Of several channels it takes `channel`, which may be AllChannels, or else what ChooseChannel does.
 * `raw` is for files without a header. */
LoadedImage
ReadImage(const std::string & path, std::optional<unsigned int> channel = {}, const Raw & raw = {});

/** The same for a file that may have a fourth axis, which ReadImage refuses. Here `channel` also picks one of two
 * floats. */
LoadedImage
ReadSeries(const std::string & path, std::optional<unsigned int> channel = {}, const Raw & raw = {});

/** The same, but two floats stay a complex field whatever the `channel`, as in ReadImage. */
LoadedImage
ReadFrames(const std::string & path, std::optional<unsigned int> channel = {}, const Raw & raw = {});

/** The same for a real image whose channels all count: they become its slices. */
LoadedImage
ReadPlanesOf(const std::string & path, const Raw & raw);

inline LoadedImage
ReadPlanes(const std::string & path)
{
  return ReadPlanesOf(path, {});
}

struct Description
{
  LoadedImage  image; ///< its pixels may be missing
  std::string  type;
  unsigned int channels{};
};

/** The same for any file, even one that memory cannot hold. Of that, only the last frame is decoded. */
Description
Describe(const std::string & path, std::optional<unsigned int> channel = {}, const Raw & raw = {});

/** Throws an Error that names the first pixel that is NaN, or so large that intensities would overflow. */
void
RequireFinite(const LoadedImage & image, const std::string & path, float most = 1e15f);
} // namespace itk::optics::io

#endif
