// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsPendingFile_h
#define itkOpticsPendingFile_h

#include "Core/detail/Error.h"

#include <filesystem>
#include <functional>
#include <string>

namespace itk::optics::io
{
/** The disk or the quota is used up. */
class DiskFull : public Error
{
public:
  using Error::Error;
};

/** Throws an Error that names the file, or DiskFull if that is what `errorNumber` says. */
[[noreturn]] void
FailToWrite(const std::string & path, const std::string & cause, int errorNumber);

/** An output file that appears whole or not at all. It is written under a temporary name in the same folder, and
 * takes the place of any earlier file only on Commit(). */
class PendingFile
{
public:
  /** Throws an Error at once if `path` cannot be written. The temporary name ends in `suffix`, and lies
   * in `subfolder` if there is one of that name beside the file. */
  explicit PendingFile(std::string path, const std::string & suffix = {}, const std::string & subfolder = {});
  PendingFile(const PendingFile &) = delete;
  PendingFile &
  operator=(const PendingFile &) = delete;
  ~PendingFile();

  const std::string &
  Path() const
  {
    return m_Path;
  }

  /** Calls write(temporary path), and checks that all of it reached the disk. */
  void
  Write(const std::function<void(const std::string &)> & write);

  /** The three parts of that, for a file that is written piece by piece. Create returns the temporary path. */
  std::string
  Create();

  void
  Attempt(const std::function<void()> & write) const;

  void
  Finish() const;

  /** Throws DiskFull unless the disk has room for so many bytes. */
  void
  RequireRoom(double bytes) const;

  void
  Commit();

  /** For a process that is about to end: removes the temporary files of all threads, and holds those threads up. */
  static void
  AbandonAll();

private:
  [[noreturn]] void
  Fail(const std::string & cause, int number = 0) const;

  void
  CreateTemporary() const;

  /** Zero, or the errno that shows the temporary file to be incomplete. */
  int
  Flush() const;

  std::string           m_Path;
  std::filesystem::path m_Target;
  std::filesystem::path m_Temporary;
};
} // namespace itk::optics::io

#endif
