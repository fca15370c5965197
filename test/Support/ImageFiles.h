// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsImageFiles_h
#define itkOpticsImageFiles_h

#include "Core/detail/SeriesInput.h"
#include "IO/Image/SeriesFile.h"
#include "itkOpticsImageFile.h"

/** Whole files, through the reader and the writer of the commands. */
namespace itk::optics::test
{
/** Either `real` or `complex` is set. */
struct LoadedImage : SeriesHeader
{
  optics::RealImage::Pointer    real;
  optics::ComplexImage::Pointer complex;
  std::vector<std::string>      warnings;

  ImageBase<3> &
  Grid() const
  {
    return real ? static_cast<ImageBase<3> &>(*real) : *complex;
  }
};

inline LoadedImage
ReadFiles(const std::vector<std::string> & paths, int channel = OpticsImageFile::ChannelThatVariesMost)
try
{
  const auto file = OpticsImageFile::New();
  file->SetFileNames(paths);
  file->SetChannel(channel);
  const SeriesInput input(*file, "");
  const bool        isComplex = IsComplex(input.header.type);
  return { input.header,
           isComplex ? nullptr : input.ReadAll<optics::RealImage>(),
           isComplex ? input.ReadAll<optics::ComplexImage>() : nullptr,
           input.Warnings() };
}
catch (...)
{
  RethrowAsError();
}

inline LoadedImage
ReadImage(const std::string & path, int channel = OpticsImageFile::ChannelThatVariesMost)
{
  return ReadFiles({ path }, channel);
}

/** With the channels as slices. */
inline LoadedImage
ReadPlanes(const std::string & path)
{
  return ReadImage(path, OpticsImageFile::ChannelsAsSlices);
}

/** Of float, complex or 8-bit pixels. A `dimension` of 2 drops the third axis. */
inline void
WriteImage(const std::string & path, const DataObject & image, unsigned int dimension, const TimeAxis & time = {})
{
  SeriesHeader header = SeriesInput(image, "").header;
  header.placement.dimension = dimension;
  header.time = time;
  io::SeriesFile file(path);
  file.RequireRoomFor(header);
  file.Append(header, optics::PixelsOf(image).plane);
  file.Commit();
}
} // namespace itk::optics::test

#endif
