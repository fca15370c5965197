// SPDX-License-Identifier: Apache-2.0
#include "Commands/Overwriting.h"

#include "Commands/Terminal.h"
#include "IO/Image/FileList.h"
#include "IO/Image/Raster.h"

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

bool
IsStack(const std::string & path)
try
{
  const MutedStderr muted;
  return NamingTheFile(path, [&] { return io::Open(path).size[2] > 1; });
}
catch (const Error &)
{
  return false;
}

/** `hologram f?.tif` without an output would write over the last frame. */
void
RequireNotAnInput(const Table & table, const Arguments & arguments)
{
  const std::string & out = arguments.Word("OUT");
  const auto &        inputs = arguments.Texts(table.input);
  const bool          isEarlierResult = io::MakerOf(out) == table.name && io::MakerOf(inputs.back()) != table.name;
  if (std::error_code ignored; !std::filesystem::is_regular_file(out, ignored) || isEarlierResult)
  {
    return;
  }
  // The frames of a burst or a set are numbered. Those of a series may have any names.
  const bool isNumbered = io::DifferInDigitsAlone(out, inputs.back());
  if (table.name == "speckle" ? isNumbered || IsStack(out)
                              : inputs.size() > 1 && (isNumbered || !IsPhaseShifted(arguments)))
  {
    throw UsageError("OUT would be " + out + ", which looks like one of the frames" +
                     (table.name == "speckle" ? " or bursts" : "") +
                     "; name the output after them and before the options, or delete that file");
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
  if (table.input == "IN" || table.input == "BURST")
  {
    RequireNotAnInput(table, arguments);
  }
}
} // namespace itk::optics::cli
