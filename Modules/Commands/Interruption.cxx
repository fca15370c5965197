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
sem_t            signalled;
std::atomic<int> caughtSignal{ 0 };

/** A handler may do next to nothing, so a thread does the rest. */
void
NoteSignal(int number)
{
  caughtSignal = number;
  sem_post(&signalled);
}

void
AwaitSignal()
{
  while (sem_wait(&signalled) != 0)
  {
  }
  io::PendingFile::AbandonAll();
  if (caughtSignal == SIGINT)
  {
    PrintDiagnostic("error", "interrupted");
  }
  // A shell's loop stops only for a program that the signal itself has ended.
  std::signal(caughtSignal, SIG_DFL);
  std::raise(caughtSignal);
  _exit(128 + caughtSignal); // the first process of a container cannot signal itself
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
      action.sa_flags = SA_RESTART | SA_RESETHAND;
      sigaction(number, &action, nullptr);
    }
  }
}
} // namespace itk::optics::cli
