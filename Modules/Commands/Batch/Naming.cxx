// SPDX-License-Identifier: Apache-2.0
#include "Commands/Batch/Naming.h"

#include "Commands/Batch/Ledger.h"
#include "IO/FileList.h"
#include "IO/Raster.h"
#include "itksys/SystemTools.hxx"

namespace itk::optics::cli
{
namespace
{
namespace fs = std::filesystem;

/** Without the unit that may be named within it. */
std::string
FileOf(const std::string & path)
{
  return io::Resolved(io::SplitExtension(path).first);
}

/** The first file's name behind so many of its folders, with or without its ending. */
std::string
StemOf(const Item & item, int folders, bool keepsEnding)
{
  const auto [file, unit] = io::SplitExtension(item.files.front());
  fs::path path = (fs::absolute(file) / "").lexically_normal().parent_path();
  fs::path name = path.filename();
  if (std::error_code ignored; !keepsEnding && !fs::is_directory(path, ignored))
  {
    const std::string ending = itksys::SystemTools::LowerCase(name.extension());
    name = (ending == ".gz" || ending == ".fz" ? name.stem() : name).stem();
  }
  std::string stem = name;
  std::replace(stem.begin(), stem.end(), '.', keepsEnding ? '_' : '.');
  for (path = path.parent_path(); folders > 0 && path.has_filename(); --folders, path = path.parent_path())
  {
    stem.insert(0, path.filename().string() + '_');
  }
  std::string suffix = unit.empty() ? "" : '_' + unit;
  std::replace(suffix.begin(), suffix.end(), '/', '_');
  return stem + suffix;
}

/** Gives items of one stem the shortest names that differ. */
void
TellApart(const std::vector<Item *> & group)
{
  constexpr int mostFolders = 8;
  for (int scheme = 1; scheme < 2 * (mostFolders + 1); ++scheme)
  {
    // Folders alone come first, and then folders and endings.
    const int             folders = scheme % (mostFolders + 1);
    std::set<std::string> stems;
    for (Item * item : group)
    {
      item->stem = StemOf(*item, folders, scheme > mostFolders);
      stems.insert(item->stem);
    }
    if (stems.size() == group.size())
    {
      return;
    }
  }
  for (std::size_t i = 0; i < group.size(); ++i)
  {
    group[i]->stem = Text(StemOf(*group[i], 0, false), '_', i + 1); // sets that start with the same file
  }
}

void
ChooseStems(std::vector<Item> & items)
{
  std::map<std::string, std::vector<Item *>> groups;
  for (Item & item : items)
  {
    item.stem = StemOf(item, 0, false);
    groups[item.stem].push_back(&item);
  }
  for (const auto & [stem, group] : groups)
  {
    if (group.size() > 1)
    {
      TellApart(group);
    }
  }
}
} // namespace

Naming::Naming(const Command & command, const Arguments & arguments)
  : m_Command(command.name)
  , m_Folder(arguments.Word("outdir"))
  , m_Endings{ { "OUT", '.' + arguments.Word("format") } }
  , m_Report(arguments.Has("report") ? arguments.Word("report") : "")
{
  for (const Parameter & parameter : command.parameters)
  {
    if (!arguments.Has(parameter.name) || parameter.name == "report")
    {
      continue;
    }
    const std::vector<std::string> & paths = arguments.Texts(parameter.name);
    if (parameter.kind == Parameter::Kind::OutputFile)
    {
      m_Endings[parameter.name] = '_' + fs::path(paths.front()).filename().string();
    }
    else if (parameter.kind == Parameter::Kind::InputFile)
    {
      m_SharedInputs.merge(io::ResolvedWithFiles(paths, arguments.Has("raw")));
    }
  }
  for (const std::string & word : arguments.Texts("batch"))
  {
    if (io::IsNamedLikeList(word))
    {
      m_SharedInputs.insert(io::Resolved(word));
    }
  }
}

std::map<std::string, std::string>
Naming::OutputsOf(const Item & item) const
{
  std::map<std::string, std::string> outputs;
  for (const auto & [name, ending] : m_Endings)
  {
    outputs[name] = m_Folder / (item.stem + ending);
  }
  return outputs;
}

bool
Naming::IsOutputFolder(const std::string & path) const
{
  std::error_code ignored;
  return fs::equivalent(path, m_Folder, ignored);
}

bool
Naming::IsOwnResult(const std::string & path) const
{
  const auto maker = MakerOf(path);
  return maker && (maker->empty() || *maker == m_Command);
}

bool
Naming::IsAmongOwnResults(const std::string & path) const
{
  return ResultsBeside(path).hasOwn && MakerOf(path);
}

bool
Naming::IsSharedInput(const std::string & path) const
{
  return !m_SharedInputs.empty() && m_SharedInputs.count(io::Resolved(path)) > 0;
}

auto
Naming::ResultsBeside(const std::string & path) const -> const Results &
{
  const auto [known, isNew] = m_Results.try_emplace(fs::absolute(path).parent_path());
  Results & results = known->second;
  if (isNew)
  {
    results.makers = Ledger::MakersIn(known->first);
    results.hasOwn = std::any_of(
      results.makers.begin(), results.makers.end(), [&](const auto & entry) { return entry.second == m_Command; });
  }
  return results;
}

std::optional<std::string>
Naming::MakerOf(const std::string & path) const
{
  const auto &      makers = ResultsBeside(path).makers;
  const std::string name = fs::path(path).filename();
  if (const auto found = makers.find(name); found != makers.end())
  {
    return found->second;
  }
  // A torn record does not name the further outputs.
  for (const auto & [parameter, ending] : m_Endings)
  {
    if (itksys::SystemTools::StringEndsWith(name, ending.c_str()))
    {
      const auto found = makers.find(name.substr(0, name.size() - ending.size()) + m_Endings.at("OUT"));
      if (found != makers.end() && found->second.empty())
      {
        return found->second;
      }
    }
  }
  return std::nullopt;
}

void
Naming::Name(std::vector<Item> & items) const
{
  DropEarlierResults(items);
  ChooseStems(items);
  RequireOwnFiles(items);
  for (std::size_t number = 0; number < items.size(); ++number)
  {
    items[number].number = number;
  }
}

void
Naming::DropEarlierResults(std::vector<Item> & items) const
{
  const auto isResult = [&](const Item & item) {
    return IsOutputFolder(fs::absolute(item.files.front()).parent_path()) && IsOwnResult(item.files.front());
  };
  if (!std::all_of(items.begin(), items.end(), isResult))
  {
    items.erase(std::remove_if(items.begin(), items.end(), isResult), items.end());
  }
}

void
Naming::RequireOwnFiles(const std::vector<Item> & items) const
{
  std::set<std::string> inputs;
  std::transform(m_SharedInputs.begin(), m_SharedInputs.end(), std::inserter(inputs, inputs.end()), FileOf);
  for (const Item & item : items)
  {
    std::transform(item.files.begin(), item.files.end(), std::inserter(inputs, inputs.end()), FileOf);
  }
  if (std::error_code ignored; inputs.count(io::Resolved(m_Folder)) > 0 && fs::is_directory(m_Folder, ignored))
  {
    throw UsageError("--outdir " + m_Folder.string() + " holds frames, and results there would pass for more of them");
  }
  std::set<std::string> outputs;
  const auto            claim = [&](const std::string & path, const char * advice) {
    const std::string resolved = io::Resolved(path);
    if (inputs.count(resolved) > 0)
    {
      throw UsageError(Text("the batch would overwrite its input ", path, "; ", advice));
    }
    if (!outputs.insert(resolved).second)
    {
      throw UsageError(Text("two outputs of the batch would be ", path, "; rename one of its files"));
    }
  };
  for (const Item & item : items)
  {
    for (const auto & [name, path] : OutputsOf(item))
    {
      claim(path, "choose another --outdir or --format");
    }
  }
  if (!m_Report.empty())
  {
    claim(m_Report, "choose another --report");
  }
}
} // namespace itk::optics::cli
