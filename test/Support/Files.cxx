// SPDX-License-Identifier: Apache-2.0
#include "Support/Files.h"

#include "Core/detail/Error.h"

#include <sys/wait.h>

#include <fstream>
#include <random>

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
Folder::Names() const
{
  std::set<std::string> names;
  for (const auto & entry : fs::directory_iterator(m_Path))
  {
    names.insert(entry.path().filename());
  }
  return names;
}

auto
Folder::Run(const std::string & arguments, const std::string & before) const -> Outcome
{
  const Folder      streams;
  const fs::path    program = fs::read_symlink("/proc/self/exe").replace_filename("itk-optics");
  const std::string command = Text("cd ",
                                   m_Path,
                                   " && ",
                                   before,
                                   " && ",
                                   program,
                                   ' ',
                                   arguments,
                                   " >'",
                                   streams / "out",
                                   "' 2>'",
                                   streams / "err",
                                   "'");
  const int status = std::system(command.c_str()); // NOLINT(bugprone-command-processor): the program is what is tested
  return { WIFEXITED(status) ? WEXITSTATUS(status) : -1, streams.Read("out"), streams.Read("err") };
}
} // namespace itk::optics::test
