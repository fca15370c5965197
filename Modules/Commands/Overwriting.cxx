// SPDX-License-Identifier: Apache-2.0
#include "Commands/Overwriting.h"

#include "Commands/Commands.h"
#include "IO/Image/FileList.h"
#include "IO/Image/Raster.h"
#include "IO/Live/GrowingSeries.h"

#include <filesystem>

namespace itk::optics::cli
{
namespace
{
void
RequireOwnFile(const Parameter & output, const Parameters & parameters, const Arguments & arguments)
{
  const std::string & name = arguments.Word(output.name);
  const std::string   resolved = io::Resolved(name);
  for (const Parameter & other : parameters)
  {
    if (&other == &output || !arguments.Has(other.name) ||
        (other.kind != Kind::InputFile && other.kind != Kind::OutputFile))
    {
      continue;
    }
    for (const std::string & path : arguments.Texts(other.name))
    {
      if (io::Resolved(io::SplitExtension(path).first) == resolved)
      {
        throw UsageError(Text(output.Label(), " would overwrite ", other.Label(), ": both are ", path));
      }
    }
    if (std::error_code ignored;
        other.kind == Kind::InputFile && other.isImage && std::filesystem::exists(name, ignored) &&
        io::ResolvedWithFiles(arguments.Texts(other.name), arguments.Has("raw")).count(resolved) > 0)
    {
      throw UsageError(Text(output.Label(), " would overwrite ", name, ", which is among the frames"));
    }
  }
}

/** `unwrap f?.tif` without an output would write over the last frame, though that is another command's result. */
void
RequireNotAnInput(const Table & table, const Arguments & arguments)
{
  const std::filesystem::path out = arguments.Word("OUT");
  const auto &                inputs = arguments.Texts(table.input);
  const std::filesystem::path last = inputs.back();
  const auto                  hasDigits = [](const std::filesystem::path & path) {
    return path.stem().string().find_first_of("0123456789") != std::string::npos;
  };
  const std::string outName = io::Normalized(out);
  const std::string lastName = io::Normalized(last);
  std::error_code   ignored;
  const auto        size = std::filesystem::file_size(last, ignored);
  const bool        isAsLarge =
    inputs.size() > 1 && std::filesystem::file_size(out, ignored) < size + size / 10; // so it is no stack of them
  const bool isAlike = (out.extension() == last.extension() && out.parent_path() == last.parent_path() &&
                        (isAsLarge || (outName.size() == lastName.size() && io::MakerOf(out) == "convert"))) ||
                       (hasDigits(out) && hasDigits(last) && io::DifferInDigitsAlone(outName, lastName));
  if (const std::string maker = io::MakerOf(out); isAlike && !maker.empty() && maker == io::MakerOf(last))
  {
    throw UsageError("OUT would be " + out.string() +
                     ", which looks like one of the frames or bursts; name the output after them, or give --overwrite");
  }
}
} // namespace

void
RequireOutputsApart(const Table & table, const Arguments & arguments)
{
  for (const Parameter & parameter : table.parameters)
  {
    if (parameter.kind == Kind::OutputFile && arguments.Has(parameter.name))
    {
      RequireOwnFile(parameter, table.parameters, arguments);
    }
  }
  if (!arguments.Has("overwrite") && arguments.Has("OUT") && !table.input.empty() && table.input != "mixed")
  {
    RequireNotAnInput(table, arguments);
  }
}

void
RequireReplaceable(const std::string & path, const std::string & command, const Arguments & arguments)
{
  std::error_code ignored;
  if (arguments.Has("overwrite") || !std::filesystem::is_regular_file(path, ignored) ||
      std::filesystem::file_size(path, ignored) == 0)
  {
    return;
  }
  if (const std::string maker = io::MakerOf(path);
      (maker.empty() && !IsOwnTable(path)) ||
      (maker == "convert" && command != maker && io::IsNamedLikeImage(path, true)))
  {
    const bool isRecording =
      io::GrowingSeries::IsTable(io::GrowingSeries::TimesOf(path)) || io::GrowingSeries::IsTable(path);
    const char * unmarked = isRecording ? "of a camera's recording" : "not a result of itk-optics";
    throw Error(Text(path,
                     " exists, and is ",
                     maker.empty() ? unmarked : "a converted recording",
                     "; name another output, or give --overwrite"));
  }
}

void
RequireUnread(const std::string & path, const io::ReadLog::Files & read)
{
  const auto isIt = [&](const auto & file) {
    std::error_code ignored;
    return std::filesystem::equivalent(path, file.first, ignored);
  };
  if (std::error_code ignored; std::filesystem::exists(path, ignored) && std::any_of(read.begin(), read.end(), isIt) &&
                               io::MakerOf(path).empty()) // last, since it reads the file too
  {
    throw UsageError("cannot write " + path + ": it is part of an input");
  }
}
} // namespace itk::optics::cli
