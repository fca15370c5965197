// SPDX-License-Identifier: Apache-2.0
#include "Commands/Program.h"

#include "Commands/Terminal.h"
#include "IO/ItkErrors.h"
#include "itkOpticsConfigure.h"

#include <csignal>
#include <cstring>
#include <iomanip>
#include <unistd.h>

namespace itk::optics::cli
{
namespace
{
using Words = std::vector<std::string>;

bool
AsksForHelp(const Words & words)
{
  return std::any_of(
    words.begin(), words.end(), [](const std::string & word) { return word == "--help" || word == "-h"; });
}

void
PrintOverview(const std::vector<Command> & commands)
{
  std::cout << "usage: itk-optics COMMAND [arguments]\n\n";
  for (const Command & command : commands)
  {
    std::cout << "  " << std::left << std::setw(22) << command.name << command.summary << '\n';
  }
  std::cout << "\n'itk-optics COMMAND --help' lists a command's parameters.\n";
}

/** Becomes the program that runs `command`. */
[[noreturn]] void
HandOver(const Command & command, Words words)
{
  const std::string program =
    std::filesystem::read_symlink("/proc/self/exe").replace_filename("itk-optics-" + command.name);
  std::vector<char *> arguments;
  words.insert(words.begin(), program);
  std::transform(
    words.begin(), words.end(), std::back_inserter(arguments), [](std::string & word) { return word.data(); });
  arguments.push_back(nullptr);
  execv(program.c_str(), arguments.data());
  throw Error(Text(
    "cannot start ", program, ": ", std::strerror(errno), "; it is built where VTK is found, as with './run build'"));
}

void
Dispatch(std::vector<Command> commands, const Words & words)
{
  std::string names;
  for (Command & command : commands)
  {
    names += (names.empty() ? "" : ", ") + command.name;
    const std::ptrdiff_t length = command.name.find(' ') == std::string::npos ? 1 : 2;
    if (words.end() - words.begin() < length || command.name != (length == 1 ? words[0] : words[0] + ' ' + words[1]))
    {
      continue;
    }
    const Parameters common = Invocation::CommonParameters();
    command.parameters.insert(command.parameters.end(), common.begin(), common.end());
    if (AsksForHelp(words))
    {
      std::cout << HelpFor(command.name, command.summary, command.parameters);
      return;
    }
    if (!command.run)
    {
      HandOver(command, { words.begin() + length, words.end() });
    }
    Invocation invocation(command, { words.begin() + length, words.end() });
    command.run(invocation);
    invocation.Finish();
    return;
  }

  if (AsksForHelp(words) || words == Words{ "help" })
  {
    PrintOverview(commands);
  }
  else if (words == Words{ "--version" })
  {
    std::cout << "itk-optics " ITK_OPTICS_VERSION "\n";
  }
  else
  {
    throw UsageError((words.empty() ? "a command is missing" : "unknown command '" + words[0] + "'") +
                     "; the commands are " + names);
  }
}
} // namespace

int
RunProgram(const std::vector<Command> & commands, const std::vector<std::string> & words)
{
  return ExitStatusOf([&] { Dispatch(commands, words); });
}

int
ExitStatusOf(const std::function<void()> & work)
{
  Object::GlobalWarningDisplayOff(); // the commands pass warnings on themselves, a line each
  std::signal(SIGXFSZ, SIG_IGN);     // a file that outgrows its limit is an error like a full disk
  try
  {
    work();
    return 0;
  }
  catch (const UsageError & error)
  {
    PrintDiagnostic("error", error.what());
    return 2;
  }
  catch (const ExceptionObject & error)
  {
    PrintDiagnostic("error", io::CauseOf(error));
  }
  catch (const std::bad_alloc &)
  {
    PrintDiagnostic("error", "out of memory");
  }
  catch (const std::exception & error)
  {
    PrintDiagnostic("error", error.what());
  }
  return 1;
}
} // namespace itk::optics::cli
