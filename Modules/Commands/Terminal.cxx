// SPDX-License-Identifier: Apache-2.0
#include "Commands/Terminal.h"

#include "Core/detail/System.h"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <mutex>

namespace itk::optics::cli
{
namespace
{
std::mutex stderrMutex;
int        mutings = 0;
} // namespace

void
PrintDiagnostic(const std::string & kind, std::string message)
{
  std::replace_if(message.begin(), message.end(), [](unsigned char letter) { return letter < ' '; }, ' ');
  const std::scoped_lock lock(stderrMutex);
  os::WriteToStderr(Text("itk-optics: ", kind, ": ", message, '\n'));
}

bool
HasTerminal()
{
  const std::scoped_lock lock(stderrMutex);
  return os::StderrIsTerminal();
}

MutedStderr::MutedStderr()
{
  const std::scoped_lock lock(stderrMutex);
  if (mutings++ == 0)
  {
    os::MuteStderr(true);
  }
}

MutedStderr::~MutedStderr()
{
  const std::scoped_lock lock(stderrMutex);
  if (--mutings == 0)
  {
    os::MuteStderr(false);
  }
}

ProgressBar::~ProgressBar()
{
  if (const std::scoped_lock lock(stderrMutex); m_Visible)
  {
    os::WriteToStderr("\r\033[K");
  }
}

void
ProgressBar::Show(double fraction)
{
  constexpr int          width = 40;
  const std::scoped_lock lock(stderrMutex);
  m_Visible = os::StderrIsTerminal() && std::chrono::steady_clock::now() - m_Start > std::chrono::milliseconds(500);
  if (m_Visible)
  {
    const std::string done(static_cast<std::size_t>(fraction * width), '#');
    os::WriteToStderr(
      Text("\r[", std::left, std::setw(width), done, "] ", std::right, std::setw(3), std::lround(100 * fraction), '%'));
  }
}
} // namespace itk::optics::cli
