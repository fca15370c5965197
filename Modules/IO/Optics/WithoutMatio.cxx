// SPDX-License-Identifier: Apache-2.0
// Takes the place of all that needs matio, in a build that lacks it.
#include "IO/Formats/Decoders.h"
#include "IO/Formats/Encoders.h"
#include "IO/Optics/BlurFile.h"
#include "IO/Optics/LensFile.h"

namespace itk::optics::io
{
Raster
DecodeMat(const std::string &, const std::string &)
{
  throw Error("this build reads no MAT files; itk-optics convert makes NRRD of them");
}

DataObject::Pointer
ReadIsetDepthMap(const std::string &)
{
  throw Error("this build reads no MAT files");
}

LoadedBlur
ReadIsetBlur(const std::string &)
{
  throw Error("this build reads no MAT files");
}

LoadedLens
ReadIsetLens(const std::string &, const LensOptions &)
{
  throw Error("this build reads no MAT files; itk-optics lens makes JSON of them");
}

void
WriteIsetCube(const std::string &, const SeriesHeader &, const float *)
{
  throw Error("this build writes no MAT files");
}
} // namespace itk::optics::io
