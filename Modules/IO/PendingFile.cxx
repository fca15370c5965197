// SPDX-License-Identifier: Apache-2.0
#include "IO/PendingFile.h"

#include "Core/detail/Error.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <random>

namespace itk::optics::io
{
namespace fs = std::filesystem;

PendingFile::PendingFile(std::string path, const std::string & suffix)
  : m_Path(std::move(path))
{
  std::error_code error;
  m_Target = fs::weakly_canonical(m_Path, error); // so that a link is written through, not replaced
  if (error)
  {
    Fail(error.message());
  }
  if (fs::exists(m_Target, error))
  {
    if (!fs::is_regular_file(m_Target, error))
    {
      Fail("it is not a regular file");
    }
    if (access(m_Target.c_str(), W_OK) != 0)
    {
      Fail(std::generic_category().message(errno));
    }
  }
  m_Temporary = m_Target.parent_path() / Text(".itk-optics-", std::hex, std::random_device()(), suffix);
  // Only a trial: a run that is killed while it computes leaves nothing behind.
  CreateTemporary();
  fs::remove(m_Temporary, error);
}

PendingFile::~PendingFile()
{
  std::error_code ignored;
  fs::remove(m_Temporary, ignored);
}

void
PendingFile::Fail(const std::string & cause) const
{
  throw Error("cannot write " + m_Path + ": " + cause);
}

void
PendingFile::CreateTemporary() const
{
  const int file = open(m_Temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (file < 0)
  {
    Fail(errno == ENOENT ? "its folder does not exist or takes no new files" : std::generic_category().message(errno));
  }
  close(file);
}

int
PendingFile::Flush() const
{
  // Some of ITK's writers ignore a failed write. If the disk or a quota cut the file short, it cannot grow either.
  const int file = open(m_Temporary.c_str(), O_WRONLY | O_CLOEXEC);
  if (file < 0)
  {
    return errno;
  }
  const off_t size = lseek(file, 0, SEEK_END);
  const int   status = write(file, "", 1) == 1 && ftruncate(file, size) == 0 && fsync(file) == 0 ? 0 : errno;
  close(file);
  return status;
}

void
PendingFile::Write(const std::function<void(const std::string &)> & write)
{
  CreateTemporary();
  std::string cause;
  try
  {
    write(m_Temporary.string());
  }
  catch (const std::exception & error)
  {
    cause = error.what();
  }
  if (const int status = Flush(); status != 0 && (cause.empty() || status != ENOENT))
  {
    cause = std::generic_category().message(status);
  }
  if (!cause.empty())
  {
    Fail(cause);
  }
}

void
PendingFile::Commit()
{
  std::error_code error;
  if (const auto earlier = fs::status(m_Target, error); fs::exists(earlier))
  {
    fs::permissions(m_Temporary, earlier.permissions(), error);
  }
  fs::rename(m_Temporary, m_Target, error);
  if (error)
  {
    Fail(error.message());
  }
}
} // namespace itk::optics::io
