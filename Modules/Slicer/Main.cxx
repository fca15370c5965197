// SPDX-License-Identifier: Apache-2.0
// itk-optics-slicer MODULE [--xml | ARGUMENT...] runs a command as 3D Slicer expects of a CLI module.
#include "Commands/Program.h"
#include "Commands/Report.h"
#include "Core/detail/ItkErrors.h"
#include "Slicer/Description.h"
#include "Slicer/Fields.h"
#include "Slicer/Pitch.h"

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

  void
  Show(double fraction)
  {
    if (fraction >= m_Shown + 0.005 && fraction < 1)
    {
      m_Shown = fraction;
      std::cout << "<filter-comment>Computing</filter-comment>\n<filter-progress>" << fraction << "</filter-progress>\n"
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
  double                                m_Shown{};
};

/** Every result gets a value, or the form would go on showing that of an earlier run. */
std::string
ReturnValues(const Module & module, const cli::Json & report)
{
  const std::map<std::string, std::string> absent{ { "string", "none" }, { "boolean", "false" } };
  std::string                              lines;
  for (const Result & result : module.results)
  {
    std::string value;
    // A single value is iterated as a list of one, and null as an empty list.
    for (const auto & part : report.value(cli::Json::json_pointer(Text('/', result.key)), cli::Json()))
    {
      const char *      separator = part.is_string() ? "; " : ",";
      const std::string text = part.is_string() ? part.get<std::string>() : part.dump();
      value += Text(value.empty() ? "" : separator, part.is_null() ? "none" : text);
    }
    std::replace_if(value.begin(), value.end(), [](unsigned char letter) { return letter < ' '; }, ' ');
    const std::string otherwise = absent.count(result.element) > 0 ? absent.at(result.element) : "0";
    lines += Text(result.name, " = ", value.empty() ? otherwise : value, '\n');
  }
  return lines;
}

/** Slicer loads the columns of a table as texts, which it cannot plot, unless a schema lies beside it. */
void
WriteSchema(const std::string & table)
{
  std::string title;
  std::getline(std::ifstream(table), title);
  io::PendingFile file(std::filesystem::path(table).replace_extension(".schema.csv").string());
  file.Write([&](const std::string & path) {
    std::ofstream schema(path);
    schema << "columnName,type,nullValue\n";
    std::istringstream names(title);
    for (std::string name; std::getline(names, name, ',');)
    {
      schema << name << ",double,nan\n";
    }
  });
  file.Commit();
}

void
RunModule(const Module & module, const Translation & translation)
{
  cli::Invocation        invocation(module.command, translation.words);
  const cli::Arguments & arguments = invocation.arguments;
  if (arguments.Has(module.pitchOf) && translation.volumes.count(arguments.Word(module.pitchOf)) > 0)
  {
    RequirePitch(arguments, arguments.Word(module.pitchOf));
  }
  if (!translation.returnFile.empty())
  {
    invocation.OpenFile("return", translation.returnFile);
  }
  Progress progress(module);
  invocation.keepsThirdAxis = true;
  invocation.showProgress = [&](double fraction) { progress.Show(fraction); };
  invocation.Run();

  if (!translation.returnFile.empty())
  {
    invocation.GetFile("return").Write([&](const std::string & path) {
      std::ofstream(path) << translation.InWordsOfForm(ReturnValues(module, cli::Json::parse(invocation.GetReport())));
    });
  }
  invocation.Commit();
  if (const io::PendingFile * table = invocation.GetTable())
  {
    WriteSchema(table->Path());
  }
  // Slicer takes all that comes on stderr for an error.
  for (const std::string & warning : invocation.GetWarnings())
  {
    std::cout << "warning: " << translation.InWordsOfForm(warning) << '\n';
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
    Translation translation(FieldsOf(module), { words.begin() + 1, words.end() });
    translation.words.emplace_back("--overwrite"); // Slicer names the files, and may have made them
    Rewording([&] { RunModule(module, translation); },
              [&](const std::string & cause) { return translation.InWordsOfForm(cause); });
    return;
  }
  throw UsageError("this program is started by the modules in cli-modules");
}
} // namespace
} // namespace itk::optics::slicer

int
main(int argc, char * argv[])
{
  const std::vector<std::string> words(argv + 1, argv + argc);
  return itk::optics::cli::ExitStatusOf([&] { itk::optics::slicer::Dispatch(words); });
}
