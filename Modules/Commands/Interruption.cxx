// SPDX-License-Identifier: Apache-2.0
#include "Commands/Interruption.h"

#include "Commands/Terminal.h"
#include "IO/Support/PendingFile.h"

#include <semaphore.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <thread>

namespace itk::optics::cli
{
namespace
{
sem_t             signalled;
std::atomic<int>  caughtSignal{ 0 };
std::atomic<bool> finishesFirst{ false };

/** A handler may do next to nothing, so a thread does the rest. */
void
NoteSignal(int number)
{
  caughtSignal = number;
  sem_post(&signalled);
}

[[noreturn]] void
EndBySignal()
{
  // A shell's loop stops only for a program that the signal itself has ended.
  std::signal(caughtSignal, SIG_DFL);
  std::raise(caughtSignal);
  _exit(128 + caughtSignal); // the first process of a container cannot signal itself
}

void
AwaitSignal()
{
  const auto await = [] {
    while (sem_wait(&signalled) != 0)
    {
    }
  };
  await();
  if (finishesFirst)
  {
    // `timeout` signals a program, and at once its group.
    std::this_thread::sleep_for(std::chrono::milliseconds(300));
    while (sem_trywait(&signalled) == 0)
    {
    }
    await();
  }
  io::PendingFile::AbandonAll();
  std::signal(caughtSignal, SIG_DFL); // stderr may block
  if (caughtSignal == SIGINT)
  {
    PrintDiagnostic("error", "interrupted");
  }
  EndBySignal();
}
} // namespace

void
CleanUpOnInterruption()
{
  sem_init(&signalled, 0, 0);
  std::thread(AwaitSignal).detach();
  for (const int number : { SIGINT, SIGTERM, SIGHUP })
  {
    struct sigaction action{};
    if (sigaction(number, nullptr, &action) == 0 && action.sa_handler != SIG_IGN)
    {
      action.sa_handler = NoteSignal;
      action.sa_flags = SA_RESTART;
      sigaction(number, &action, nullptr);
    }
  }
}

void
FinishOnInterruption()
{
  finishesFirst = true;
}

bool
IsInterrupted()
{
  return caughtSignal != 0;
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
