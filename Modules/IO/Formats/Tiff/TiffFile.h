// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsTiffFile_h
#define itkOpticsTiffFile_h

#include <tiffio.h>

#include <cstdint>
#include <memory>
#include <string>

namespace itk::optics::io
{
/** An open file of libtiff's, at one of its directories. Everything throws an Error that names the cause but not the
 * file. */
class TiffFile
{
public:
  explicit TiffFile(const std::string & path);
  TiffFile(const TiffFile &) = delete;
  TiffFile &
  operator=(const TiffFile &) = delete;
  ~TiffFile() = default;

  TIFF *
  Get() const
  {
    return m_Tiff.get();
  }

  /** Also throws if libtiff has only warned since the last call, and made up what it could not read. */
  void
  Require(bool success);

  void
  MoveTo(std::uint64_t directory);

  template <typename T>
  T
  Tag(std::uint32_t tag, T fallback = {}) const
  {
    TIFFGetField(Get(), tag, &fallback);
    return fallback;
  }

private:
  static int
  NoteError(TIFF *, void * self, const char *, const char * format, va_list arguments);

  static int
  NoteWarning(TIFF *, void * self, const char * module, const char * format, va_list arguments);

  std::string                             m_Error;
  bool                                    m_HasLoss{};
  std::unique_ptr<TIFF, void (*)(TIFF *)> m_Tiff{ nullptr, TIFFClose };
};
} // namespace itk::optics::io

#endif
