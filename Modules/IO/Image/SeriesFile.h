// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsSeriesFile_h
#define itkOpticsSeriesFile_h

#include "IO/Formats/Encoders.h"
#include "IO/Support/PendingFile.h"
#include "itkOpticsSeriesFilter.h"

namespace itk::optics::io
{
/** The one writer of images: a file that gets a series slice by slice, in the format that its name asks for. It appears
 * whole or not at all; see PendingFile. */
class SeriesFile
{
public:
  /** Whether the name is that of an 8-bit picture. */
  static bool
  IsPicture(const std::string & path);

  static bool
  HoldsPitch(const std::string & path);

  /** Throws at once if the format is unknown or `path` cannot be written. */
  explicit SeriesFile(const std::string & path, const std::string & subfolder = {});

  const std::string &
  Path() const
  {
    return m_File.Path();
  }

  /** Throws unless the format and the disk can hold such a series. */
  void
  RequireRoomFor(const SeriesHeader & header) const;

  /** Takes the next slices, of float, complex float or 8-bit pixels. The last one completes the file. */
  void
  Append(const SeriesHeader & header, const Plane & slices);

  void
  Commit()
  {
    m_File.Commit();
  }

  /** Has a single plane written as a volume of one slice, which keeps its place in space. */
  bool keepsThirdAxis{};

private:
  PendingFile              m_File;
  std::unique_ptr<Encoder> m_Encoder;
  std::size_t              m_Rows{};
};

/** Computes all of a workflow's results, and writes each of its outputs that has a file, by the engine's names. */
void
WriteSeries(OpticsSeriesFilter & workflow, const std::map<std::string, SeriesFile *> & files);
} // namespace itk::optics::io

#endif
