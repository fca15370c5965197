// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsGeoTiff_h
#define itkOpticsGeoTiff_h

#include "IO/Formats/Tiff/TiffPages.h"

#include <tiff.h>

/** GeoTIFF's tags travel as notes, so that a result on the same grid lies on the map where its input did. */
namespace itk::optics::io
{
struct TiffTag
{
  std::uint16_t number;
  TIFFDataType  type;
  std::string   values; ///< as memory has them
};

/** Takes the first page's tags into the notes, and makes the pixels NaN that GDAL's tag or mask marks as no data. */
void
TakeGeoTiff(TiffPages & pages, Raster & raster);

/** Takes those notes out, and returns their tags by rising number. */
std::vector<TiffTag>
ExtractGeoTiff(Notes & notes);

/** The file in which GDAL keeps an image's mask, if there is one. */
std::string
MaskBeside(const std::string & path);
} // namespace itk::optics::io

#endif
