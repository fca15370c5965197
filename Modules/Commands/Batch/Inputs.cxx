// SPDX-License-Identifier: Apache-2.0
#include "Commands/Batch/Inputs.h"

#include "Commands/Batch/ListText.h"
#include "Commands/Terminal.h"
#include "Core/detail/ItkErrors.h"
#include "Core/detail/System.h"
#include "IO/Image/FileList.h"
#include "IO/Image/FilePattern.h"
#include "IO/Image/Raster.h"

#include <filesystem>
#include <iostream>
#include <set>

namespace itk::optics::cli
{
namespace
{
namespace fs = std::filesystem;
using Paths = std::vector<std::string>;

/** As in night/target/filter/burst. */
constexpr int MostFolderLevels = 3;

bool
IsFolder(const std::string & path)
{
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

/** Three planes are colours. Nothing if the file cannot be read. */
std::optional<bool>
IsSingleFrame(const std::string & file, const io::Raw & raw)
try
{
  const MutedStderr muted;
  const io::Raster  raster = NamingTheFile(file, [&] { return io::Open(file, raw); });
  return raster.size[2] * (raster.listsVolumes ? raster.channels : 1) <= 3;
}
catch (const Error &)
{
  return std::nullopt;
}

/** Whether files are frames rather than bursts. To open all would take long, and a dark frame or a picture may lie
 * among stacks, so the largest, the middle one and the smallest are asked, or others for those that cannot be read. */
bool
AreSingleFrames(const Paths & files, const io::Raw & raw)
{
  std::vector<std::pair<std::int64_t, std::string>> bySize;
  for (const std::string & file : files)
  {
    bySize.emplace_back(io::FileStamp::Of(io::SplitExtension(file).first).bytes, file);
  }
  std::sort(bySize.rbegin(), bySize.rend());
  constexpr std::size_t enough = 3;
  if (bySize.size() > enough)
  {
    std::swap(bySize[1], bySize[bySize.size() / 2]);
    std::swap(bySize[2], bySize.back());
  }
  std::size_t frames = 0;
  for (auto entry = bySize.begin(); entry != bySize.end() && frames < enough; ++entry)
  {
    const std::optional<bool> isFrame = IsSingleFrame(entry->second, raw);
    if (!isFrame.value_or(true))
    {
      return false;
    }
    frames += isFrame.has_value() ? 1 : 0;
  }
  return frames > 0;
}

class Collector
{
public:
  Collector(InputKind kind, std::size_t leastFiles, const Naming & naming, io::Raw raw)
    : m_Kind(kind)
    , m_LeastFiles(leastFiles)
    , m_Naming(&naming)
    , m_Raw(std::move(raw))
  {}

  /** One of several may be any file that a shell has matched, so as a list it must name a file that exists. */
  void
  AddWord(const std::string & word, bool isOneOfSeveral)
  {
    if (std::error_code ignored; word != "-" && !fs::exists(io::SplitExtension(word).first, ignored))
    {
      if (isOneOfSeveral && !io::IsPattern(word) && !io::IsNamedLikeList(word))
      {
        Add({ word });
      }
      else if (!AddPattern(word, false))
      {
        throw Error(io::IsPattern(word) ? "no file matches it" : "there is no such file");
      }
      return;
    }
    const bool        isFile = !IsFolder(word) && io::SplitExtension(word).second.empty();
    const auto        text = isFile ? TextOfList(word, m_Raw.has_value()) : std::nullopt;
    const std::size_t before = m_Named;
    if (!text || !AddList(*text, fs::path(word).parent_path(), isOneOfSeveral))
    {
      if (isOneOfSeveral)
      {
        AddMatch(word);
        return;
      }
      AddPath(word);
    }
    if (m_Named == before)
    {
      throw Error(text ? "it lists no files" : "it has no images");
    }
  }

  void
  SayWhatIsLeftOut() const
  {
    if (!m_Calibrations.empty())
    {
      std::cout << io::SayLeftOut({ m_Calibrations.begin(), m_Calibrations.end() }) << ", as named by an option\n";
    }
    Paths      beneath;
    const auto isLeftOut = [&](const std::string & folder) { return HoldsInputs(folder, MostFolderLevels - 1); };
    std::copy_if(m_BeneathImages.begin(), m_BeneathImages.end(), std::back_inserter(beneath), isLeftOut);
    if (!beneath.empty())
    {
      PrintDiagnostic(
        "warning",
        io::SayLeftOut(beneath) +
          ", since the folder above has images of its own; a pattern such as 'night/*/' takes folders alone");
    }
    if (!m_WithoutImages.empty())
    {
      PrintDiagnostic("warning", io::SayLeftOut(m_WithoutImages) + ", for having no images that can be read");
    }
  }

  std::vector<Item> items;

private:
  bool
  Add(const Paths & files)
  {
    std::string key;
    for (const std::string & file : files)
    {
      key += io::Normalized(io::HeaderOrSelf(file)) + '\0';
    }
    if (m_Seen.insert(key).second)
    {
      items.push_back({ files });
    }
    ++m_Named;
    return true;
  }

  void
  AddEach(const Paths & files)
  {
    std::for_each(files.begin(), files.end(), [&](const std::string & file) { Add({ file }); });
  }

  /** A file or a folder that was named. */
  void
  AddPath(const std::string & path)
  {
    IsFolder(path) ? AddFolder(path, MostFolderLevels) : AddEach({ path });
  }

  // NOLINTBEGIN(misc-no-recursion): `levels` ends it
  /** One that was come upon, by a pattern or in a folder. Frames may lie so many `levels` of folders within it. */
  void
  AddMatch(const std::string & path, int levels = MostFolderLevels)
  {
    if (PassOver(path))
    {
      ++m_Named;
    }
    else if (!IsFolder(path))
    {
      Add({ path });
    }
    else
    {
      const std::size_t before = m_Named + m_WithoutImages.size();
      if (os::MayList(path))
      {
        AddFolder(path, levels);
      }
      if (m_Named + m_WithoutImages.size() == before)
      {
        m_WithoutImages.push_back(path);
      }
    }
  }

  void
  AddFolder(const std::string & folder, int levels)
  {
    const Paths images = io::ImagesIn(folder, m_Kind == InputKind::File, m_Raw.has_value());
    const Paths inputs = InputsAmong(images);
    m_Opened.insert(io::Normalized(folder));
    m_Named += inputs.size() < images.size() || m_Naming->IsOutputFolder(folder) ? 1 : 0;
    AddImages(folder, inputs);

    const bool standsForItsFolders = inputs.empty() && m_Kind != InputKind::File;
    for (const std::string & inner : io::FoldersIn(folder))
    {
      if (standsForItsFolders && levels > 0)
      {
        AddMatch(inner, levels - 1);
      }
      else if (!images.empty())
      {
        m_BeneathImages.push_back(inner);
      }
    }
  }

  /** As far as it can be read, with so many `levels` of folders within it. */
  bool
  HoldsInputs(const std::string & folder, int levels) const
  try
  {
    if (m_Naming->IsSharedInput(folder) || m_Naming->IsOutputFolder(folder) ||
        m_Opened.count(io::Normalized(folder)) > 0)
    {
      return false;
    }
    const Paths images = io::ImagesIn(folder, m_Kind == InputKind::File, m_Raw.has_value());
    if (!std::all_of(
          images.begin(), images.end(), [&](const std::string & file) { return IsCalibrationOrResult(file); }))
    {
      return true;
    }
    const Paths inner = levels > 0 ? io::FoldersIn(folder) : Paths{};
    return std::any_of(inner.begin(), inner.end(), [&](const auto & path) { return HoldsInputs(path, levels - 1); });
  }
  catch (const std::exception &)
  {
    return false;
  }
  // NOLINTEND(misc-no-recursion)

  /** Calibration frames and results are no bursts or sets, but would pass for their frames. */
  bool
  IsCalibrationOrResult(const std::string & path) const
  {
    return m_Kind != InputKind::File && (m_Naming->IsSharedInput(path) || m_Naming->IsOwnResult(path));
  }

  /** As IsCalibrationOrResult, and notes a calibration file, since a user may have meant it as an input too. */
  bool
  PassOver(const std::string & path)
  {
    const bool isPassedOver = IsCalibrationOrResult(path);
    if (isPassedOver && m_Naming->IsSharedInput(path))
    {
      m_Calibrations.insert(path);
    }
    return isPassedOver;
  }

  Paths
  InputsAmong(Paths files)
  {
    const auto passOver = [&](const std::string & file) { return PassOver(file); };
    files.erase(std::remove_if(files.begin(), files.end(), passOver), files.end());
    return files;
  }

  void
  AddImages(const std::string & folder, const Paths & images)
  {
    if (m_Kind == InputKind::Burst && AreSingleFrames(images, m_Raw))
    {
      Add({ folder });
    }
    else if (m_Kind == InputKind::Set && !images.empty() && (m_LeastFiles > 1 || AreSingleFrames(images, m_Raw)))
    {
      Add(images);
    }
    else
    {
      AddEach(images);
    }
  }

  /** False if nothing matches. On a line of a list, all that match are one set. */
  bool
  AddPattern(const std::string & pattern, bool isOnLine)
  {
    if (const auto sets = m_Kind == InputKind::Set ? io::MatchSets(pattern) : std::vector<Paths>{}; !sets.empty())
    {
      for (const Paths & set : sets)
      {
        if (std::all_of(set.begin(), set.end(), [&](const std::string & file) { return IsCalibrationOrResult(file); }))
        {
          AddMatch(set.front());
        }
        else
        {
          Add(set);
        }
      }
      return true;
    }
    const Paths matches = io::Match(pattern);
    const Paths frames = isOnLine && m_Kind != InputKind::File ? InputsAmong(matches) : Paths{};
    if (!frames.empty() && std::none_of(frames.begin(), frames.end(), IsFolder) &&
        (m_Kind == InputKind::Set || AreSingleFrames(frames, m_Raw)))
    {
      return Add(frames);
    }
    std::for_each(matches.begin(), matches.end(), [&](const std::string & match) { AddMatch(match); });
    return !matches.empty();
  }

  /** False if the line names nothing that exists. */
  bool
  AddLine(const std::string & line, const fs::path & folder)
  {
    for (const std::string & entry : { line, BareLine(line) })
    {
      if (const std::string path = io::LocateEntry(entry, folder); !path.empty())
      {
        const std::size_t before = m_Named;
        AddPath(path);
        return m_Named > before || Add({ path }); // an empty folder fails by itself
      }
      if (io::IsPattern(entry) && (AddPattern(io::PatternIn(folder, entry), true) || AddPattern(entry, true)))
      {
        return true;
      }
    }
    Paths names = NamesOnLine(line);
    bool  anyExists = false;
    for (std::string & name : names)
    {
      const std::string path = io::LocateEntry(name, folder);
      anyExists = anyExists || !path.empty();
      name = path.empty() ? (folder / name).string() : path;
    }
    return anyExists && (m_Kind != InputKind::File || names.size() == 1) && Add(names);
  }

  /** With `mustNameAFile`, adds nothing and returns false unless some line does. */
  bool
  AddList(const std::string & text, const fs::path & folder, bool mustNameAFile)
  {
    const Collector before = mustNameAFile ? *this : Collector(m_Kind, m_LeastFiles, *m_Naming, m_Raw);
    bool            anyExists = false;
    for (const auto & [number, line] : io::EntriesOf(text))
    {
      if (BareLine(line).empty())
      {
        continue;
      }
      const bool exists = AddLine(line, folder);
      anyExists = anyExists || exists;
      if (!exists)
      {
        Add({ folder / BareLine(line) });
      }
    }
    if (mustNameAFile && !anyExists)
    {
      *this = before;
    }
    return anyExists || !mustNameAFile;
  }

  InputKind             m_Kind;
  std::size_t           m_LeastFiles;
  const Naming *        m_Naming;
  io::Raw               m_Raw;
  std::set<std::string> m_Seen;
  std::set<std::string> m_Calibrations;  ///< that were passed over
  std::size_t           m_Named{};       ///< with repeats
  std::set<std::string> m_Opened;        ///< folders
  Paths                 m_BeneathImages; ///< folders within one whose own images were taken
  Paths                 m_WithoutImages; ///< folders that were come upon, and gave nothing
};
} // namespace

std::vector<Item>
CollectInputs(const std::vector<std::string> & words,
              InputKind                        kind,
              std::size_t                      leastFiles,
              const Naming &                   naming,
              const io::Raw &                  raw)
{
  Collector collector(kind, leastFiles, naming, raw);
  for (const std::string & word : words)
  {
    NamingTheFile(word, [&] { collector.AddWord(word, words.size() > 1); });
  }
  collector.SayWhatIsLeftOut();
  if (collector.items.empty())
  {
    throw Error("--batch names no images, calibration frames and earlier results aside");
  }
  return std::move(collector.items);
}
} // namespace itk::optics::cli
