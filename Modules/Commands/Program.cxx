// SPDX-License-Identifier: Apache-2.0
#include "Commands/Program.h"

#include "Commands/Batch/Batch.h"
#include "Commands/Description.h"
#include "Commands/Interruption.h"
#include "Commands/Live/LiveInput.h"
#include "Commands/Mpi/Ranks.h"
#include "Commands/Terminal.h"
#include "Core/detail/System.h"
#include "itkOpticsConfigure.h"

#include <iomanip>

namespace itk::optics::cli
{
namespace
{
using Words = std::vector<std::string>;

bool
AsksForHelp(const Words & words)
{
  return std::any_of(
    words.begin(), EndOfOptions(words), [](const std::string & word) { return word == "--help" || word == "-h"; });
}

void
PrintOverview(const std::vector<Command> & commands)
{
  std::cout << "usage: itk-optics COMMAND [arguments]\n\n";
  for (const Command & command : commands)
  {
    std::cout << "  " << std::left << std::setw(22) << command.name << command.summary << '\n';
  }
  std::cout
    << "\n'itk-optics COMMAND --help' lists a command's parameters; 'itk-optics --describe' gives all as JSON.\n";
}

/** Becomes the program that runs `command`. */
[[noreturn]] void
HandOver(const Command & command, Words words)
{
  const std::string program = os::OwnProgram().replace_filename("itk-optics-" + command.name);
  words.insert(words.begin(), program);
  try
  {
    os::BecomeProgram(words);
  }
  catch (const os::SystemError & error)
  {
    throw Error(Text("cannot start ",
                     program,
                     ": ",
                     error.what(),
                     "; the viewer needs VTK, and './run build' in the source tree builds it"));
  }
}

/** `words` start with the `length` words of the command's name. Returns the exit status. */
int
RunCommand(const Command & command, const Words & words, std::ptrdiff_t length)
{
  const Words               arguments(words.begin() + length, words.end());
  const bool                isBatch = AsksForBatch(command, arguments);
  Ranks                     ranks(words, isBatch);
  int                       status = 0;
  std::optional<Invocation> invocation;
  ranks.Run([&] {
    if (isBatch)
    {
      status = RunBatch(command, arguments, ranks);
    }
    else if (command.usesPeers || ranks.Rank() == 0)
    {
      invocation.emplace(command, arguments, ranks).Run();
    }
  });
  if (invocation && invocation->Leads())
  {
    invocation->Commit();
    for (const std::string & warning : invocation->GetWarnings())
    {
      PrintDiagnostic("warning", warning);
    }
    if (!invocation->earlyEnd.empty())
    {
      throw Error(InWordsOfOptions(invocation->earlyEnd, command.parameters));
    }
  }
  return status;
}

void
AddCommonParameters(Command & command)
{
  const auto isImage = [](const Parameter & given) { return given.kind == Kind::InputFile && given.isImage; };
  command.parameters =
    command.parameters + (command.takesCamera ? LiveParameters() : Parameters()) +
    Invocation::CommonParameters(std::any_of(command.parameters.begin(), command.parameters.end(), isImage));
}

int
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
    AddCommonParameters(command);
    if (AsksForHelp(words))
    {
      std::cout << HelpFor(command.name, command.summary, command.parameters) << BatchHelpFor(command);
      return 0;
    }
    if (!command.run)
    {
      HandOver(command, { words.begin() + length, words.end() });
    }
    return RunCommand(command, words, length);
  }

  if (AsksForHelp(words) || words == Words{ "help" })
  {
    PrintOverview(commands);
  }
  else if (words == Words{ "--describe" })
  {
    std::for_each(commands.begin(), commands.end(), AddCommonParameters);
    std::cout << DescriptionOf(commands) << '\n';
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
  return 0;
}
} // namespace

int
RunProgram(const std::vector<Command> & commands, const std::vector<std::string> & words)
{
  int       status = 0;
  const int failure = ExitStatusOf([&] { status = Dispatch(commands, words); });
  HonourInterruption();
  return std::max(failure, status);
}

int
ExitStatusOf(const std::function<void()> & work)
{
  Object::GlobalWarningDisplayOff(); // the commands pass warnings on themselves, a line each
  try
  {
    CleanUpOnInterruption();
    work();
    if (!std::cout.flush())
    {
      throw Error("cannot write to standard output");
    }
    return 0;
  }
  catch (const std::exception &)
  {
    const Failure failure = Failure::Current();
    PrintDiagnostic("error", failure.cause);
    return failure.status;
  }
}
} // namespace itk::optics::cli
