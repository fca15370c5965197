// SPDX-License-Identifier: Apache-2.0
#include "Commands/Batch/Results.h"

#include "Commands/Batch/Record.h"
#include "itksys/SystemTools.hxx"

namespace itk::optics::cli
{
Results::Results(std::string command, std::map<std::string, std::string> endings)
  : m_Command(std::move(command))
  , m_Endings(std::move(endings))
{}

bool
Results::IsOwn(const std::string & path) const
{
  const Origin * origin = OriginOf(path);
  return origin && (origin->lineage.empty() || origin->lineage.back() == m_Command);
}

bool
Results::StemsFromOwn(const std::string & path) const
{
  const Origin * origin = OriginOf(path);
  return origin &&
         (origin->lineage.empty() || std::count(origin->lineage.begin(), origin->lineage.end(), m_Command) > 0);
}

std::string
Results::SourceOf(const std::string & path) const
{
  const Origin * origin = OriginOf(path);
  return origin ? origin->source : "";
}

auto
Results::OriginsIn(const std::filesystem::path & folder) -> Origins
{
  Origins         origins;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder / Record::Folder, error), end; entry != end;
       entry.increment(error))
  {
    if (entry->path().extension() != ".json")
    {
      continue;
    }
    const Record record = Record(folder, entry->path().stem()).Moved();
    const Origin origin{ record.Lineage(), Record::SourceOf(record.GetRecipe()) };
    if (origin.lineage.empty())
    {
      origins.try_emplace(entry->path().stem());
      continue;
    }
    for (const std::string & name : record.Results())
    {
      origins[name] = origin;
    }
  }
  return origins;
}

auto
Results::OriginOf(const std::string & path) const -> const Origin *
{
  const std::filesystem::path file = std::filesystem::absolute(path);
  const auto [known, isNew] = m_Folders.try_emplace(file.parent_path());
  Origins & origins = known->second;
  if (isNew)
  {
    origins = OriginsIn(known->first);
  }
  const std::string name = file.filename();
  if (const auto found = origins.find(name); found != origins.end())
  {
    return &found->second;
  }
  // A torn record does not name the further outputs.
  for (const auto & [parameter, ending] : m_Endings)
  {
    if (itksys::SystemTools::StringEndsWith(name, ending.c_str()))
    {
      const auto found = origins.find(name.substr(0, name.size() - ending.size()) + m_Endings.at("OUT"));
      if (found != origins.end() && found->second.lineage.empty())
      {
        return &found->second;
      }
    }
  }
  return nullptr;
}
} // namespace itk::optics::cli
