// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsTerminal_h
#define itkOpticsTerminal_h

#include <chrono>
#include <string>

namespace itk::optics::cli
{
/** Writes one line to stderr, with any control character in `message` made a space. */
void
PrintDiagnostic(const std::string & kind, std::string message);

/** Whether stderr is one. */
bool
HasTerminal();

/** Discards what is written to stderr while it lives: the file libraries under ITK print their complaints there as
 * well as reporting them, and a failure is to be one line. Several may live at once, on any threads, and
 * PrintDiagnostic and ProgressBar get through. */
class MutedStderr
{
public:
  MutedStderr();
  MutedStderr(const MutedStderr &) = delete;
  MutedStderr &
  operator=(const MutedStderr &) = delete;
  ~MutedStderr();
};

/** Appears on stderr if that is a terminal and the work takes more than half a second, and vanishes afterwards. */
class ProgressBar
{
public:
  ProgressBar() = default;
  ProgressBar(const ProgressBar &) = delete;
  ProgressBar &
  operator=(const ProgressBar &) = delete;
  ~ProgressBar();

  void
  Show(double fraction);

private:
  std::chrono::steady_clock::time_point m_Start{ std::chrono::steady_clock::now() };
  bool                                  m_Visible{};
};
} // namespace itk::optics::cli

#endif
