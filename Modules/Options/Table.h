// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsTable_h
#define itkOpticsTable_h

#include "Options/InputFiles.h"
#include "itkOpticsSeriesFilter.h"

/** For Parameter::Sets: a workflow's setting, which gets the option's value in its own type. */
#define ITK_OPTICS_SETTING(Workflow, Name)                                                                             \
  #Name, [](OpticsSeriesFilter & filter, const Given & given) {                                                        \
    auto & workflow = static_cast<Workflow &>(filter); /* NOLINT(bugprone-macro-parentheses) */                        \
    workflow.Set##Name(given.As<decltype(workflow.Get##Name())>());                                                    \
  }

/** For Parameter::Sets: a further input, which gets the option's files as one series. */
#define ITK_OPTICS_INPUT(Workflow, Name)                                                                               \
  #Name, [](OpticsSeriesFilter & filter, const Given & given) {                                                        \
    static_cast<Workflow &>(filter).Set##Name(given.Series()); /* NOLINT(bugprone-macro-parentheses) */                \
  }

/** The options of the workflows, bound to their setters. The command line, the viewer, Slicer and MATLAB go by them. */
namespace itk::optics::cli
{
/** What a Condition looks at. Before a run there are no findings. */
struct Mode
{
  const Arguments &      arguments;
  const InputFiles &     files;
  const OpticsFindings & findings;
};

/** The value of one option. */
struct Given
{
  const Parameter & parameter;
  const Arguments & arguments;
  InputFiles &      files;

  const std::vector<std::string> &
  Texts() const
  {
    return arguments.Texts(parameter.name);
  }

  /** In millimetres and radians. */
  std::vector<double>
  Numbers() const;

  const DataObject *
  Series(bool asSlices = false) const
  {
    return files.Open(parameter.name, Texts(), asSlices);
  }

  /** Files that those options name too are left out with a warning, unless they are all. */
  const DataObject *
  SeriesBesides(const std::vector<std::string> & options) const;

  ImageRegion<2>
  Rectangle() const;

  /** One number serves for both of a pair. */
  template <typename T>
  T
  As() const
  {
    if constexpr (std::is_same_v<T, bool>)
    {
      return parameter.kind == Kind::Switch ? !parameter.isNegated : As<Place>() != Place{};
    }
    else if constexpr (std::is_enum_v<T>)
    {
      const auto & words = parameter.choices;
      return static_cast<T>(parameter.meanings.empty()
                              ? std::find(words.begin(), words.end(), Texts()[0]) - words.begin()
                              : parameter.meanings.at(Texts()[0]));
    }
    else if constexpr (std::is_arithmetic_v<T>)
    {
      return static_cast<T>(Numbers().front());
    }
    else if constexpr (std::is_same_v<T, Size<2>>)
    {
      return MakeSize(std::lround(Numbers().front()), std::lround(Numbers().back()));
    }
    else if constexpr (std::is_same_v<T, Vector<double, 2>>)
    {
      return MakeVector(Numbers().front(), Numbers().back());
    }
    else if constexpr (std::is_same_v<T, ImageRegion<2>>)
    {
      return Rectangle();
    }
    else
    {
      return Numbers();
    }
  }

private:
  enum class Place : std::uint8_t
  {
  };
};

/** A job as its users see it. */
struct Table
{
  std::string                                  name;
  std::string                                  summary;
  Parameters                                   parameters;
  std::function<OpticsSeriesFilter::Pointer()> create{}; ///< empty for a job that has no workflow
  std::string                                  input{};  ///< the parameter with the recording, which a batch varies
};

Table
HologramTable();

Table
UnwrapTable();

Table
QuadratureTable();

Table
CameraTable();

Table
MtfTable();

Table
SpeckleTable();

Table
DestretchTable();

Table
ConvertTable();

Table
SimulateHologramTable();

Table
SimulateQuadratureTable();

Table
SimulateSceneTable();

Table
SimulateBurstTable();

Parameter
BackendParameter();

/** Throws a UsageError for an option that Needs what is not there. */
void
RequireNeeds(const Parameters & parameters, const Arguments & arguments);

/** Gives the workflow each option that is set, the input first. files.Begin must have been called. */
void
Configure(const Table & table, const Arguments & arguments, InputFiles & files, OpticsSeriesFilter & workflow);

/** Warns of each option that is set, and that what has run does not use. */
void
WarnOfUnused(const Parameters & parameters,
             const Arguments &  arguments,
             const InputFiles & files,
             OpticsFindings &   findings);

/** Puts nameOf(option) in the place of each setting that a message names in backquotes. */
std::string
InWordsOfOptions(std::string                                           message,
                 const Parameters &                                    parameters,
                 const std::function<std::string(const Parameter &)> & nameOf = &Parameter::Label);

/** Holds if another option is set. */
Condition
With(const std::string & name);

/** Holds if another option is one of these words. */
Condition
With(const std::string & name, const std::vector<std::string> & words);
} // namespace itk::optics::cli

#endif
