// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsPlainSamples_h
#define itkOpticsPlainSamples_h

#include "IO/Formats/SampleCoding.h"
#include "IO/Support/ByteSource.h"

namespace itk::optics::io
{
/** Slices that lie one after the other, uncompressed. */
struct PlainSamples
{
  std::shared_ptr<ByteSource> source;
  SampleCoding                coding;
  std::uint64_t               offset{};
  std::uint64_t               gap{};      ///< bytes between slices
  bool                        padsRows{}; ///< to whole bytes

  /** Of one part of one slice. */
  std::size_t
  SliceBytes(const Raster & raster) const;

  /** Reads the slice at `offset`. */
  void
  ReadSlice(std::size_t rowSamples, std::size_t rows, std::uint8_t * to) const;

  /** Lets a raster that has its size and channels read from here. All slices of one part come before the next part.
   * Throws an Error if the source is too short, and returns where the samples end. */
  std::uint64_t
  Serve(Raster & raster) const;
};
} // namespace itk::optics::io

#endif
