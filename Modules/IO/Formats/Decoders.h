// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsDecoders_h
#define itkOpticsDecoders_h

#include "IO/Image/Raster.h"

/** What Open chooses from. */
namespace itk::optics::io
{
constexpr const char * MosaicWarning = "its pixels are a colour mosaic, which is not split into its colours";
constexpr const char * MoreImagesWarning = "more images follow its first, and are left out";

Raster
OpenBmp(const std::string & path);

Raster
OpenFits(const std::string & path, const std::string & extension);

/** `place` is a data set or a group; or empty, if the file has just one series. */
Raster
OpenHdf5(const std::string & path, const std::string & place);

Raster
OpenHolo(const std::string & path);

Raster
OpenJpeg(const std::string & path);

Raster
OpenNetpbm(const std::string & path);

/** Of a NIfTI file, or of either half of a pair. Nothing for any other file. */
std::string
FindNiftiHeader(const std::string & path);

/** By that. */
Raster
OpenNifti(const std::string & path);

Raster
OpenNpy(const std::string & path);

Raster
OpenPng(const std::string & path);

Raster
OpenRaw(const std::string & path, const RawFormat & format);

Raster
OpenSer(const std::string & path);

Raster
OpenTiff(const std::string & path);

/** `container` is FFmpeg's name for it. */
Raster
OpenVideo(const std::string & path, const char * container);

/** Of an array whose last axes are y and x, unless a short one after two longer ones is that of channels. */
Raster
RasterOfShape(std::vector<std::size_t> shape);

/** An ISET scene, or else the file's only image; or `variable`, if that is not empty. */
Raster
DecodeMat(const std::string & path, const std::string & variable);

/** An image in metres, or null if the scene has none. */
DataObject::Pointer
ReadIsetDepthMap(const std::string & path);

Raster
DecodeEnvi(const std::string & headerPath, const std::string & dataPath);

bool
IsEnviHeader(const std::string & start);

/** The header beside a file of samples, or nothing. Without `anyEnding`, only for the usual names of such files. */
std::string
FindEnviHeader(const std::string & path, bool anyEnding);

std::string
FindEnviData(const std::string & header);

inline bool
IsMatFile(const std::string & start)
{
  return start.rfind("MATLAB ", 0) == 0 || start.rfind("# Created by Octave", 0) == 0;
}

enum class ItkFormat : std::uint8_t
{
  Nrrd,
  MetaImage
};

Raster
OpenWithItk(const std::string & path, ItkFormat format);

/** What kind of file it is and how to convert it, if it is a known one that is not read; or nothing. */
std::string
NameUnreadFormat(const std::string & path);

/** For a decoder that opens a file again to read what it has described. */
void
RequireSameShape(const Raster & now, const Raster & before);
} // namespace itk::optics::io

#endif
