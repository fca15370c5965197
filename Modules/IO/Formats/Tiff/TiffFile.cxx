// SPDX-License-Identifier: Apache-2.0
#include "IO/Formats/Tiff/TiffFile.h"

#include "Core/detail/Error.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <utility>

namespace itk::optics::io
{
namespace
{
std::string
Printed(const char * format, va_list arguments)
{
  std::array<char, 256> text{};
  std::vsnprintf(text.data(), text.size(), format, arguments);
  return text.data();
}
} // namespace

TiffFile::TiffFile(const std::string & path)
{
  const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions *)> options(TIFFOpenOptionsAlloc(),
                                                                              TIFFOpenOptionsFree);
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), NoteError, this);
  TIFFOpenOptionsSetWarningHandlerExtR(options.get(), NoteWarning, this);
  m_Tiff.reset(TIFFOpenExt(path.c_str(), "rmc", options.get())); // not mapped, and with its strips as they are
  Require(m_Tiff != nullptr);
}

void
TiffFile::Require(bool success)
{
  const std::string error = std::exchange(m_Error, {});
  if (std::exchange(m_HasLoss, false) || !success)
  {
    throw Error("it is truncated or damaged" + (error.empty() ? "" : " (" + error + ")"));
  }
}

void
TiffFile::MoveTo(std::uint64_t directory)
{
  if (TIFFCurrentDirOffset(Get()) != directory)
  {
    Require(TIFFSetSubDirectory(Get(), directory) != 0);
  }
}

int
TiffFile::NoteError(TIFF *, void * self, const char *, const char * format, va_list arguments)
{
  static_cast<TiffFile *>(self)->m_Error = Printed(format, arguments);
  return 1;
}

int
TiffFile::NoteWarning(TIFF *, void * self, const char *, const char * format, va_list arguments)
{
  // Most warnings are about tags that libtiff does not know. These are about what it passes over or fills in.
  constexpr std::array losses{ "IO error during reading of \"ImageDescription",
                               "IO error during reading of \"ColorMap",
                               "IO error during reading of \"Colormap",
                               "IO error during reading of \"XResolution",
                               "IO error during reading of \"YResolution",
                               "Premature end",
                               "premature end",
                               "Corrupt JPEG data: bad",
                               "Corrupt JPEG data: found marker",
                               "Improper JPEG strip/tile size",
                               "Premature EO",
                               "Line length mismatch",
                               "bytes to avoid buffer overrun",
                               "due to lack of data",
                               "IFD looping" };
  const std::string    text = Printed(format, arguments);
  if (std::any_of(
        losses.begin(), losses.end(), [&](const char * loss) { return text.find(loss) != std::string::npos; }))
  {
    static_cast<TiffFile *>(self)->m_Error = text;
    static_cast<TiffFile *>(self)->m_HasLoss = true;
  }
  return 1;
}
} // namespace itk::optics::io
