// SPDX-License-Identifier: Apache-2.0
#include "Options/SharedRows.h"

#include "Core/detail/SeriesEngine.h"
#include "IO/Image/SeriesFile.h"

namespace itk::optics::cli
{
Parameter
SeriesParameter(const std::string & name, const std::string & help)
{
  return Parameter(name, Kind::InputFile, help).Values(1, SIZE_MAX, "FILE...");
}

Parameter
InputParameter(const std::string & help)
{
  return SeriesParameter("IN", help).Sets("Input", [](OpticsSeriesFilter & workflow, const Given & given) {
    workflow.SetInput(given.SeriesBesides(
      { "background", "dark", "mask", "weights", "background-mask", "support", "own-labels", "dic" }));
  });
}

Parameter
OutputParameter(const std::string & help)
{
  return Parameter("OUT", Kind::OutputFile, help).Writes(SeriesEngine::Result);
}

Parameter
PitchParameter(const std::string & help)
{
  const auto apply = [](OpticsSeriesFilter & workflow, const Given & given) {
    workflow.SetPixelPitch(given.As<OpticsSeriesFilter::PairType>());
  };
  return Parameter("pitch", Kind::Length, help)
    .In("um")
    .Within(1e-6, 1000)
    .BareWithin(0.02, 1000)
    .Values(1, 2, "um[,um]")
    .Sets("PixelPitch", apply);
}

Condition
StoresPitch()
{
  return { "is not used: a .npy or a .png does not keep the pitch", [](const Mode & mode) {
            return !mode.arguments.Has("OUT") || io::SeriesFile::HoldsPitch(mode.arguments.Word("OUT"));
          } };
}

bool
WritesPicture(const Arguments & arguments)
{
  return arguments.Has("OUT") && io::SeriesFile::IsPicture(arguments.Word("OUT"));
}

Parameter
WavelengthParameter(const std::string & help)
{
  return Parameter("wavelength", Kind::Length, "The wavelength in vacuum." + help)
    .In("nm")
    .Within(1e-3, 1e7)
    .BareWithin(100, 20000);
}

Parameter
DistanceParameter(const std::string & help)
{
  return Parameter("distance", Kind::Length, help).In("mm").Within(-1e6, 1e6);
}

Parameter
IndexParameter(const std::string & help)
{
  return Parameter("index", Kind::Number, "The refractive index of the medium." + help).Within(0.5, 5);
}

Parameter
FrameIntervalParameter(const std::string & help)
{
  return Parameter("frame-interval", Kind::Duration, "The time from frame to frame, such as 40ms or 5min. " + help)
    .In("s")
    .Within(1e-12, 1e7);
}

Parameter
EchoTimesParameter(const std::string & help)
{
  return Parameter("echo-times", Kind::Duration, help)
    .In("ms")
    .Within(1e-3, 500)
    .BareWithin(0.5, 500)
    .Values(1, 1000, "ms,ms...|FIRST:STEP:LAST")
    .OrRange();
}

Parameter
DepthsParameter(const std::string & help)
{
  return Parameter("depths", Kind::Length, "The least and the greatest distance in front of the sensor." + help)
    .In("mm")
    .Within(0, 1e6)
    .Values(2, 2, "mm,mm");
}

Parameter
SizeParameter(const std::string & help, double least, double most, const std::string & usual)
{
  return Parameter("size", Kind::Integer, help).Within(least, most).Values(1, 2, "W[,H]").Default(usual);
}

Parameter
SeedParameter(const std::string & help)
{
  return Parameter("seed", Kind::Integer, help).Within(0, 4e9).Default("1");
}
} // namespace itk::optics::cli
