// SPDX-License-Identifier: Apache-2.0
#include "Commands/Batch/Naming.h"

#include "Commands/Batch/Records.h"
#include "IO/Image/FileList.h"
#include "IO/Image/Raster.h"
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
  fs::path path = io::Normalized(file);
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

/** False, with nothing dropped, if that would leave no item. */
bool
DropUnlessAll(std::vector<Item> & items, const std::function<bool(const Item &)> & isDropped)
{
  if (std::all_of(items.begin(), items.end(), isDropped))
  {
    return false;
  }
  items.erase(std::remove_if(items.begin(), items.end(), isDropped), items.end());
  return true;
}

std::map<std::string, std::string>
EndingsOf(const Command & command, const Arguments & arguments)
{
  std::map<std::string, std::string> endings{ { "OUT", '.' + arguments.Word("format") } };
  for (const Parameter & parameter : command.parameters)
  {
    if (parameter.kind == Parameter::Kind::OutputFile && arguments.Has(parameter.name) && parameter.name != "report")
    {
      endings[parameter.name] = '_' + fs::path(arguments.Word(parameter.name)).filename().string();
    }
  }
  return endings;
}
} // namespace

Naming::Naming(const Command & command, const Arguments & arguments)
  : m_Folder(arguments.Word("outdir"))
  , m_Endings(EndingsOf(command, arguments))
  , m_Report(arguments.Has("report") ? arguments.Word("report") : "")
  , m_Command(command.name)
  , m_JointTable(command.jointTable.empty() ? fs::path() : m_Folder / command.jointTable)
{
  for (const Parameter & parameter : command.parameters)
  {
    if (parameter.kind == Parameter::Kind::InputFile && arguments.Has(parameter.name))
    {
      m_SharedInputs.merge(io::ResolvedWithFiles(arguments.Texts(parameter.name), arguments.Has("raw")));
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
  const bool isInOutputFolder = IsOutputFolder(fs::absolute(path).parent_path());
  if (isInOutputFolder && !m_Recorded)
  {
    m_Recorded = Records::OutputsIn(m_Folder, m_Command);
  }
  return (isInOutputFolder && m_Recorded->count(fs::path(path).filename()) > 0) || io::MakerOf(path) == m_Command;
}

bool
Naming::IsSharedInput(const std::string & path) const
{
  return !m_SharedInputs.empty() && m_SharedInputs.count(io::Resolved(path)) > 0;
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
  if (!DropUnlessAll(items, isResult))
  {
    DropUnlessAll(items, [&](const Item & item) {
      return itksys::SystemTools::StringEndsWith(item.files.front(), m_Endings.at("OUT").c_str());
    });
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
  if (!m_JointTable.empty())
  {
    claim(m_JointTable, "choose another --outdir");
  }
  if (!m_Report.empty())
  {
    claim(m_Report, "choose another --report");
  }
}
} // namespace itk::optics::cli
