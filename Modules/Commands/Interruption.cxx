// SPDX-License-Identifier: Apache-2.0
#include "Commands/Interruption.h"

#include "Commands/Terminal.h"
#include "Core/detail/System.h"
#include "IO/Support/PendingFile.h"

#include <atomic>
#include <csignal>
#include <thread>

namespace itk::optics::cli
{
namespace
{
std::atomic<bool> finishesFirst{ false };

[[noreturn]] void
EndBySignal()
{
  // A shell's loop stops only for a program that the signal itself has ended.
  std::signal(os::LastStopSignal(), SIG_DFL);
  std::raise(os::LastStopSignal());
  std::_Exit(128 + os::LastStopSignal()); // the first process of a container cannot signal itself
}

/** A handler may do next to nothing, so a thread does this. */
void
AwaitSignal()
{
  os::TakeStopSignal(true);
  if (finishesFirst)
  {
    // `timeout` signals a program, and at once its group.
    std::this_thread::sleep_for(std::chrono::milliseconds(300));
    while (os::TakeStopSignal(false))
    {
    }
    os::TakeStopSignal(true);
  }
  io::PendingFile::AbandonAll();
  std::signal(os::LastStopSignal(), SIG_DFL); // stderr may block
  if (os::LastStopSignal() == SIGINT)
  {
    PrintDiagnostic("error", "interrupted");
  }
  EndBySignal();
}
} // namespace

void
CleanUpOnInterruption()
{
  os::CatchStopSignals();
  std::thread(AwaitSignal).detach();
}

void
FinishOnInterruption()
{
  finishesFirst = true;
}

bool
IsInterrupted()
{
  return os::LastStopSignal() != 0;
}

void
HonourInterruption()
{
  if (finishesFirst && IsInterrupted())
  {
    EndBySignal();
  }
}
} // namespace itk::optics::cli
