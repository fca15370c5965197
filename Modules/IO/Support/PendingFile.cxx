// SPDX-License-Identifier: Apache-2.0
#include "IO/Support/PendingFile.h"

#include "Core/detail/ItkErrors.h"
#include "Core/detail/System.h"

#include <cerrno>
#include <mutex>
#include <random>
#include <set>
#include <thread>

namespace itk::optics::io
{
namespace fs = std::filesystem;

namespace
{
struct Temporaries
{
  std::mutex                 mutex;
  std::set<const fs::path *> paths;

  /** Never destroyed, since a signal may come while the program ends. */
  static Temporaries &
  All()
  {
    static auto * const all = new Temporaries;
    return *all;
  }
};
} // namespace

void
FailToWrite(const std::string & path, const std::string & cause, int errorNumber)
{
  const std::string message = "cannot write " + path + ": " + cause;
  if (errorNumber == ENOSPC || errorNumber == EDQUOT)
  {
    throw DiskFull(message);
  }
  throw Error(message);
}

PendingFile::PendingFile(std::string path, const std::string & suffix, const std::string & subfolder)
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
    try
    {
      os::RequireWritable(m_Target);
    }
    catch (const os::SystemError & denied)
    {
      Fail(denied.what());
    }
  }
  const fs::path     folder = m_Target.parent_path();
  std::random_device random;
  m_Temporary = (!subfolder.empty() && fs::is_directory(folder / subfolder, error) ? folder / subfolder : folder) /
                Text(".itk-optics-", std::hex, random(), random(), suffix);
  // Only a trial: a run that is killed while it computes leaves nothing behind.
  const std::scoped_lock lock(Temporaries::All().mutex);
  CreateTemporary();
  fs::remove(m_Temporary, error);
}

PendingFile::~PendingFile()
{
  std::error_code ignored;
  fs::remove(m_Temporary, ignored);
  const std::scoped_lock lock(Temporaries::All().mutex);
  Temporaries::All().paths.erase(&m_Temporary);
}

void
PendingFile::AbandonAll()
{
  Temporaries::All().mutex.lock();
  // A library may make its file anew, so the second pass catches what the first was too early for.
  for (int pass = 0; pass < 2 && !Temporaries::All().paths.empty(); ++pass)
  {
    std::this_thread::sleep_for(std::chrono::milliseconds(20 * pass));
    for (const fs::path * path : Temporaries::All().paths)
    {
      std::remove(path->c_str());
    }
  }
}

void
PendingFile::Fail(const std::string & cause, int number) const
{
  FailToWrite(m_Path, cause, number);
}

void
PendingFile::CreateTemporary() const
try
{
  const os::File file(m_Temporary, os::File::Mode::Create);
}
catch (const os::SystemError & error)
{
  Fail(error.number == ENOENT ? "its folder does not exist or takes no new files" : error.what(), error.number);
}

int
PendingFile::Flush() const
try
{
  // Some of ITK's writers ignore a failed write. If the disk or a quota cut the file short, it cannot grow either.
  const os::File      file(m_Temporary, os::File::Mode::Change);
  const std::uint64_t size = file.Bytes();
  file.Write(size, " ");
  file.Resize(size);
  file.Sync();
  return 0;
}
catch (const os::SystemError & error)
{
  return error.number;
}

void
PendingFile::Write(const std::function<void(const std::string &)> & write)
{
  const std::string temporary = Create();
  Attempt([&] { write(temporary); });
  Finish();
}

std::string
PendingFile::Create()
{
  {
    const std::scoped_lock lock(Temporaries::All().mutex);
    Temporaries::All().paths.insert(&m_Temporary);
  }
  CreateTemporary();
  return m_Temporary;
}

void
PendingFile::Attempt(const std::function<void()> & write) const
try
{
  WithContext("", write);
}
catch (const std::exception & error)
{
  if (const int status = Flush(); status != 0 && status != ENOENT)
  {
    Fail(std::generic_category().message(status), status);
  }
  // Another thread's failed file may have made room again.
  Fail(error.what(), error.what() == std::generic_category().message(ENOSPC) ? ENOSPC : 0);
}

void
PendingFile::Finish() const
{
  if (const int status = Flush(); status != 0)
  {
    Fail(std::generic_category().message(status), status);
  }
}

void
PendingFile::RequireRoom(double bytes) const
{
  std::error_code error;
  const auto      disk = fs::space(m_Temporary.parent_path(), error);
  if (!error && disk.capacity > 0 && bytes > static_cast<double>(disk.free))
  {
    Fail(Text(std::generic_category().message(ENOSPC), ": it takes ", bytes / 1e6, " MB"), ENOSPC);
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
    Fail(error.message(), error.value());
  }
}
} // namespace itk::optics::io
