// SPDX-License-Identifier: Apache-2.0
#include "Support/Files.h"

#include "Core/detail/Error.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <fstream>
#include <random>
#include <utility>

namespace itk::optics::test
{
namespace fs = std::filesystem;

Folder::Folder()
  : m_Path(fs::temp_directory_path() / Text("optics t\u00e9st ", std::random_device()()))
{
  fs::create_directory(m_Path);
}

Folder::~Folder()
{
  std::error_code ignored;
  fs::remove_all(m_Path, ignored);
}

std::string
Folder::Write(const std::string & name, const std::string & bytes) const
{
  std::ofstream(m_Path / name, std::ios::binary) << bytes;
  return *this / name;
}

std::string
Folder::Read(const std::string & name) const
{
  std::ifstream file(m_Path / name, std::ios::binary);
  return { std::istreambuf_iterator<char>(file), {} };
}

std::set<std::string>
Folder::Names(const std::string & subfolder) const
{
  std::set<std::string> names;
  std::error_code       ignored;
  for (const auto & entry : fs::directory_iterator(m_Path / subfolder, ignored))
  {
    names.insert(entry.path().filename());
  }
  return names;
}

auto
Folder::Run(const std::string & arguments, const std::string & before, const std::string & launcher) const -> Outcome
{
  return RunningProgram(*this, arguments, before, launcher).Wait();
}

RunningProgram::RunningProgram(const Folder &      folder,
                               const std::string & arguments,
                               const std::string & before,
                               const std::string & launcher)
{
  const fs::path              program = fs::read_symlink("/proc/self/exe").replace_filename("itk-optics");
  std::array<std::string, 3>  words{ "sh",
                                     "-c",
                                     Text("cd '",
                                          folder / "",
                                          "' && ",
                                          before,
                                          " && exec ",
                                          launcher,
                                          ' ',
                                          program,
                                          ' ',
                                          arguments,
                                          " >'",
                                          m_Streams / "out",
                                          "' 2>'",
                                          m_Streams / "err",
                                          "'") };
  const std::array<char *, 4> pointers{ words[0].data(), words[1].data(), words[2].data(), nullptr };

  // Tests that run in the background would pass on that they ignore Ctrl-C.
  posix_spawnattr_t attributes;
  sigset_t          all;
  sigfillset(&all);
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &all);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);
  const int failure = posix_spawnp(&m_Process, "sh", nullptr, &attributes, pointers.data(), environ);
  posix_spawnattr_destroy(&attributes);
  if (failure != 0)
  {
    throw Error("cannot start a shell");
  }
}

RunningProgram::~RunningProgram()
{
  if (m_Process > 0)
  {
    Signal(SIGKILL);
    waitpid(m_Process, nullptr, 0);
  }
}

void
RunningProgram::Signal(int number) const
{
  kill(m_Process, number);
}

bool
RunningProgram::Await(const std::function<bool()> & holds) const
{
  while (!holds())
  {
    siginfo_t ended{};
    if (waitid(P_PID, m_Process, &ended, WEXITED | WNOHANG | WNOWAIT) != 0 || ended.si_pid != 0)
    {
      return false;
    }
    usleep(200);
  }
  return true;
}

Folder::Outcome
RunningProgram::Wait()
{
  int status = 0;
  waitpid(std::exchange(m_Process, 0), &status, 0);
  return { WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), m_Streams.Read("out"), m_Streams.Read("err") };
}
} // namespace itk::optics::test
