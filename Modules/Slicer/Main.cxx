// SPDX-License-Identifier: Apache-2.0
// itk-optics-slicer MODULE [--xml | ARGUMENT...] runs a command as 3D Slicer expects of a CLI module.
#include "Commands/Program.h"
#include "Slicer/Description.h"
#include "Slicer/Fields.h"

#include <fstream>

namespace itk::optics::slicer
{
namespace
{
/** Prints the tags that Slicer looks for on stdout. */
class Progress
{
public:
  explicit Progress(const Module & module)
    : m_Title(module.title)
  {
    std::cout << "<filter-start>\n<filter-name>" << m_Title
              << "</filter-name>\n<filter-comment>Reading</filter-comment>\n</filter-start>\n"
              << std::flush;
  }

  /** How many filters a frame takes is not known, so each gets half of what is left of it. */
  void
  Show(const ProcessObject & filter, double frameStart, double frameShare)
  {
    if (frameStart != m_FrameStart)
    {
      m_FrameStart = frameStart;
      m_Left = 1;
    }
    else if (&filter != m_Filter)
    {
      m_Left /= 2;
    }
    m_Filter = &filter;
    const double overall = frameStart + frameShare * (1 - m_Left * (1 - filter.GetProgress() / 2));
    if (overall >= m_Shown + 0.005)
    {
      m_Shown = overall;
      std::cout << "<filter-comment>" << filter.GetNameOfClass() << "</filter-comment>\n<filter-progress>" << overall
                << "</filter-progress>\n"
                << std::flush;
    }
  }

  void
  End() const
  {
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - m_Start;
    std::cout << "<filter-progress>1</filter-progress>\n<filter-end>\n<filter-name>" << m_Title
              << "</filter-name>\n<filter-time>" << time.count() << "</filter-time>\n</filter-end>\n";
  }

private:
  std::string                           m_Title;
  std::chrono::steady_clock::time_point m_Start{ std::chrono::steady_clock::now() };
  const ProcessObject *                 m_Filter{};
  double                                m_FrameStart{ -1 };
  double                                m_Left{ 1 };
  double                                m_Shown{};
};

/** Every result gets a value, or the form would go on showing that of an earlier run. */
std::string
ReturnValues(const Module & module, const cli::Report & report)
{
  const std::map<std::string, std::string> absent{ { "string", "none" }, { "boolean", "false" } };
  std::string                              lines;
  for (const Result & result : module.results)
  {
    std::string value = report.TextOf(result.key);
    std::replace_if(value.begin(), value.end(), [](unsigned char letter) { return letter < ' '; }, ' ');
    const std::string otherwise = absent.count(result.element) > 0 ? absent.at(result.element) : "0";
    lines += Text(result.name, " = ", value.empty() ? otherwise : value, '\n');
  }
  return lines;
}

void
RunModule(const Module & module, const std::vector<std::string> & arguments)
{
  const Translation translation(FieldsOf(module), arguments);
  cli::Invocation   invocation(module.command, translation.words);
  if (!translation.returnFile.empty())
  {
    invocation.OpenFile("return", translation.returnFile);
  }
  Progress progress(module);
  invocation.KeepThirdAxis();
  invocation.Observe(
    [&](const ProcessObject & filter, double start, double share) { progress.Show(filter, start, share); });
  module.command.run(invocation);

  // Slicer takes all that comes on stderr for an error.
  invocation.GetReport().Set("warnings", invocation.GetWarnings());
  if (!translation.returnFile.empty())
  {
    invocation.GetFile("return").Write(
      [&](const std::string & path) { std::ofstream(path) << ReturnValues(module, invocation.GetReport()); });
  }
  invocation.Commit();
  for (const std::string & warning : invocation.GetWarnings())
  {
    std::cout << "warning: " << warning << '\n';
  }
  progress.End();
}

void
Dispatch(const std::vector<std::string> & words)
{
  for (const Module & module : AllModules())
  {
    if (words.empty() || words.front() != module.name)
    {
      continue;
    }
    if (words.size() == 2 && words[1] == "--xml")
    {
      std::cout << DescriptionOf(module);
      return;
    }
    if (words.size() == 2 && (words[1] == "--help" || words[1] == "-h"))
    {
      std::cout << module.name << " is 'itk-optics " << module.command.name
                << "' for 3D Slicer; --xml describes its arguments.\n";
      return;
    }
    RunModule(module, { words.begin() + 1, words.end() });
    return;
  }
  throw cli::UsageError("this program is started by the modules in cli-modules");
}
} // namespace
} // namespace itk::optics::slicer

int
main(int argc, char * argv[])
{
  const std::vector<std::string> words(argv + 1, argv + argc);
  return itk::optics::cli::ExitStatusOf([&] { itk::optics::slicer::Dispatch(words); });
}
