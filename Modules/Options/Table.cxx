// SPDX-License-Identifier: Apache-2.0
#include "Options/Table.h"

#include "IO/Image/FileList.h"
#include "itksys/SystemTools.hxx"

namespace itk::optics::cli
{
std::vector<double>
Given::Numbers() const
{
  std::vector<double> numbers = arguments.Numbers(parameter.name);
  for (double & number : numbers)
  {
    number = parameter.kind == Kind::Degrees ? number * Pi / 180 : number;
    number *= parameter.kind == Kind::Angle ? OpticsUnits::arcsec : 1;
  }
  return numbers;
}

const DataObject *
Given::SeriesBesides(const std::vector<std::string> & options) const
{
  const bool               takesRaw = arguments.Has("raw");
  std::vector<std::string> paths = Texts();
  for (const std::string & other : options)
  {
    if (!arguments.Has(other) || files.Provided(paths.front()))
    {
      continue;
    }
    const auto               theirs = io::ResolvedWithFiles(arguments.Texts(other), takesRaw);
    std::vector<std::string> warnings;
    std::vector<std::string> own;
    std::vector<std::string> shared;
    for (const std::string & file : io::ExpandFileLists(paths, takesRaw, &warnings))
    {
      (theirs.count(io::Resolved(file)) > 0 ? shared : own).push_back(file);
    }
    if (!own.empty() && !shared.empty())
    {
      warnings.push_back(Text(io::SayLeftOut(shared), " of the frames, for being in --", other));
      std::for_each(
        warnings.begin(), warnings.end(), [&](const std::string & warning) { files.findings.Warn(warning); });
      paths = own;
    }
  }
  return files.Open(parameter.name, paths);
}

ImageRegion<2>
Given::Rectangle() const
{
  const std::vector<double> box = Numbers();
  if (*std::min_element(box.begin(), box.end()) < 0)
  {
    throw UsageError(
      Text(parameter.Label(), ' ', Texts()[0], " lies outside the image: its corner and size cannot be negative"));
  }
  if (box[2] == 0 || box[3] == 0)
  {
    throw UsageError(parameter.Label() + " has no area");
  }
  return { MakeIndex(std::lround(box[0]), std::lround(box[1])), MakeSize(std::lround(box[2]), std::lround(box[3])) };
}

Parameter
BackendParameter()
{
  return Parameter("backend", Kind::Choice, "Where to compute. Default: ITKOPTICS_BACKEND, or else auto.")
    .OneOf({ "auto", "cpu", "cuda" })
    .Sets(ITK_OPTICS_SETTING(OpticsSeriesFilter, Backend));
}

void
RequireNeeds(const Parameters & parameters, const Arguments & arguments)
{
  for (const Parameter & parameter : parameters)
  {
    for (const Condition & condition : parameter.needs)
    {
      if (arguments.IsSet(parameter.name) && !condition.holds({ arguments, {}, {} }))
      {
        throw UsageError(parameter.Label() + ' ' + condition.otherwise);
      }
    }
  }
}

void
Configure(const Table & table, const Arguments & arguments, InputFiles & files, OpticsSeriesFilter & workflow)
{
  const auto apply = [&](bool isInput) {
    for (const Parameter & parameter : table.parameters)
    {
      if ((parameter.name == table.input) == isInput && parameter.apply && arguments.IsSet(parameter.name))
      {
        parameter.apply(workflow, { parameter, arguments, files });
      }
    }
  };
  apply(true);
  const io::ReadLog log;
  apply(false);
  files.shared.insert(log.GetFiles().begin(), log.GetFiles().end());
}

void
WarnOfUnused(const Parameters & parameters,
             const Arguments &  arguments,
             const InputFiles & files,
             OpticsFindings &   findings)
{
  for (const Parameter & parameter : parameters)
  {
    const auto fails = [&](const Condition & condition) { return !condition.holds({ arguments, files, findings }); };
    const auto unmet = arguments.IsSet(parameter.name)
                         ? std::find_if(parameter.uses.begin(), parameter.uses.end(), fails)
                         : parameter.uses.end();
    findings.Warn(unmet == parameter.uses.end() ? "" : parameter.Label() + ' ' + unmet->otherwise);
  }
}

std::string
InWordsOfOptions(std::string                                           message,
                 const Parameters &                                    parameters,
                 const std::function<std::string(const Parameter &)> & nameOf)
{
  for (const Parameter & parameter : parameters)
  {
    itksys::SystemTools::ReplaceString(message, '`' + parameter.setting + '`', nameOf(parameter));
  }
  return message;
}

Condition
With(const std::string & name)
{
  return { "applies only with --" + name, [=](const Mode & mode) { return mode.arguments.IsSet(name); } };
}

Condition
With(const std::string & name, const std::vector<std::string> & words)
{
  std::string listed;
  for (const std::string & word : words)
  {
    listed += (listed.empty() ? "" : " or ") + word;
  }
  return { Text("applies only to --", name, ' ', listed),
           [=](const Mode & mode) { return mode.arguments.Is(name, words); } };
}
} // namespace itk::optics::cli
