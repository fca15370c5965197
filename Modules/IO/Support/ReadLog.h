// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsReadLog_h
#define itkOpticsReadLog_h

#include <cstdint>
#include <map>
#include <string>

namespace itk::optics::io
{
/** What tells one state of a file from another. All is -1 if there is no such file. */
struct FileStamp
{
  std::int64_t bytes{ -1 };
  std::int64_t modifiedNanoseconds{ -1 };

  static FileStamp
  Of(const std::string & path);
};

/** While it lives, lists the files that the readers open on this thread, as they were then. A header's data file and
 * the files of a lens are among them. One that is made during another takes its place meanwhile. */
class ReadLog
{
public:
  using Files = std::map<std::string, FileStamp>; ///< by absolute path

  ReadLog();
  ReadLog(const ReadLog &) = delete;
  ReadLog &
  operator=(const ReadLog &) = delete;
  ~ReadLog();

  /** For readers, before they open a file. */
  static void
  Note(const std::string & path);

  /** For files that were read earlier, and still count. */
  static void
  Note(const Files & files);

  const Files &
  GetFiles() const
  {
    return m_Files;
  }

private:
  ReadLog * m_Outer;
  Files     m_Files;
};
} // namespace itk::optics::io

#endif
