// SPDX-License-Identifier: Apache-2.0
#include "Commands/Terminal.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

namespace itk::optics::cli
{
void
PrintDiagnostic(const std::string & kind, std::string message)
{
  std::replace_if(message.begin(), message.end(), [](unsigned char letter) { return letter < ' '; }, ' ');
  std::fprintf(stderr, "itk-optics: %s: %s\n", kind.c_str(), message.c_str());
}

MutedStderr::MutedStderr()
  : m_Saved(dup(STDERR_FILENO))
{
  if (const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC); nowhere >= 0)
  {
    if (m_Saved >= 0)
    {
      dup2(nowhere, STDERR_FILENO);
    }
    close(nowhere);
  }
}

MutedStderr::~MutedStderr()
{
  if (m_Saved >= 0)
  {
    dup2(m_Saved, STDERR_FILENO);
    close(m_Saved);
  }
}

ProgressBar::~ProgressBar()
{
  if (m_Visible)
  {
    std::fputs("\r\033[K", stderr);
  }
}

void
ProgressBar::Show(double fraction)
{
  constexpr int width = 40;
  m_Visible = isatty(STDERR_FILENO) != 0 && std::chrono::steady_clock::now() - m_Start > std::chrono::milliseconds(500);
  if (m_Visible)
  {
    const std::string done(static_cast<std::size_t>(fraction * width), '#');
    std::fprintf(stderr, "\r[%-*s] %3.0f%%", width, done.c_str(), 100 * fraction);
  }
}
} // namespace itk::optics::cli
