// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsCommands_h
#define itkOpticsCommands_h

#include "Commands/Invocation.h"

namespace itk::optics::cli
{
Command
HologramCommand();

Command
SimulateHologramCommand();

/** Its table alone: Modules/Rendering runs it. */
Command
ViewCommand();

Command
QuadratureCommand();

Command
UnwrapCommand();

Command
SimulateQuadratureCommand();

Command
SpeckleCommand();

Command
SimulateBurstCommand();

Command
CameraCommand();

Command
LensCommand();

Command
SimulateSceneCommand();

Command
CompareCommand();

Command
ConvertCommand();

Command
InfoCommand();

/** The parameters that several commands share. */
inline Parameter
WavelengthParameter()
{
  return Parameter("wavelength", Parameter::Kind::Length, "The wavelength in vacuum.")
    .In("nm")
    .Within(1e-3, 1e7)
    .Required();
}

inline Parameter
PitchParameter(const std::string & help)
{
  return Parameter("pitch", Parameter::Kind::Length, help).In("um").Within(1e-6, 1000).Values(1, 2, "um[,um]");
}

inline Parameter
DistanceParameter(const std::string & help)
{
  return Parameter("distance", Parameter::Kind::Length, help).In("mm").Within(-1e6, 1e6).Required();
}

inline Parameter
IndexParameter()
{
  return Parameter("index", Parameter::Kind::Number, "The refractive index of the medium.").Within(0.5, 5).Default("1");
}

/** Makes --pitch the spacing of `image`. */
inline void
ApplyPitch(Invocation & invocation, ImageBase<3> & image)
{
  const Arguments & arguments = invocation.GetArguments();
  const auto &      pitch = arguments.Numbers("pitch");
  if (const std::string & text = arguments.Word("pitch");
      pitch.front() != pitch.back() && text.find_first_not_of("0123456789,") == std::string::npos)
  {
    invocation.Warn("--pitch " + text + " is taken as two pitches, x and y; a decimal needs a point");
  }
  image.SetSpacing(MakeVector(pitch.front(), pitch.back(), image.GetSpacing()[2]));
}
} // namespace itk::optics::cli

#endif
