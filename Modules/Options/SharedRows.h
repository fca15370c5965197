// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsSharedRows_h
#define itkOpticsSharedRows_h

#include "Options/Table.h"
#include "itkRayTraceLens.h"
#include "itkWorkflowEnums.h"

/** The rows that several tables have. */
namespace itk::optics::cli
{
using Quantity = WorkflowEnums::Quantity;

/** The names of an enumeration's values, as they print. */
template <typename TEnum>
std::vector<std::string>
NamesOf(TEnum last)
{
  std::vector<std::string> names;
  for (int value = 0; value <= static_cast<int>(last); ++value)
  {
    names.push_back(Text(static_cast<TEnum>(value)));
  }
  return names;
}

/** Any number of files, folders, lists and patterns. */
Parameter
SeriesParameter(const std::string & name, const std::string & help);

/** Such a parameter, as the workflow's input. */
Parameter
InputParameter(const std::string & help);

Parameter
OutputParameter(const std::string & help);

Parameter
PitchParameter(const std::string & help);

/** For a pitch that is only stored. */
Condition
StoresPitch();

bool
WritesPicture(const Arguments & arguments);

Parameter
WavelengthParameter(const std::string & help = "");

Parameter
DistanceParameter(const std::string & help);

Parameter
IndexParameter(const std::string & help = "");

Parameter
FrameIntervalParameter(const std::string & help);

Parameter
EchoTimesParameter(const std::string & help);

Parameter
DepthsParameter(const std::string & help);

/** Of a simulation. */
Parameter
SizeParameter(const std::string & help, double least, double most, const std::string & usual);

Parameter
SeedParameter(const std::string & help);

/** From wrapped phase to a length. `unwraps` tells the outputs that are unwrapped. */
Parameters
UnwrappingParameters(const Condition & unwraps);

/** The hologram's rows from the frames to the plane that is shown, which the viewer has too. */
Parameters
HologramViewParameters();

Parameter
WavelengthsParameter(const std::string & help);

Parameter
ExposureParameter();

Parameter
FieldOfViewParameter(const std::string & help);

Parameter
SceneDistanceParameter(const std::string & help);

Parameter
MeanLuminanceParameter(const std::string & help);

Parameters
LensReadingParameters();

/** Reads the lens at `path` as those rows say. */
RayTraceLens::Pointer
ReadLens(const std::string & path, const Arguments & arguments, InputFiles & files);

Parameters
TelescopeParameters();

/** Whether a command line says that its input has a carrier. */
inline bool
IsOffAxis(const Arguments & arguments)
{
  return arguments.Has("offaxis") || arguments.Has("sideband") || arguments.Has("sideband-radius");
}

/** Whether a command line says that its input is phase-shifted frames. */
inline bool
IsPhaseShifted(const Arguments & arguments)
{
  return arguments.Has("phase-shift") || arguments.Has("steps") || arguments.Has("set-size");
}

/** Whether it leaves the sign of the phase to be chosen. */
inline bool
ChoosesSign(const Arguments & arguments)
{
  if (IsPhaseShifted(arguments))
  {
    return !arguments.IsSet("steps");
  }
  return arguments.IsSet("sideband") ? arguments.Is("sideband", { "opposite" }) : IsOffAxis(arguments);
}
} // namespace itk::optics::cli

#endif
