// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsTiffPage_h
#define itkOpticsTiffPage_h

#include "IO/Formats/PlainSamples.h"
#include "IO/Formats/Tiff/TiffFile.h"

namespace itk::optics::io
{
/** Where the programs that write TIFF differ from its specification. */
struct TiffHabits
{
  bool coloursAreForShow{}; ///< as in ImageJ: a palette, or a white zero, says only how to display the numbers
  bool bitsAreTruth{};      ///< as in tifffile, which marks arrays of bools as having a white zero
};

/** The image of one directory. It is stored in segments: tiles, or strips, which are tiles as wide as the image. */
class TiffPage
{
public:
  /** Of the directory that the file is at. Throws an Error if its kind is not supported. */
  TiffPage(const TiffFile & file, TiffHabits habits);

  /** What it is read as: upright, and without samples. */
  Raster
  Describe() const;

  bool
  IsTransposed() const
  {
    return m_Orientation >= ORIENTATION_LEFTTOP;
  }

  /** Throws an Error if a segment is missing, or too short for its pixels. Returns where the samples start, if
   * they lie in one uncompressed piece; else zero. */
  std::uint64_t
  CheckSegments(const TiffFile & file, std::uint64_t fileBytes) const;

  /** For such a piece. */
  PlainSamples
  PlainAt(std::shared_ptr<ByteSource> source, std::uint64_t offset) const;

  std::size_t
  PlainBytes() const
  {
    return m_Coding.BytesOf(m_Width * m_Samples) * m_Height;
  }

  /** Whether such pieces of the two are read alike. */
  bool
  IsCodedLike(const TiffPage & other) const;

  void
  Read(const PlainSamples & plain, std::uint8_t * to) const;

  /** How many threads it is worth. */
  std::size_t
  UsefulThreads() const;

  /** With a thread for each of the files, which are all at the page. */
  void
  Read(const std::vector<TiffFile *> & files, std::uint8_t * to) const;

private:
  /** A sparse file does not store the parts of a mask that are all zero. */
  bool
  IsLeftOut(const TiffFile & file, std::size_t segment) const;

  void
  TakePalette(const TiffFile & file);

  std::size_t
  SegmentCount() const;

  /** Once decompressed. */
  std::size_t
  SegmentBytes(std::size_t segment) const;

  /** Puts it in its place among the stored samples. `scratch` is the calling thread's. */
  void
  ReadSegment(TiffFile & file, std::size_t segment, std::uint8_t * stored, std::shared_ptr<void> & scratch) const;

  /** Has `read` deliver the samples as they are stored, and makes the image of them. */
  void
  Develop(const std::function<void(std::uint8_t *)> & read, std::uint8_t * to) const;

  std::size_t  m_Width;
  std::size_t  m_Height;
  unsigned int m_Samples; ///< of a pixel
  SampleCoding m_Coding;  ///< in the file's byte order
  int          m_Model;
  int          m_Orientation;
  int          m_Compression;
  bool         m_IsTiled;
  bool         m_IsPlanar;
  bool         m_HasAlpha{};
  bool         m_IsInverted{};
  std::size_t  m_SegmentWidth;
  std::size_t  m_SegmentHeight;

  std::vector<std::uint16_t> m_Palette; ///< red, green and blue of each index
  bool                       m_HasWidePalette{};
};
} // namespace itk::optics::io

#endif
