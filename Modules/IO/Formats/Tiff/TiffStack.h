// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsTiffStack_h
#define itkOpticsTiffStack_h

#include "IO/Formats/Tiff/TiffPages.h"

namespace itk::optics::io
{
/** What the pages of a TIFF file mean. */
struct TiffStack
{
  std::size_t channels{ 1 };
  std::size_t slices{ 1 };
  std::size_t times{ 1 };

  /** The page of each plane, with channels running fastest and time slowest. */
  std::vector<std::size_t> pages;

  std::array<double, 3> spacing{};            ///< of the pixels as stored, in millimetres; zero where it is not stated
  double                zeroSlice{};          ///< where z is zero, in slices from the first
  double                interval{};           ///< in seconds; zero if it is not stated
  bool                  samplesAreChannels{}; ///< measurements of their own, and no colours
  bool                  isArray{};            ///< saved by its shape, from which its colours were guessed
  bool                  leavesPages{};        ///< at its end, so that a next file would start within a frame
  std::string           valueUnit;
  std::string           warning;

  /** A letter, and the length of its axis. */
  using Axes = std::vector<std::pair<char, std::size_t>>;

  /** Of pages in the order of `axes`, the slowest first. C is channels, Z slices and all others time. */
  static TiffStack
  Along(const Axes & axes);

  /** Of pages about which nothing is known. */
  static TiffStack
  Plain(std::size_t pages, std::string warning = {});
};

bool
IsOfImageJ(const std::string & description);

TiffStack
ImageJStack(TiffPages & pages);

bool
IsOfOme(const std::string & description);

TiffStack
OmeStack(TiffPages & pages, const std::string & path);

/** As Zeiss's LSM, ScanImage, MetaMorph and IPLab describe it; or nothing. */
std::optional<TiffStack>
MicroscopeStack(TiffPages & pages);

/** By the shape that tifffile notes, or else plain. */
TiffStack
ArrayStack(TiffPages & pages);
} // namespace itk::optics::io

#endif
