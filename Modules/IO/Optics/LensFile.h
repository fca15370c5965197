// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsLoadedLens_h
#define itkOpticsLoadedLens_h

#include "itkRayTraceLens.h"

#include <optional>

namespace itk::optics::io
{
struct LensOptions
{
  /** Where the field point lies in the file's PSFs, in place of what its kind suggests. */
  std::optional<CameraEnums::FieldDirection> outward;

  bool readsPsfs{ true };
};

struct LoadedLens
{
  RayTraceLens::Pointer       lens{ RayTraceLens::New() };
  CameraEnums::FieldDirection outward{}; ///< as it was taken
  std::vector<std::string>    warnings;

  /** Sets a PSF as the file has it. */
  void
  SetPsf(std::size_t height, std::size_t wavelength, const SampledPsf & psf) const;
};

/** Reads a lens file of ours, one of ISET's, or the parameter file or the folder of an export from Zemax or Code V. It
 * goes by content, and returns a valid lens that is named after `path`, or throws an Error that names the file and the
 * cause. */
LoadedLens
ReadLens(const std::string & path, const LensOptions & options = {});

/** The text of our own file, which docs/camera-files.md describes. */
std::string
LensAsJson(const RayTraceLens & lens);

/** These three do not validate the lens, or name its file. */
LoadedLens
ParseLensJson(const std::string & text, const LensOptions & options);

LoadedLens
ReadIsetLens(const std::string & path, const LensOptions & options);

LoadedLens
ReadLensExport(const std::string & parameterFile, const LensOptions & options);
} // namespace itk::optics::io

#endif
