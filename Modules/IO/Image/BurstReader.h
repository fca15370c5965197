// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsBurstReader_h
#define itkOpticsBurstReader_h

#include "IO/Image/RawFormat.h"
#include "itkImage.h"

#include <optional>
#include <variant>

namespace itk::optics::io
{
template <typename TPixel>
using BurstPointer = typename Image<TPixel, 3>::Pointer;

struct LoadedBurst
{
  /** Cameras' pixel types are kept, and all others become float. The metadata are the first file's. */
  std::variant<BurstPointer<std::uint8_t>, BurstPointer<std::uint16_t>, BurstPointer<std::int16_t>, BurstPointer<float>>
    frames;

  std::optional<unsigned int> chosenChannel; ///< if the reader picked one of several that differ
  std::vector<std::string>    warnings;
};

/** Reads the frames of all files in turn, as ReadImage does, and of a FITS file those in its similar extensions too.
 * Throws an Error that names the file and the cause. */
LoadedBurst
ReadBurst(const std::vector<std::string> & paths, std::optional<unsigned int> channel = {}, const Raw & raw = {});
} // namespace itk::optics::io

#endif
