// SPDX-License-Identifier: Apache-2.0
#include "IO/Image/FileList.h"

#include "Core/detail/ItkErrors.h"
#include "IO/Formats/Decoders.h"
#include "IO/Formats/Scanner/Scanner.h"
#include "IO/Image/FilePattern.h"
#include "IO/Image/Raster.h"
#include "IO/Support/TextFile.h"
#include "itksys/SystemTools.hxx"

#include <algorithm>
#include <filesystem>
#include <map>

namespace itk::optics::io
{
namespace
{
namespace fs = std::filesystem;

bool
EndsInOneOf(const fs::path & path, const std::set<std::string> & endings)
{
  return endings.count(itksys::SystemTools::LowerCase(path.extension())) > 0;
}

/** In lower case and with each number padded, so that 9 comes before 10, and run.tif before run-1.tif. */
std::string
SortKey(const std::string & given)
{
  std::string name = itksys::SystemTools::LowerCase(given);
  std::replace(name.begin(), name.end(), '.', '\1');
  std::string key;
  for (std::size_t at = 0; at < name.size();)
  {
    const std::size_t digits = std::min(name.find_first_not_of("0123456789", at), name.size()) - at;
    key.append(digits > 0 && digits < 20 ? 20 - digits : 0, '0').append(name, at, std::max<std::size_t>(digits, 1));
    at += std::max<std::size_t>(digits, 1);
  }
  return key;
}

/** Those that are wanted and not hidden, sorted. */
template <typename TWanted>
std::vector<std::string>
EntriesIn(const std::string & folder, const TWanted & isWanted)
{
  std::vector<std::string> paths;
  for (const fs::directory_entry & entry : fs::directory_iterator(folder))
  {
    if (entry.path().filename().string()[0] != '.' && isWanted(entry))
    {
      paths.push_back(entry.path());
    }
  }
  SortNames(paths);
  return paths;
}

/** A folder's frames have the first of these kinds of ending that it has at all. So a dark.npy beside TIFF files, or a
 * preview beside raw ones, is not among them. */
const std::set<std::string> &
EndingsOfKind(std::size_t kind)
{
  static const std::array<std::set<std::string>, 3> endings{
    { { ".bin", ".dat", ".img", ".raw" },
      { ".bmp",
        ".fit",
        ".fits",
        ".fts",
        ".fz",
        ".gz",
        ".jpeg",
        ".jpg",
        ".mha",
        ".mhd",
        ".nhdr",
        ".nii",
        ".nrrd",
        ".png",
        ".ser",
        ".tif",
        ".tiff" },
      { ".btf", ".lsm", ".npy", ".pbm", ".pgm", ".pnm", ".ppm", ".stk", ".tf2", ".tf8" } }
  };
  return endings.at(kind);
}

/** How much of a camera's values a format is likely to keep. */
int
FidelityOf(const fs::path & path)
{
  if (EndsInOneOf(path, { ".jpeg", ".jpg" }))
  {
    return 0;
  }
  return EndsInOneOf(path, { ".bmp", ".png" }) ? 1 : 2;
}

/** Removes a.jpg if there is an a.tif. */
void
DropPreviews(std::vector<std::string> & frames)
{
  std::map<fs::path, int> best;
  for (const fs::path path : frames)
  {
    best[path.stem()] = std::max(best[path.stem()], FidelityOf(path));
  }
  const auto isPreview = [&](const fs::path & path) { return FidelityOf(path) < best[path.stem()]; };
  frames.erase(std::remove_if(frames.begin(), frames.end(), isPreview), frames.end());
}

std::vector<std::string>
FramesIn(const std::string & folder, bool takesRaw, std::vector<std::string> & warnings)
{
  // Beside fewer slices, images are the frames; beside more, they are previews or results.
  const auto named = EntriesIn(folder, [](const fs::path & path) { return IsNamedLikeImage(path); });
  auto       slices = EntriesIn(folder, [](const fs::path & path) { return !IsNamedLikeImage(path) && IsDicom(path); });
  if (slices.size() > named.size() && !takesRaw)
  {
    warnings.insert(warnings.end(), named.empty() ? 0 : 1, "the images beside a folder's DICOM files are left out");
    return slices;
  }
  warnings.insert(warnings.end(), slices.empty() ? 0 : 1, "the DICOM files beside a folder's frames are left out");
  for (std::size_t kind = takesRaw ? 0 : 1; kind < 3; ++kind)
  {
    auto frames = EntriesIn(folder, [&](const fs::path & path) { return EndsInOneOf(path, EndingsOfKind(kind)); });
    if (frames.empty())
    {
      continue;
    }
    DropPreviews(frames);
    const auto isAlike = [&](const std::string & path) { return FidelityOf(path) == FidelityOf(frames[0]); };
    if (const auto odd = std::find_if_not(frames.begin(), frames.end(), isAlike); odd != frames.end())
    {
      warnings.push_back(Text("both ", frames[0], " and ", *odd, " are taken for frames, though their formats differ"));
    }
    const std::set<std::string> taken(frames.begin(), frames.end());
    const auto                  others =
      EntriesIn(folder, [&](const fs::path & path) { return IsNamedLikeImage(path) && taken.count(path) == 0; });
    if (!others.empty())
    {
      warnings.push_back(SayLeftOut(others) + ", for being of another format than the folder's frames");
    }
    return frames;
  }
  return EntriesIn(folder, [&](const fs::directory_entry & entry) {
    const bool hasNoEnding = entry.path().extension().string().find_first_not_of(".0123456789") == std::string::npos;
    return takesRaw ? entry.is_regular_file() && hasNoEnding : IsImageFile(entry.path());
  });
}

/** Removes the results that lie among recorded frames. Simulations and conversions count as recorded, but for a
 * converted stack among the frames of a camera. */
void
DropResults(std::vector<std::string> & frames, std::vector<std::string> & warnings)
{
  std::vector<std::string> makers(frames.size());
  std::transform(frames.begin(), frames.end(), makers.begin(), MakerOf);
  const bool               hasOriginals = std::count(makers.begin(), makers.end(), "") > 0;
  std::vector<std::string> recorded;
  std::vector<std::string> results;
  for (std::size_t i = 0; i < frames.size(); ++i)
  {
    const bool isConverted = makers[i] == "convert" && (!hasOriginals || Open(frames[i]).size[2] == 1);
    (makers[i].empty() || makers[i] == "simulate" || isConverted ? recorded : results).push_back(frames[i]);
  }
  if (!recorded.empty() && !results.empty())
  {
    warnings.push_back(SayLeftOut(results) + " of the frames, for being a result");
    frames = recorded;
  }
}

std::vector<std::string>
FilesListedIn(const fs::path & list)
{
  std::vector<std::string> paths;
  for (const auto & [number, entry] : EntriesOf(ReadText(list)))
  {
    paths.push_back(LocateEntry(entry, list.parent_path()));
    if (paths.back().empty())
    {
      throw Error(Text("line ", number, " names no file: ", entry.substr(0, 200)));
    }
  }
  return paths;
}
} // namespace

void
SortNames(std::vector<std::string> & names)
{
  std::vector<std::pair<std::string, std::string>> keyed;
  keyed.reserve(names.size());
  for (const std::string & name : names)
  {
    keyed.emplace_back(SortKey(name), name);
  }
  std::sort(keyed.begin(), keyed.end());
  std::transform(keyed.begin(), keyed.end(), names.begin(), [](auto & pair) { return std::move(pair.second); });
}

bool
UndoShellOrder(std::vector<std::string> & names)
{
  // Some locales pass over punctuation.
  const auto bare = [](std::string name) {
    name.erase(std::remove_if(name.begin(), name.end(), [](unsigned char letter) { return std::ispunct(letter); }),
               name.end());
    return name;
  };
  const auto isBefore = [&](const std::string & a, const std::string & b) { return bare(a) < bare(b); };
  const auto isOfSeries = [&](const std::string & name) { return DifferInDigitsAlone(bare(name), bare(names[0])); };
  if (names.size() < 3 || !std::all_of(names.begin(), names.end(), isOfSeries) ||
      !(std::is_sorted(names.begin(), names.end()) || std::is_sorted(names.begin(), names.end(), isBefore)))
  {
    return false;
  }
  const std::vector<std::string> given = names;
  SortNames(names);
  return names != given;
}

bool
IsNamedLikeImage(const std::string & path, bool scenes)
{
  return EndsInOneOf(path, EndingsOfKind(1)) || EndsInOneOf(path, EndingsOfKind(2)) ||
         (scenes && EndsInOneOf(path, { ".hdr", ".mat" }));
}

std::vector<std::string>
ImagesIn(const std::string & folder, bool scenes, bool takesRaw)
{
  std::vector<std::string> ignored;
  const auto images = EntriesIn(folder, [&](const fs::path & path) { return IsNamedLikeImage(path, scenes); });
  return takesRaw || images.empty() ? FramesIn(folder, takesRaw, ignored) : images;
}

std::vector<std::string>
FoldersIn(const std::string & folder)
{
  return EntriesIn(folder, [](const fs::directory_entry & entry) {
    std::error_code ignored;
    return entry.is_directory(ignored);
  });
}

bool
IsNamedLikeList(const std::string & path)
{
  return EndsInOneOf(path, { ".txt", ".lst", ".list" });
}

std::vector<std::pair<int, std::string>>
EntriesOf(const std::string & text)
{
  std::istringstream                       lines(text);
  std::vector<std::pair<int, std::string>> entries;
  int                                      number = 1;
  for (std::string line; std::getline(lines, line); ++number)
  {
    line = Trimmed(line);
    if (!line.empty() && line[0] != '#')
    {
      entries.emplace_back(number, line);
    }
  }
  return entries;
}

std::string
LocateEntry(std::string entry, const std::string & folder)
{
  if (entry.size() > 2 && entry.front() == entry.back() && (entry[0] == '"' || entry[0] == '\''))
  {
    entry = entry.substr(1, entry.size() - 2);
  }
  std::error_code ignored;
  for (int attempt = 0; attempt < 2; ++attempt)
  {
    for (const fs::path & path : { fs::path(folder) / entry, fs::path(entry) })
    {
      if (fs::exists(SplitExtension(path).first, ignored))
      {
        return path;
      }
    }
    std::replace(entry.begin(), entry.end(), '\\', '/');
  }
  return {};
}

std::string
HeaderOrSelf(const std::string & path)
{
  const bool        isData = EndsInOneOf(path, { ".img" }) || EndsInOneOf(fs::path(path).stem(), { ".img" });
  const std::string header = isData && fs::is_regular_file(path) ? FindNiftiHeader(path) : "";
  return header.empty() ? path : header;
}

std::vector<std::string>
ExpandFileLists(const std::vector<std::string> & paths, bool takesRaw, std::vector<std::string> * warnings)
{
  std::vector<std::string> ignored;
  std::vector<std::string> files;
  for (const std::string & path : paths)
  {
    try
    {
      std::vector<std::string> found{ path };
      if (std::error_code error; fs::is_directory(path, error))
      {
        found = FramesIn(path, takesRaw, warnings ? *warnings : ignored);
        DropResults(found, warnings ? *warnings : ignored);
      }
      else if (const auto [folder, part] = SplitExtension(path); !part.empty() && fs::is_directory(folder, error))
      {
        found = FramesIn(folder, false, ignored);
        std::for_each(found.begin(), found.end(), [&, &part = part](std::string & file) { file += '[' + part + ']'; });
      }
      else if (IsPattern(path) && !fs::exists(SplitExtension(path).first, error) && !Match(path).empty())
      {
        found = Match(path);
        DropResults(found, warnings ? *warnings : ignored);
      }
      else if (IsNamedLikeList(path))
      {
        found = FilesListedIn(path);
      }
      if (found.empty())
      {
        throw Error("it has no images");
      }
      files.insert(files.end(), found.begin(), found.end());
    }
    catch (const std::exception & error)
    {
      throw ReadError(path, error.what());
    }
  }
  const auto isSecondHalf = [named = std::set(files.begin(), files.end())](const std::string & file) {
    const std::string header = HeaderOrSelf(file);
    return header != file && named.count(header) > 0;
  };
  files.erase(std::remove_if(files.begin(), files.end(), isSecondHalf), files.end());
  return files;
}

std::string
Normalized(const std::string & path)
{
  return (fs::absolute(path) / "").lexically_normal().parent_path();
}

std::string
Resolved(const std::string & path)
{
  std::error_code error;
  const fs::path  resolved = fs::weakly_canonical(fs::absolute(path, error), error);
  return error ? path : resolved.string();
}

std::set<std::string>
ResolvedWithFiles(const std::vector<std::string> & paths, bool takesRaw)
{
  std::set<std::string> resolved;
  for (const std::string & path : paths)
  {
    resolved.insert({ Resolved(path), Resolved(SplitExtension(path).first) });
    try
    {
      const std::vector<std::string> files = ExpandFileLists({ path }, takesRaw);
      std::transform(files.begin(), files.end(), std::inserter(resolved, resolved.end()), Resolved);
    }
    catch (const ReadError &)
    {
      continue;
    }
  }
  return resolved;
}

std::string
SayLeftOut(const std::vector<std::string> & paths)
{
  return Text(paths.front(), paths.size() > 1 ? Text(" and ", paths.size() - 1, " more are") : " is", " left out");
}

bool
DifferInDigitsAlone(std::string a, std::string b)
{
  for (std::string * name : { &a, &b })
  {
    name->erase(std::remove_if(name->begin(), name->end(), [](unsigned char letter) { return std::isdigit(letter); }),
                name->end());
  }
  return a == b;
}
} // namespace itk::optics::io
