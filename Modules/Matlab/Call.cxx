// SPDX-License-Identifier: Apache-2.0
#include "Matlab/Call.h"

#include "itkHologramWorkflow.h"
#include "itksys/SystemTools.hxx"

#include <iomanip>
#include <regex>

namespace itk::optics::matlab
{
namespace
{
using cli::Given;
using cli::Kind;
using cli::Parameter;
using Words = std::vector<std::string>;

constexpr std::size_t Cameras = 4;

/** A name, whatever its case and its dashes. */
std::string
KeyOf(std::string name)
{
  name.erase(std::remove(name.begin(), name.end(), '-'), name.end());
  return itksys::SystemTools::LowerCase(name);
}

/** Its numbers in MATLAB's units: millimetres, radians and bytes. */
std::string
ValueOf(const Parameter & parameter, const std::vector<double> & numbers)
{
  const std::map<Kind, std::string> units{ { Kind::Length, "mm" },
                                           { Kind::Angle, "rad" },
                                           { Kind::Degrees, "rad" },
                                           { Kind::Bytes, "B" },
                                           { Kind::Duration, "s" } };
  std::string                       text;
  for (const double number : numbers)
  {
    const bool hasUnit = std::isfinite(number) && units.count(parameter.kind) > 0;
    text += Text(std::setprecision(17), text.empty() ? "" : ",", number, hasUnit ? units.at(parameter.kind) : "");
  }
  return text;
}

/** The names under which an array is provided. One with a page for each camera is four series. */
Words
Provide(const Parameter & parameter, const std::string & name, const mxArray * array, cli::InputFiles & files)
{
  const bool hasCameras = mxGetNumberOfDimensions(array) > 2 && mxGetDimensions(array)[2] == Cameras;
  if (parameter.leastCount == Cameras && !hasCameras)
  {
    throw UsageError(name + " needs four pages, one for each camera");
  }
  const bool splits = parameter.mostCount == Cameras && hasCameras;
  Words      keys;
  for (std::size_t page = 0; page < (splits ? Cameras : 1); ++page)
  {
    keys.push_back(Text("page ", page, " of the array ", name));
    files.Provide(keys.back(), ToSeries(array, name, splits ? std::optional(page) : std::nullopt));
  }
  return keys;
}

Words
WordsOf(const Parameter & parameter, const std::string & name, const mxArray * value, cli::InputFiles & files)
{
  if (parameter.kind == Kind::Switch)
  {
    const bool namesOpposite = parameter.isNegated && KeyOf(name) != KeyOf(parameter.name);
    return (ToNumbers(value, name).front() != 0) != namesOpposite ? Words{ parameter.Label() } : Words{};
  }
  Words words;
  if (IsText(value))
  {
    words = { ToText(value, name) };
  }
  else
  {
    words = parameter.kind == Kind::InputFile ? Provide(parameter, name, value, files)
                                              : Words{ ValueOf(parameter, ToNumbers(value, name)) };
  }
  if (!parameter.IsPositional())
  {
    words.front() = parameter.Label() + '=' + words.front();
  }
  return words;
}

Words
WordsOfMatrices(const mxArray * value)
{
  const std::vector<double> all = ToNumbers(value, "Matrices");
  if (all.size() != 6 * Cameras || mxGetM(value) != 2)
  {
    throw UsageError("Matrices must be 2 x 3 x 4");
  }
  Words words;
  for (std::size_t camera = 0; camera < Cameras; ++camera)
  {
    const double * m = &all[6 * camera];
    words.push_back(
      Text("--matrix", camera, '=', ValueOf({ "matrix", Kind::Number, "" }, { m[0], m[2], m[4], m[1], m[3], m[5] })));
  }
  return words;
}
} // namespace

Job
JobOf(const std::string & command)
{
  const std::map<std::string, Job> jobs{
    { "hologram", { cli::HologramTable(), { { "frames", "IN" } } } },
    { "unwrap", { cli::UnwrapTable(), { { "wrapped", "IN" } } } },
    { "quadrature", { cli::QuadratureTable(), { { "mixed", "mixed" } } } },
    { "camera", { cli::CameraTable(), { { "scene", "SCENE" }, { "wavelengths", "wavelengths" } } } },
    { "speckle", { cli::SpeckleTable(), { { "burst", "BURST" } } } },
  };
  if (jobs.count(command) == 0)
  {
    throw UsageError("the first argument is 'hologram', 'unwrap', 'quadrature', 'camera' or 'speckle'");
  }
  Job             job = jobs.at(command);
  cli::Parameters kept = cli::Parameters{ cli::BackendParameter() } + cli::ReadingParameters(true);
  for (Parameter & parameter : job.table.parameters)
  {
    parameter.kind = parameter.name == "residues" ? Kind::Switch : parameter.kind;
    parameter.setting = parameter.name == "keep-padding" ? "Crop" : parameter.setting;
    if (parameter.name == "stack")
    {
      parameter.Sets(ITK_OPTICS_SETTING(HologramWorkflow, StackDistances)); // any vector, not just a range
    }
    if (parameter.kind != Kind::OutputFile)
    {
      kept.push_back(parameter);
    }
  }
  job.table.parameters = kept;
  return job;
}

std::string
InMatlabWords(const std::string & message, const Job & job)
{
  const std::regex option("--([a-z][a-z0-9-]*)");
  std::string      rest = cli::InWordsOfOptions(message, job.table.parameters);
  std::string      done;
  for (std::smatch found; std::regex_search(rest, found, option); rest = found.suffix())
  {
    done += found.prefix().str() + '\'';
    for (const std::string & part : itksys::SystemTools::SplitString(found[1], '-'))
    {
      done += itksys::SystemTools::Capitalized(part);
    }
    done += '\'';
  }
  return done + rest;
}

cli::Arguments
ParseCall(const Job & job, const std::vector<const mxArray *> & arguments, cli::InputFiles & files)
{
  const cli::Parameters & parameters = job.table.parameters;
  Words                   words;
  const auto              add = [&](const std::string & name, const std::string & key, const mxArray * value) {
    const auto parameter = std::find_if(parameters.begin(), parameters.end(), [&](const Parameter & candidate) {
      return KeyOf(candidate.name) == key || (!candidate.setting.empty() && KeyOf(candidate.setting) == key);
    });
    const bool areMatrices = key == "matrices" && job.table.name == "quadrature";
    if (parameter == parameters.end() && !areMatrices)
    {
      throw UsageError("'" + name + "' is unknown; see help itkoptics");
    }
    const Words more = areMatrices ? WordsOfMatrices(value) : WordsOf(*parameter, name, value, files);
    words.insert(words.end(), more.begin(), more.end());
  };
  for (std::size_t i = 0; i < job.positionals.size(); ++i)
  {
    const auto & [name, key] = job.positionals[i];
    if (i >= arguments.size() || mxIsEmpty(arguments[i]))
    {
      throw UsageError(name + " is missing");
    }
    add(name, KeyOf(key), arguments[i]);
  }
  for (std::size_t i = job.positionals.size(); i < arguments.size(); i += 2)
  {
    const std::string name = ToText(arguments[i], Text("argument ", i + 2, ", a name,"));
    if (i + 1 == arguments.size())
    {
      throw UsageError(name + " has no value");
    }
    if (!mxIsEmpty(arguments[i + 1]))
    {
      add(name, KeyOf(name), arguments[i + 1]);
    }
  }
  const auto isOutput = [](const std::string & word) { return word.rfind("--output=", 0) == 0; };
  if (job.table.name == "quadrature" && std::none_of(words.begin(), words.end(), isOutput))
  {
    words.emplace_back("--output=field");
  }
  return { parameters, words };
}
} // namespace itk::optics::matlab
