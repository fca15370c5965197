// SPDX-License-Identifier: Apache-2.0
#include "IO/Support/ReadLog.h"

#include "Core/detail/System.h"

#include <filesystem>
#include <utility>

namespace itk::optics::io
{
namespace
{
thread_local ReadLog * currentLog = nullptr;
} // namespace

FileStamp
FileStamp::Of(const std::string & path)
{
  const auto stamp = os::SizeAndTimeOf(path);
  return stamp ? FileStamp{ stamp->first, stamp->second } : FileStamp{};
}

ReadLog::ReadLog()
  : m_Outer(std::exchange(currentLog, this))
{}

ReadLog::~ReadLog()
{
  currentLog = m_Outer;
  Note(m_Files);
}

void
ReadLog::Note(const std::string & path)
{
  if (std::error_code ignored; currentLog)
  {
    const std::string whole = std::filesystem::absolute(path, ignored);
    if (currentLog->m_Files.count(whole) == 0)
    {
      currentLog->m_Files.emplace(whole, FileStamp::Of(whole));
    }
  }
}

void
ReadLog::Note(const Files & files)
{
  if (currentLog)
  {
    currentLog->m_Files.insert(files.begin(), files.end());
  }
}
} // namespace itk::optics::io
