// SPDX-License-Identifier: Apache-2.0
#include "Commands/Terminal.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <mutex>

namespace itk::optics::cli
{
namespace
{
std::mutex stderrMutex;
int        mutings = 0;
int        realStderr = STDERR_FILENO;
} // namespace

void
PrintDiagnostic(const std::string & kind, std::string message)
{
  std::replace_if(message.begin(), message.end(), [](unsigned char letter) { return letter < ' '; }, ' ');
  const std::scoped_lock lock(stderrMutex);
  dprintf(realStderr, "itk-optics: %s: %s\n", kind.c_str(), message.c_str());
}

MutedStderr::MutedStderr()
{
  const std::scoped_lock lock(stderrMutex);
  if (mutings++ > 0)
  {
    return;
  }
  if (const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC); nowhere >= 0)
  {
    if (const int saved = dup(STDERR_FILENO); saved >= 0)
    {
      realStderr = saved;
      dup2(nowhere, STDERR_FILENO);
    }
    close(nowhere);
  }
}

MutedStderr::~MutedStderr()
{
  const std::scoped_lock lock(stderrMutex);
  if (--mutings == 0 && realStderr != STDERR_FILENO)
  {
    dup2(realStderr, STDERR_FILENO);
    close(realStderr);
    realStderr = STDERR_FILENO;
  }
}

ProgressBar::~ProgressBar()
{
  if (const std::scoped_lock lock(stderrMutex); m_Visible)
  {
    dprintf(realStderr, "\r\033[K");
  }
}

void
ProgressBar::Show(double fraction)
{
  constexpr int          width = 40;
  const std::scoped_lock lock(stderrMutex);
  m_Visible = isatty(realStderr) != 0 && std::chrono::steady_clock::now() - m_Start > std::chrono::milliseconds(500);
  if (m_Visible)
  {
    const std::string done(static_cast<std::size_t>(fraction * width), '#');
    dprintf(realStderr, "\r[%-*s] %3.0f%%", width, done.c_str(), 100 * fraction);
  }
}
} // namespace itk::optics::cli
